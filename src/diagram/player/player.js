// Shows the steps that mod.rs has worked out. It knows no rules of Go.
"use strict";

/**
 * @typedef {object} Step
 * @property {?number} parent
 * @property {number} number
 * @property {number} variation
 * @property {string} title
 * @property {[number, number]} captures
 * @property {[number, number, number][]} changes
 * @property {?[number, number]} point
 * @property {string} marks
 * @property {?string} comment
 * @property {[?string, string][]} choices
 * @property {boolean} is_question
 */

/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{measures: [number, number, number], start: number, steps: Step[]}} */
const { measures: [inset, spacing, radius], start, steps } = JSON.parse(part("data").textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (part("slider"));
const hasCount = part("counted").hasChildNodes();
const SWIPE = 40;

/** @type {number[][]} */
const children = steps.map(() => []);
steps.forEach((step, index) => step.parent !== null && children[step.parent].push(index));
/** The child to follow from each step. */
const chosen = children.map((next) => next.at(0));
let here = 0;
let showsCount = false;
/** Where the count was asked for. */
let beforeCount = 0;
let showsHints = false;

/** @type {(last: number) => number[]} */
const pathTo = (last) => {
  const path = [];
  for (let /** @type {?number} */ at = last; at !== null; at = steps[at].parent) path.push(at);
  return path.reverse();
};

/** The line in hand, from the start to its end. @type {() => number[]} */
const line = () => {
  const path = [];
  for (let /** @type {number | undefined} */ at = 0; at !== undefined; at = chosen[at]) path.push(at);
  return path;
};

/** The last step of a line with no more moves than this. @type {(path: number[], moves: number) => number} */
const after = (path, moves) => path.filter((at) => steps[at].number <= moves).at(-1) ?? 0;

/** @type {(variation: number) => number[]} */
const lineOf = (variation) => pathTo(Math.max(0, steps.map((step) => step.variation).lastIndexOf(variation)));

function drawBoard() {
  /** @type {Map<string, string>} */
  const stones = new Map();
  for (const [x, y, stone] of pathTo(here).flatMap((at) => steps[at].changes)) {
    const place = `cx="${inset + x * spacing}" cy="${inset + y * spacing}"`;
    stones.set(place, stone ? `<circle ${place} r="${radius}" fill="${stone === 1 ? "#000" : "#fff"}"/>` : "");
  }
  part("stones").innerHTML = [...stones.values()].join("");
  part("marks").innerHTML = steps[here].marks;
}

function drawPanel() {
  const { title, number, variation, captures, comment, choices, is_question } = steps[here];
  part("title").textContent = variation ? `Variation ${variation}. ${title}` : title;
  part("title").setAttribute("href", variation ? `#${number}v${variation}` : `#${number}`);
  part("captures").textContent = `Captures: Black ${captures[0]}, White ${captures[1]}`;
  part("comment").textContent = comment;
  part("choices").replaceChildren(...choices.map(([letter, name], index) => {
    const button = document.createElement("button");
    button.textContent = letter ? `${letter}: ${name}` : name;
    button.setAttribute("aria-pressed", String(chosen[here] === children[here][index]));
    button.onclick = () => show(children[here][index]);
    return button;
  }));
  part("choices").hidden = is_question && !showsHints;
  part("hints").hidden = !part("choices").hidden || choices.length === 0;
  part("main-line").hidden = !variation;
  part("main-line").textContent = "Back to the main line";
}

/** @type {(step: number | undefined, counts?: boolean) => void} */
const show = (step, counts = false) => {
  [here, showsCount] = [step ?? here, counts];
  pathTo(here).forEach((at, depth, path) => depth > 0 && (chosen[path[depth - 1]] = at));
  drawBoard();
  drawPanel();
  part("position").hidden = showsCount;
  part("counted").hidden = part("sheet").hidden = !showsCount;
  part("count").setAttribute("aria-pressed", String(showsCount));
  const path = line();
  [slider.max, slider.value] = [String(path.length - 1), String(path.indexOf(here))];
  try {
    history.replaceState(null, "", part("title").getAttribute("href"));
  } catch {
    // Some frames forbid it, and some browsers limit how often. The title is still a link.
  }
};

/** Among the next moves; where there is only one, among the siblings of this move. @type {(by: number) => void} */
const choose = (by) => {
  const fork = children[here].length > 1 ? here : (steps[here].parent ?? here);
  const next = children[fork];
  chosen[fork] = next.at((next.indexOf(chosen[fork] ?? 0) + by) % next.length);
  show(fork === here ? here : chosen[fork]);
};

/** @type {Record<string, () => void>} */
const actions = {
  first: () => show(0),
  "back-ten": () => show(after(line(), steps[here].number - 10)),
  back: () => show(steps[here].parent ?? here),
  on: () => show(chosen[here]),
  "on-ten": () => show(after(line(), steps[here].number + 10)),
  last: () => show(line().at(-1)),
  count: () => {
    if (showsCount) return show(beforeCount);
    beforeCount = here;
    if (hasCount) show(lineOf(0).at(-1), true);
  },
  hints: () => {
    showsHints = true;
    drawPanel();
  },
  "main-line": () => {
    const fork = pathTo(here).filter((at) => steps[at].variation === 0).at(-1) ?? 0;
    chosen[fork] = children[fork][0];
    show(fork);
  },
};

/** @type {Record<string, () => void>} */
const keys = {
  Home: actions.first, PageUp: actions["back-ten"], ArrowLeft: actions.back, ArrowRight: actions.on,
  PageDown: actions["on-ten"], End: actions.last, ArrowUp: () => choose(-1), ArrowDown: () => choose(1),
  Escape: () => actions[showsCount ? "count" : "main-line"](), c: actions.count,
};

function followLink() {
  const link = /^#(\d+)(?:v(\d+))?$/.exec(location.hash);
  const path = lineOf(link ? Number(link[2] ?? 0) : steps[start].variation);
  path.slice(1).forEach((at, depth) => (chosen[path[depth]] = at));
  show(link ? after(path, Number(link[1])) : start);
}

/** A tap on a next move plays it, and one elsewhere steps back or on. @type {(event: PointerEvent) => void} */
const tap = (event) => {
  const board = /** @type {SVGSVGElement} */ (document.querySelector("#board"));
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM()?.inverse());
  const point = [x, y].map((at) => Math.round((at - inset) / spacing)).join();
  const next = children[here].find((child) => steps[child].point?.join() === point);
  if (next !== undefined) show(next);
  else if (x < board.viewBox.baseVal.width / 3) actions.back();
  else actions.on();
};

/** @type {?number} */
let pressedAt = null;
part("position").onpointerdown = (event) => (pressedAt = event.button === 0 ? event.clientX : null);
part("position").onpointerup = (event) => {
  if (pressedAt === null) return;
  const moved = event.clientX - pressedAt;
  pressedAt = null;
  if (Math.abs(moved) < SWIPE) tap(event);
  else (moved < 0 ? actions.on : actions.back)();
};

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const lettered = steps[here].choices.findIndex(([letter]) => letter === event.key.toUpperCase());
  const action = lettered >= 0 ? () => show(children[here][lettered]) : keys[event.key.length > 1 ? event.key : event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
};

Object.entries(actions).forEach(([id, action]) => (part(id).onclick = action));
part("count").hidden = !hasCount;
slider.oninput = () => show(line()[Number(slider.value)]);
window.onhashchange = followLink;
followLink();

// Shows the steps of a game, as they were worked out when the page was made. It knows no rules of Go.
/* global part, data, nameOf, playerOf, drawBoard, drawStones, drawNumbers, drawMark, pointAt, button */
/* global drawReview, drawOpinion, lineOnBoard */

/**
 * @typedef {object} Step  A node of the record. The page leaves out what follows from its move.
 * @property {?number} parent
 * @property {number} number
 * @property {number} variation
 * @property {Move} [move]
 * @property {string} title
 * @property {[number, number]} captures
 * @property {Stone[]} changes
 * @property {string} marks
 * @property {string} [signs]
 * @property {string} [comment]
 * @property {[?string, string][]} [choices]
 * @typedef {object} Game
 * @property {string} header
 * @property {number} start
 * @property {Step[]} steps
 * @property {{name: string, stones: Stone[], owners: Stone[], marks: string, words: string}} [count]
 * @property {Review} [review]
 */

const slider = /** @type {HTMLInputElement} */ (part("slider"));
/** In a report, the player opens over the page. */
const dialog = document.querySelector("dialog");
const SWIPE = 40;

let shown = -1;
/** @type {Board} */ let board;
/** @type {Game} */ let game;
/** @type {Step[]} */ let steps = [];
/** @type {number[][]} */ let children = [];
/** The child to follow from each step. @type {(number | undefined)[]} */ let chosen = [];
let here = 0;
/** @type {"position" | "count" | "engine"} */ let view = "position";
/** Where the count was asked for. */ let beforeCount = 0;

/** @type {(index: number) => void} */
const load = (index) => {
  [shown, board, game, steps] = [index, data.boards[data.items[index][0]], data.items[index][1], []];
  let variation = 0;
  game.steps.forEach((/** @type {Partial<Step>} */ given, at) => {
    const parent = given.parent ?? (at > 0 ? at - 1 : null);
    const { number: before, captures } = steps[parent ?? -1] ?? { number: 0, captures: [0, 0] };
    const [color = 0, ...point] = given.move ?? [];
    const changes = point.length > 0 ? [/** @type {Stone} */ ([...point, color])] : [];
    const number = given.number ?? before + (color ? 1 : 0);
    const title = `Move ${number}: ${playerOf(color)} ${nameOf(board, point)}`;
    variation += given.parent === undefined ? 0 : 1;
    steps.push({ title, captures, changes, marks: changes.map((stone) => drawMark(board, "last", stone)).join(""), ...given, parent, number, variation });
  });
  children = steps.map(() => []);
  steps.forEach((step, at) => step.parent !== null && children[step.parent].push(at));
  chosen = children.map((next) => next.at(0));
  drawBoard(board);
  part("heading").innerHTML = game.header;
  part("count").hidden = !game.count;
  part("count").textContent = game.count?.name ?? "";
  part("sheet").innerHTML = game.count?.words ?? "";
  part("review").hidden = part("worst").hidden = part("opinion").hidden = part("engine").hidden = !game.review;
  if (game.review) drawReview(game.review, (number) => show(lineOf(0).find((at) => steps[at].number >= number) ?? lineOf(0).at(-1)));
};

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

/** The move, the variation, and which node it is if the line has several after that move. */
const address = () => {
  const { number, variation } = steps[here];
  const alike = lineOf(variation).filter((at) => steps[at].number === number);
  const place = `${number}${variation ? `v${variation}` : ""}${alike.at(-1) === here ? "" : `n${alike.indexOf(here)}`}`;
  return `#${dialog ? `g${shown}-` : ""}${view === "count" ? "count" : place}`;
};

function drawPosition() {
  const { parent, number, variation, move, marks } = steps[here];
  const opinion = variation === 0 && move ? game.review?.moves[number] : undefined;
  const stones = pathTo(view === "engine" ? (parent ?? here) : here).flatMap((at) => steps[at].changes);
  if (view === "count" && game.count) {
    const { stones, owners, marks } = game.count;
    drawStones(board, stones, board.is_wood ? owners : []);
    part("marks").innerHTML = owners.map((owner) => drawMark(board, "owner", owner)).join("") + marks;
  } else if (view === "engine") {
    const numbered = lineOnBoard(opinion?.line ?? [], stones);
    drawStones(board, [...stones, ...numbered.map(([stone]) => stone)]);
    part("marks").innerHTML = drawNumbers(board, numbered);
    const moves = opinion?.line?.map(([color, ...point], index) => `${index + 1} ${playerOf(color)} ${nameOf(board, point)}`);
    part("opinion").textContent = `The engine's line in place of this move: ${moves?.join(", ")}.`;
  } else {
    drawStones(board, stones);
    part("marks").innerHTML = marks + (opinion?.grade ? drawMark(board, "ring", opinion.line?.[0]?.slice(1) ?? []) : "");
  }
}

function drawPanel() {
  const { title, number, variation, move, captures, signs = "", comment = "", choices = [] } = steps[here];
  part("title").textContent = variation ? `Variation ${variation}. ${title}` : title;
  part("title").setAttribute("href", address());
  part("captures").textContent = `Captures: Black ${captures[0]}, White ${captures[1]}`;
  part("signs").textContent = signs;
  part("comment").textContent = comment;
  const hadFocus = part("choices").contains(document.activeElement) || document.activeElement === part("main-line");
  part("choices").replaceChildren(...choices.map(([letter, name], index) => {
    const choice = button(letter ? `${letter}: ${name}` : name, () => show(children[here][index]));
    choice.setAttribute("aria-pressed", String(chosen[here] === children[here][index]));
    return choice;
  }));
  part("main-line").hidden = !variation;
  // The button that had the focus is gone.
  if (hadFocus) part("title").focus({ preventScroll: true });
  part("sheet").hidden = view !== "count";
  ["count", "engine"].forEach((id) => part(id).setAttribute("aria-pressed", String(view === id)));
  if (game.review) drawOpinion(board, game.review, variation === 0 && (move || number === 0) ? number : null);
}

/** @type {(step: number | undefined, wanted?: typeof view) => void} */
const show = (step, wanted = "position") => {
  [here, view] = [step ?? here, wanted];
  pathTo(here).forEach((at, depth, path) => depth > 0 && (chosen[path[depth - 1]] = at));
  drawPanel();
  drawPosition();
  const path = line();
  [slider.max, slider.value] = [String(path.length - 1), String(path.indexOf(here))];
  slider.setAttribute("aria-valuetext", steps[here].title);
  // A comment that was scrolled under the board must not hide the start of the next.
  const [left, right] = ["left", "right"].map((id) => part(id).getBoundingClientRect());
  const hidden = (right.left < left.right ? left.bottom : 0) - right.top;
  if (hidden > 0) (dialog ?? window).scrollBy(0, -hidden);
  try {
    history.replaceState(history.state, "", address());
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
    if (view === "count") return show(beforeCount);
    beforeCount = here;
    if (game.count) show(lineOf(0).at(-1), "count");
  },
  engine: () => show(here, view === "engine" || part("engine").hidden ? "position" : "engine"),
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
  c: actions.count, e: actions.engine, ...(dialog ? {} : { Escape: () => actions[view === "position" ? "main-line" : view]() }),
};

function followLink() {
  const [, index, count, step, number, variation, node] = /^#(?:g(\d+)-)?(?:(count)|node(\d+)|(\d+)(?:v(\d+))?(?:n(\d+))?)$/.exec(location.hash) ?? [];
  const wanted = dialog ? Number(index) : 0;
  if (!data.items[wanted]) return dialog?.close();
  if (wanted !== shown) load(wanted);
  if (dialog && !dialog.open) dialog.showModal();
  if (steps[Number(step)]) return show(Number(step));
  const path = lineOf(count || number ? Number(variation ?? 0) : steps[game.start].variation);
  path.slice(1).forEach((at, depth) => (chosen[path[depth]] = at));
  if (count) return show((beforeCount = path.at(-1) ?? 0), game.count ? "count" : "position");
  const alike = path.filter((at) => steps[at].number === Number(number));
  show(number ? (alike[Number(node)] ?? after(path, Number(number))) : game.start);
}

/** A tap on a next move plays it, and one elsewhere steps back or on. @type {(event: PointerEvent) => void} */
const tap = (event) => {
  const [x, y] = pointAt(board, event);
  const next = children[here].find((child) => steps[child].move?.[1] === x && steps[child].move?.[2] === y);
  if (next !== undefined) show(next);
  else if (3 * (x - board.view[0]) < board.view[2] - board.view[0]) actions.back();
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
  if (event.ctrlKey || event.metaKey || event.altKey || dialog?.open === false) return;
  const lettered = steps[here].choices?.findIndex(([letter]) => letter === event.key.toUpperCase()) ?? -1;
  const action = lettered >= 0 ? () => show(children[here][lettered]) : keys[event.key.length > 1 ? event.key : event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
};

if (dialog) {
  part("close").onclick = () => dialog.close();
  // Unless the browser's own Back closed it, the address still names the game.
  dialog.onclose = () => dialog.open || history.replaceState(null, "", location.pathname + location.search);
}
Object.entries(actions).forEach(([id, action]) => (part(id).onclick = action));
slider.oninput = () => show(line()[Number(slider.value)]);
window.onhashchange = followLink;
followLink();

// Lets a student try problems. The verdicts were worked out when the page was made, so of the rules
// of Go it knows only what a move captures and whether it may be played.
/* global part, data, nameOf, playerOf, drawBoard, drawStones, drawNumbers, drawMark, pointAt */

/**
 * @typedef {object} Branch  A position of a problem's tree. The first is the problem itself.
 * @property {Move} [move]
 * @property {number[]} [next]  The moves that the record knows, the opponent's best first.
 * @property {boolean} [leads]  Whether the answer goes through it.
 * @property {keyof VERDICTS} [verdict]
 * @property {string} [marks]
 * @property {string} [comment]
 * @typedef {object} Problem
 * @property {number} number
 * @property {string} key  The same on any page that has this problem.
 * @property {number} player
 * @property {Stone[]} stones
 * @property {?Point} ko
 * @property {Branch[]} tree
 * @typedef {{stones: number[], ko: number, move?: Move, branch?: Branch}} Turn  A point is an index into the stones.
 */

/** What is said, and how it looks. */
const VERDICTS = {
  right: ["Right.", "right"],
  answer: ["This is the record's answer.", "right"],
  solved: ["This is the solver's answer.", "right"],
  wrong: ["Wrong.", "wrong"],
  open: ["The record ends here, and does not say whether this is right.", ""],
  refuted: ["This move is not in the record. The solver refutes it.", "wrong"],
  works: ["This move is not in the record, but the solver finds that it works too.", "right"],
  unknown: ["This move is not in the record.", "wrong"],
  unanswered: ["The record has no answer to this problem.", ""],
};
const REPLY_DELAY = 350;
const STORE = "sgfkit-solved-1:";

const which = /** @type {HTMLSelectElement} */ (part("which"));
/** @type {Board} */ let board;
/** @type {Problem} */ let problem;
/** @type {Turn[]} */ let turns = [];
let showsAnswer = false;
/** The opponent takes another of his replies after each success. */ let successes = 0;
/** @type {number | undefined} */ let reply;
/** Of the keyboard. @type {?Point} */ let cursor = null;
/** @type {Set<string>} */ const solved = new Set();

/** A browser may forbid storage. Then the page remembers only while it is open. @type {(use: (storage: Storage) => void) => void} */
const withStorage = (use) => {
  try {
    use(localStorage);
  } catch {
    // See above.
  }
};

/** @type {(point: number[]) => number} */
const indexOf = ([x, y]) => y * board.columns.length + x;

/** @type {(index: number) => number[]} */
const neighbours = (index) => {
  const [width, x] = [board.columns.length, index % board.columns.length];
  return [x > 0 ? index - 1 : -1, x < width - 1 ? index + 1 : -1, index - width, index + width].filter((at) => at >= 0 && at < width * board.rows);
};

/** The stones of a chain, if it has no liberty. @type {(stones: number[], start: number) => number[]} */
const captive = (stones, start) => {
  const chain = new Set([start]);
  for (const stone of chain) {
    if (neighbours(stone).some((at) => !stones[at])) return [];
    neighbours(stone).forEach((at) => stones[at] === stones[start] && chain.add(at));
  }
  return [...chain];
};

/** @type {(before: Turn, move: Move) => Turn} */
const played = (before, move) => {
  const [[color, ...point], stones] = [move, [...before.stones]];
  if (point.length === 0) return { stones, ko: -1, move };
  const at = indexOf(point);
  stones[at] = color;
  const taken = neighbours(at).filter((other) => stones[other] === 3 - color).flatMap((other) => captive(stones, other));
  const isKo = taken.length === 1 && neighbours(at).every((other) => stones[other] === 3 - color);
  taken.forEach((stone) => (stones[stone] = 0));
  captive(stones, at).forEach((stone) => (stones[stone] = 0));
  return { stones, ko: isKo ? taken[0] : -1, move };
};

const last = () => turns[turns.length - 1];

/** The moves that the tree has for a player. @type {(color: number) => Branch[]} */
const movesOf = (color) => (last().branch?.next ?? []).map((index) => problem.tree[index]).filter(({ move }) => move?.[0] === color);

/** @type {(branch: Branch) => void} */
const follow = (branch) => void (branch.move && turns.push({ ...played(last(), branch.move), branch }));

/** The first verdict stands, however the line goes on. @type {() => keyof VERDICTS | undefined} */
const verdict = () => {
  const strayed = problem.tree[0].leads ? "unknown" : "unanswered";
  return turns.map(({ branch }) => (branch ? branch.verdict : strayed)).find(Boolean);
};

/** @type {(remark?: string) => void} */
const draw = (remark) => {
  const { stones, branch } = last();
  const width = board.columns.length;
  const moves = turns.flatMap(({ move }) => (move ? [move] : []));
  /** @type {Map<number, [Stone, number]>} */
  const numbered = new Map();
  moves.forEach(([color, x, y], index) => x === undefined || y === undefined || numbered.set(indexOf([x, y]), [[x, y, color], index + 1]));
  drawStones(board, stones.map((color, at) => [at % width, Math.floor(at / width), color]));
  const marks = branch?.marks ?? "";
  part("marks").innerHTML = drawNumbers(board, [...numbered].filter(([at]) => stones[at]).map(([, stone]) => stone)) + marks + (cursor ? drawMark(board, "ring", cursor) : "");
  const found = reply === undefined ? verdict() : undefined;
  const [words, look] = found ? VERDICTS[found] : ["", ""];
  if (look === "right" && !showsAnswer) {
    solved.add(problem.key);
    withStorage((storage) => storage.setItem(STORE + problem.key, "1"));
  }
  const answered = { right: "The answer.", answer: "The record's answer.", solved: "The solver's answer." }[String(found)];
  part("verdict").textContent = remark ?? (showsAnswer ? (answered ?? VERDICTS.unanswered[0]) : words);
  part("verdict").className = remark || showsAnswer ? "" : look;
  part("title").textContent = `Problem ${problem.number}: ${playerOf(problem.player)} to play${solved.has(problem.key) ? " (solved)" : ""}`;
  part("moves").textContent = moves.map(([color, ...point], index) => `${index + 1} ${playerOf(color)} ${nameOf(board, point)}`).join(", ");
  const lastOwn = Math.max(0, turns.map(({ move }) => move?.[0]).lastIndexOf(problem.player));
  part("comment").textContent = turns.slice(showsAnswer ? 1 : lastOwn).flatMap(({ branch }) => branch?.comment ?? []).join("\n\n");
  part("pass").hidden = !movesOf(problem.player).some(({ move }) => move?.length === 1);
  data.items.forEach(([, { number, key }], index) => (which.options[index].text = `${number}${solved.has(key) ? " ✓" : ""}`));
  part("solved").textContent = `You have solved ${data.items.filter(([, { key }]) => solved.has(key)).length} of ${data.items.length}.`;
};

/** Goes back to so many turns. @type {(count: number) => void} */
const rewind = (count) => {
  successes += VERDICTS[verdict() ?? "open"][1] === "right" && !showsAnswer ? 1 : 0;
  window.clearTimeout(reply);
  [turns, reply, showsAnswer] = [turns.slice(0, Math.max(1, count)), undefined, false];
  draw();
};

/** @type {(move: Move) => void} */
const play = (move) => {
  if (reply !== undefined || showsAnswer) return;
  const [[color, ...point], before] = [move, last()];
  const branch = movesOf(color).find((known) => known.move?.join() === move.join());
  if (!branch) {
    const at = indexOf(point);
    // Once the line is decided, or out of the tree, the board is the student's to play both sides on.
    const free = played(before, /** @type {Move} */ ([verdict() ? 3 - (before.move?.[0] ?? 0) : color, ...point]));
    if (before.stones[at]) return;
    if (at === before.ko) return draw("The ko may not be retaken at once.");
    if (!free.stones[at]) return draw("That move is suicide.");
    turns.push(free);
    return draw();
  }
  follow(branch);
  const replies = movesOf(3 - color);
  const choices = branch.leads ? replies.filter(({ leads }) => leads) : replies.slice(0, 1);
  if (choices.length > 0) {
    reply = window.setTimeout(() => {
      follow(choices[successes % choices.length]);
      reply = undefined;
      draw();
    }, REPLY_DELAY);
  }
  draw();
};

/** @type {(index: number) => void} */
const pose = (index) => {
  if (!data.items[index]) return;
  window.clearTimeout(reply);
  [board, problem, which.selectedIndex] = [data.boards[data.items[index][0]], data.items[index][1], index];
  const stones = new Array(board.columns.length * board.rows).fill(0);
  problem.stones.forEach((stone) => (stones[indexOf(stone)] = stone[2]));
  [turns, reply, showsAnswer, successes, cursor] = [[{ stones, ko: problem.ko ? indexOf(problem.ko) : -1, branch: problem.tree[0] }], undefined, false, 0, null];
  part("previous").setAttribute("aria-disabled", String(index === 0));
  part("next").setAttribute("aria-disabled", String(index === data.items.length - 1));
  drawBoard(board);
  draw();
  try {
    history.replaceState(null, "", `#${problem.number}`);
  } catch {
    // Some frames forbid it.
  }
};

/** @type {Record<string, () => void>} */
const actions = {
  undo: () => rewind(showsAnswer ? 1 : turns.map(({ move }) => move?.[0]).lastIndexOf(problem.player)),
  again: () => rewind(1),
  answer: () => {
    rewind(1);
    const onward = () => last().branch?.next?.map((index) => problem.tree[index]).find(({ leads }) => leads);
    for (let branch = onward(); branch; branch = onward()) follow(branch);
    showsAnswer = true;
    draw();
  },
  pass: () => play([problem.player]),
  previous: () => pose(which.selectedIndex - 1),
  next: () => pose(which.selectedIndex + 1),
};

/** @type {(point: Point) => boolean} */
const isInView = ([x, y]) => x >= board.view[0] && x <= board.view[2] && y >= board.view[1] && y <= board.view[3];

part("position").onclick = (event) => {
  const point = pointAt(board, event);
  cursor = null;
  if (isInView(point)) play([problem.player, ...point]);
};

part("position").onkeydown = (event) => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (step) {
    /** @type {Point} */
    const moved = cursor ? [cursor[0] + step[0], cursor[1] + step[1]] : [board.view[0], board.view[1]];
    cursor = isInView(moved) ? moved : cursor;
    draw(`${nameOf(board, cursor ?? moved)}: ${["empty", "Black", "White"][last().stones[indexOf(cursor ?? moved)]]}`);
  } else if (cursor && ["Enter", " "].includes(event.key)) {
    play([problem.player, ...cursor]);
  } else {
    return;
  }
  event.preventDefault();
};

document.onkeydown = (event) => {
  const name = { u: "undo", r: "again", a: "answer", p: "previous", n: "next" }[event.key.toLowerCase()];
  if (name && !event.ctrlKey && !event.metaKey && !event.altKey) actions[name]();
};

function followLink() {
  const linked = data.items.findIndex(([, { number }]) => `#${number}` === location.hash);
  pose(linked >= 0 ? linked : Math.max(0, data.items.findIndex(([, { key }]) => !solved.has(key))));
}

withStorage((storage) => data.items.forEach(([, { key }]) => storage.getItem(STORE + key) && solved.add(key)));
which.append(...data.items.map(() => document.createElement("option")));
which.onchange = () => pose(which.selectedIndex);
part("others").hidden = part("solved").hidden = data.items.length < 2;
Object.entries(actions).forEach(([id, action]) => (part(id).onclick = action));
window.onhashchange = followLink;
followLink();

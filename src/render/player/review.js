// Shows an engine's review beside a game: the graph, the worst moves, and the engine's line.
/* global part, nameOf, playerOf, button */
/* exported drawReview, drawOpinion, lineOnBoard */

/**
 * @typedef {[number, number]} Evaluation  Black's lead and win rate.
 * @typedef {object} Opinion  Of a move. The first of a review is of the start.
 * @property {Evaluation} [after]
 * @property {number} [lost]
 * @property {string} [grade]
 * @property {Move[]} [line]
 * @typedef {object} Review
 * @property {string} about
 * @property {Opinion[]} moves
 * @property {[string, [number, string][]][]} lists  Each has a heading, and moves by their number.
 */

const [GRAPH_WIDTH, GRAPH_HEIGHT] = [400, 100];

/** @type {(review: Review, number: number) => number} */
const across = ({ moves }, number) => 4 + ((GRAPH_WIDTH - 8) * number) / Math.max(1, moves.length - 1);

/** `go` shows a move of the main line. @type {(review: Review, go: (number: number) => void) => void} */
const drawReview = (review, go) => {
  const seen = review.moves.flatMap(({ after, grade }, number) => (after ? [{ x: across(review, number), after, grade }] : []));
  const reach = 5 * Math.ceil(Math.max(5, ...seen.map(({ after }) => Math.abs(after[0]))) / 5);
  /** From -1 for White to 1 for Black. @type {(share: number) => string} */
  const up = (share) => ((GRAPH_HEIGHT / 2) * (1 - 0.9 * share)).toFixed(1);
  const lead = seen.map(({ x, after }) => `${x.toFixed(1)},${up(after[0] / reach)}`).join(" ");
  const rate = seen.map(({ x, after }) => `${x.toFixed(1)},${up(after[1] / 50 - 1)}`).join(" ");
  const dots = seen.filter(({ grade }) => grade && grade !== "doubtful").map(({ x, after }) => `<circle cx="${x}" cy="${up(after[0] / reach)}" r="3" fill="#c5221f"/>`);
  part("graph").innerHTML = `<polygon points="${seen[0]?.x ?? 0},${up(0)} ${lead} ${seen.at(-1)?.x ?? 0},${up(0)}" fill="#cdb98f" stroke="#6b5320"/>
    <path d="M0 ${up(0)}H${GRAPH_WIDTH}" stroke="#777" stroke-width=".6"/><polyline points="${rate}" fill="none" stroke="#0b57d0" stroke-width="1.4"/>${dots.join("")}
    <g font-size="11" stroke="#faf8f3" stroke-width="3" paint-order="stroke"><text x="4" y="13">B+${reach}</text><text x="4" y="${GRAPH_HEIGHT - 5}">W+${reach}</text></g>
    <path id="cursor" stroke="#111"/>`;
  part("graph").onpointerdown = part("graph").onpointermove = (event) => {
    const { left, width } = part("graph").getBoundingClientRect();
    const share = (((event.clientX - left) / width) * GRAPH_WIDTH - 4) / (GRAPH_WIDTH - 8);
    if (event.buttons === 1) go(Math.max(0, Math.round(share * (review.moves.length - 1))));
  };
  part("worst").replaceChildren(...review.lists.flatMap(([heading, moves]) => [
    Object.assign(document.createElement("h2"), { textContent: heading }),
    ...moves.map(([number, text]) => button(text, () => go(number))),
  ]), Object.assign(document.createElement("p"), { textContent: review.about }));
};

/** Of the main line's move with this number, or of none. @type {(board: Board, review: Review, number: ?number) => void} */
const drawOpinion = (board, review, number) => {
  const { after, lost, line = [] } = review.moves[number ?? -1] ?? {};
  const lead = after && `${playerOf(after[0] < 0 ? 2 : 1)} leads by ${Math.abs(after[0]).toFixed(1)}, and Black's win rate is ${after[1].toFixed(0)}%.`;
  const loss = line.length > 0 && `The engine's move is ${nameOf(board, line[0].slice(1))}${lost && lost >= 0.05 ? `; this one loses ${lost.toFixed(1)}` : ""}.`;
  part("opinion").textContent = [lead, loss].filter(Boolean).join(" ");
  part("engine").hidden = line.length === 0;
  part("cursor").setAttribute("d", number === null ? "" : `M${across(review, number)} 0V${GRAPH_HEIGHT}`);
};

/** The moves of a line that find their points free, each with its number, as in a book. @type {(line: Move[], stones: Stone[]) => [Stone, number][]} */
const lineOnBoard = (line, stones) => {
  const taken = new Map(stones.map(([x, y, color]) => [`${x},${y}`, color]));
  return line.flatMap(([color, x, y], index) => {
    if (x === undefined || y === undefined || taken.get(`${x},${y}`)) return [];
    taken.set(`${x},${y}`, color);
    return [/** @type {[Stone, number]} */ ([[x, y, color], index + 1])];
  });
};

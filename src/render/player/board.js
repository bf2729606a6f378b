// Draws on the board of a page. The other scripts follow this one.
/* exported part, data, nameOf, playerOf, drawBoard, drawStones, drawNumbers, drawMark, pointAt, button */
"use strict";

/**
 * @typedef {[number, number]} Point  The column and the row, from the top left.
 * @typedef {[number, number, number]} Stone  A point, and 0 for nothing, 1 for Black or 2 for White.
 * @typedef {[number, number, number] | [number]} Move  A player, and a point unless it is a pass.
 * @typedef {object} Board
 * @property {string} svg  Without stones.
 * @property {Point} extent
 * @property {[number, number, number]} measures  The first line, the gap between lines, and a stone's radius.
 * @property {[number, number, number, number]} view  The first and the last point that are drawn.
 * @property {string[]} columns
 * @property {number} rows
 * @property {boolean} is_wood
 */

/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Each item is a game or a problem, after the number of its board. @type {{boards: Board[], items: [number, any][]}} */
const data = JSON.parse(part("data").textContent ?? "");
const INK = ["", "#000", "#fff"];

/** @type {(color: number) => string} */
const playerOf = (color) => (color === 1 ? "Black" : "White");

/** @type {(board: Board, point: number[]) => string} */
const nameOf = (board, [x, y]) => (x === undefined ? "pass" : `${board.columns[x]}${board.rows - y}`);

/** What `draw` makes of a point's place, if that is in view. @type {(board: Board, point: number[], draw: (x: number, y: number) => string) => string} */
const onPoint = ({ view: [left, top, right, bottom], measures: [inset, gap] }, [x, y], draw) =>
  x >= left && x <= right && y >= top && y <= bottom ? draw(inset + (x - left) * gap, inset + (y - top) * gap) : "";

/** @type {(board: Board) => void} */
const drawBoard = ({ svg, extent }) => {
  part("board").setAttribute("viewBox", `0 0 ${extent.join(" ")}`);
  part("lines").innerHTML = svg;
};

/** A later stone on a point takes the place of an earlier one. @type {(board: Board, stones: Stone[], faded?: Stone[]) => void} */
const drawStones = (board, stones, faded = []) => {
  const pale = new Set(faded.map(([x, y]) => `${x},${y}`));
  const latest = new Map(stones.map((stone) => [`${stone[0]},${stone[1]}`, stone]));
  part("stones").innerHTML = [...latest].filter(([, stone]) => stone[2]).map(([key, stone]) => onPoint(board, stone, (x, y) =>
    `<circle cx="${x}" cy="${y}" r="${board.measures[2]}" fill="${INK[stone[2]]}"${pale.has(key) ? ' opacity=".5"' : ""}/>`)).join("");
};

/** @type {(board: Board, stones: [Stone, number][]) => string} */
const drawNumbers = (board, stones) => stones.map(([stone, number]) => onPoint(board, stone, (x, y) =>
  `<text x="${x}" y="${y + 5}" font-size="14" text-anchor="middle" fill="${INK[3 - stone[2]]}">${number}</text>`)).join("");

/** The dot of the last move, the square of a point's owner, or a ring that draws the eye. @type {(board: Board, kind: "last" | "owner" | "ring", stone: number[]) => string} */
const drawMark = (board, kind, stone) => onPoint(board, stone, (x, y) => ({
  last: `<circle cx="${x}" cy="${y}" r="5" fill="${board.is_wood ? "#d0261c" : INK[3 - stone[2]]}"/>`,
  owner: `<rect x="${x - 4.5}" y="${y - 4.5}" width="9" height="9" fill="${INK[stone[2]]}" stroke="#000" stroke-width=".7"/>`,
  ring: `<circle class="ring" cx="${x}" cy="${y}" r="10.5" fill="none" stroke="#0b57d0" stroke-width="3.5"/>`,
})[kind]);

/** The point under a pointer, which may be out of view. @type {(board: Board, event: MouseEvent) => Point} */
const pointAt = ({ view, measures: [inset, gap] }, event) => {
  const svg = /** @type {SVGSVGElement} */ (document.querySelector("#board"));
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  return [view[0] + Math.round((x - inset) / gap), view[1] + Math.round((y - inset) / gap)];
};

/** @type {(text: string, action: () => void) => HTMLButtonElement} */
const button = (text, action) => Object.assign(document.createElement("button"), { textContent: text, onclick: action });

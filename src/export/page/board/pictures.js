// The board and its pieces as SVG, on a square of 500.

import { POINTS, cellsOf, placeOf, pointsOf } from "./geometry.js";

/** @typedef {{move: string, isBad?: boolean, width?: number}} Arrow */

/**
 * @param {string} point
 * @param {boolean} isTurned
 */
const centre = (point, isTurned) => placeOf(point, isTurned).map((place) => 50 + 100 * place);

/** @param {"tiger" | "child"} kind */
export const face = (kind) => `<svg viewBox="0 0 100 100" aria-hidden="true"><use href="#${kind}"/></svg>`;

/** @param {boolean} isTurned */
export function ground(isTurned) {
  const lines = [50, 150, 250, 350, 450].map((at) => `M50 ${at}H450M${at} 50V450`).join("");
  return `<rect class="wood" width="500" height="500" rx="15"/>
    <rect class="homes" y="${isTurned ? 0 : 400}" width="500" height="100" rx="15"/><path class="lines" d="${lines}"/>`;
}

/**
 * An arrow for a step or a jump, or a ring for a placement.
 * @param {Arrow} arrow
 * @param {boolean} isTurned
 */
export function arrow({ move, isBad, width = 11 }, isTurned) {
  const [[x, y], to] = pointsOf(move).map((point) => centre(point, isTurned));
  const look = `class="arrow ${isBad ? "bad" : "good"}" stroke-width="${width}"`;
  if (!to) return `<circle ${look} cx="${x}" cy="${y}" r="26"/>`;
  const [dx, dy] = [Math.sign(to[0] - x), Math.sign(to[1] - y)];
  const [tipX, tipY] = [to[0] - 12 * dx, to[1] - 12 * dy];
  const head = `M${tipX - 18 * (dx + dy)} ${tipY - 18 * (dy + dx)}L${tipX} ${tipY}L${tipX - 18 * (dx - dy)} ${tipY - 18 * (dy - dx)}`;
  return `<path ${look} d="M${x + 30 * dx} ${y + 30 * dy}L${tipX} ${tipY}${head}"/>`;
}

/**
 * A small picture of five ranks, with arrows for some moves.
 * @param {string} ranks
 * @param {string[]} moves
 * @param {boolean} isTurned
 */
export function diagram(ranks, moves, isTurned) {
  const pieces = cellsOf(ranks).flatMap((cell, index) => {
    const [x, y] = centre(POINTS[index], isTurned);
    const piece = (/** @type {number} */ level) => `<use href="#${cell < 0 ? "tiger" : "child"}" x="${x - 48}" y="${y - 48 - 16 * level}" width="96" height="96"/>`;
    return Array.from({ length: Math.abs(cell) }, (_, level) => piece(level));
  });
  return `<svg viewBox="0 0 500 500" aria-hidden="true">${ground(isTurned)}${pieces.join("")}${moves.map((move) => arrow({ move }, isTurned)).join("")}</svg>`;
}

// The board's points: their names, and where each is drawn.

/** From a1 to e5, as a position's cells are listed. */
export const POINTS = Array.from({ length: 25 }, (_, index) => "abcde"[index % 5] + (Math.floor(index / 5) + 1));

/**
 * The one point of a placement, or the two of a step or a jump.
 * @param {string} [move]
 * @returns {string[]}
 */
export const pointsOf = (move) => move?.match(/[a-e][1-5]/g) ?? [];

/**
 * A point's column and row on the screen, from the top left.
 * @param {string} point
 * @param {boolean} isTurned Whether the homes are at the top.
 */
export function placeOf(point, isTurned) {
  const [file, rank] = [POINTS.indexOf(point) % 5, Number(point[1]) - 1];
  return isTurned ? [4 - file, rank] : [file, 4 - rank];
}

/**
 * @param {number} column
 * @param {number} row
 * @param {boolean} isTurned
 */
export const pointAt = (column, row, isTurned) => POINTS.find((point) => placeOf(point, isTurned).join() === `${column},${row}`);

/**
 * A position's cells: -1 a tiger, 0 empty, k children.
 * @param {string} position Such as "...../.T.T./...../...../33333 c".
 */
export const cellsOf = (position) => [...position.slice(0, 29).split("/").reverse().join("")].map((symbol) => (symbol === "T" ? -1 : Number(symbol) || 0));

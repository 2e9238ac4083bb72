// The rules, as an export's manifest.json describes them.

/**
 * @typedef {object} Rules The manifest's `rules`, of which these matter here.
 * @property {number} tigers
 * @property {number} children
 * @property {string} first
 * @property {boolean} home_win
 * @property {boolean} jump_stacks
 * @property {boolean} ban_fixed_triangle
 * @property {number} resign_below
 * @property {number} max_plies
 *
 * @typedef {{board: number[], tigersToMove: boolean}} Position The board is the model's input.
 * @typedef {{from: number | null, to: number, eaten: number | null, action: number}} Move
 */

const TIGER = -1;
/** In the order of the policy's indices: towards file e, file a, rank 5, rank 1. */
const DIRECTIONS = [[1, 0], [-1, 0], [0, 1], [0, -1]];
/** The corner that all three tigers stand in, with the still tiger's point first. */
const FIXED_TRIANGLES = [[16, 15, 20, 21], [18, 19, 23, 24]];

/** @param {number} point */
export const pointName = (point) => "abcde"[point % 5] + (Math.floor(point / 5) + 1);

/** @param {Move} move */
export const moveName = ({ from, to }) => (from === null ? "T@" : pointName(from)) + pointName(to);

/** @param {number[]} board */
const tigersOn = (board) => [...board.keys()].filter((point) => board[point] === TIGER);

/**
 * @param {string} text
 * @returns {Position}
 */
export function parse(text) {
  const [ranks, side] = text.split(" ");
  const symbols = [...ranks.split("/").reverse().join("")];
  return { board: symbols.map((symbol) => "T.12345".indexOf(symbol) - 1), tigersToMove: side === "t" };
}

/**
 * @param {Position} position
 * @param {Move} move
 * @param {Rules} rules
 * @returns {Position}
 */
export function after({ board: before, tigersToMove }, { from, to, eaten }, rules) {
  const [board, piece] = [[...before], tigersToMove ? TIGER : 1];
  board[to] += piece;
  if (from === null) return { board, tigersToMove: tigersOn(board).length < rules.tigers || rules.first === "tigers" };
  board[from] -= piece;
  if (eaten !== null) board[eaten] -= 1;
  return { board, tigersToMove: !tigersToMove };
}

/**
 * @param {Position} position
 * @param {Rules} rules
 * @returns {Move[]}
 */
export function legalMoves(position, rules) {
  if (tigersReachedAGoal(position, rules)) return [];
  return [...candidates(position, rules)].filter((move) => {
    const tigers = tigersOn(after(position, move, rules).board);
    const inCorner = FIXED_TRIANGLES.some((corner) => tigers.includes(corner[0]) && tigers.every((at) => corner.includes(at)));
    return !(rules.ban_fixed_triangle && tigers.length === 3 && inCorner);
  });
}

/**
 * @param {Position} position
 * @param {Rules} rules
 */
export function winner(position, rules) {
  if (legalMoves(position, rules).length > 0) return null;
  return tigersReachedAGoal(position, rules) || !position.tigersToMove ? "tigers" : "children";
}

/**
 * @param {Position} position
 * @param {Rules} rules
 */
function tigersReachedAGoal({ board }, rules) {
  const children = board.reduce((sum, cell) => sum + Math.max(cell, 0), 0);
  return children < rules.resign_below || (rules.home_win && tigersOn(board.slice(0, 5)).length === rules.tigers);
}

/**
 * The legal moves, the ban aside.
 * @param {Position} position
 * @param {Rules} rules
 * @returns {Generator<Move>}
 */
function* candidates({ board, tigersToMove }, rules) {
  if (tigersOn(board).length < rules.tigers) {
    for (let to = 10; to < 25; to++) if (board[to] === 0) yield { from: null, to, eaten: null, action: 100 + to };
    return;
  }
  for (let action = 0; action < 100; action++) {
    const [from, [right, up]] = [Math.floor(action / 4), DIRECTIONS[action % 4]];
    if (Math.sign(board[from]) !== (tigersToMove ? TIGER : 1)) continue;
    // Off the board there is no cell, so every comparison fails.
    const [next, beyond] = [1, 2].map((distance) => {
      const file = (from % 5) + distance * right;
      return file < 0 || file > 4 ? -1 : from + distance * (right + 5 * up);
    });
    const room = !tigersToMove && next < 5 ? Math.ceil(rules.children / 5) : 1;
    const isPrey = tigersToMove && (board[next] === 1 || (board[next] > 1 && rules.jump_stacks));
    if (board[next] >= 0 && board[next] < room) yield { from, to: next, eaten: null, action };
    if (isPrey && board[beyond] === 0) yield { from, to: beyond, eaten: next, action };
  }
}

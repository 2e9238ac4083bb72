// All that the page knows. It changes only through `update`, which draws the page again.

/** @import { JudgedMove, Setup, View } from "./backend.js" */
/** @import { Link } from "./link.js" */

/**
 * @typedef {object} PageState
 * @property {Setup | undefined} setup What is on offer.
 * @property {Link} game The whole game, of which the board may show only the first moves.
 * @property {number} ply How many of them it is to show.
 * @property {View | undefined} view What it shows.
 * @property {number} revision Counts changes of the board, so that a late answer about an earlier one is dropped.
 * @property {boolean} isBusy The board is about to change, so a tap would be about the wrong position.
 * @property {boolean} isShowing The board shows moves that are no part of the game.
 * @property {boolean} isTurned The player has turned the board from the way that suits their side.
 * @property {string} selected
 * @property {import("./board/pictures.js").Arrow[]} arrows
 * @property {() => string} message A function, so that it follows a change of language.
 * @property {JudgedMove[]} review
 * @property {number[] | undefined} draft The cells of a position that is being set up.
 * @property {{index: number, isAnswered: boolean} | undefined} puzzle
 * @property {{index: number, isAnswered: boolean} | undefined} drill Which of the player's own mistakes is set.
 * @property {(() => Promise<void>) | undefined} retry What to do again after a fault.
 */

/** @type {PageState} */
const current = {
  setup: undefined,
  game: { rules: "", position: null, side: "children", player: "", seed: 0, moves: [] },
  ply: 0,
  view: undefined,
  revision: 0,
  isBusy: true,
  isShowing: false,
  isTurned: false,
  selected: "",
  arrows: [],
  message: () => "",
  review: [],
  draft: undefined,
  puzzle: undefined,
  drill: undefined,
  retry: undefined,
};

/** @type {Readonly<PageState>} */
export const state = current;

let render = () => {};
let isDrawn = true;

/** @param {() => void} draw */
export function drawWith(draw) {
  render = draw;
}

/**
 * Changes that follow each other at once are drawn together.
 * @param {Partial<PageState>} [changes]
 */
export function update(changes = {}) {
  Object.assign(current, changes);
  if (!isDrawn) return;
  isDrawn = false;
  queueMicrotask(() => {
    isDrawn = true;
    render();
  });
}

/**
 * Whether a person plays this side.
 * @param {string} side
 */
export const isHuman = (side) => [side, "both"].includes(state.game.side);

export const mayMove = () => !state.isBusy && !state.draft && !state.puzzle?.isAnswered && state.view?.ending === null && isHuman(state.view.to_move);

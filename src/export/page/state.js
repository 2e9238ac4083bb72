// All that the page knows. It changes only through `update`, which draws the page again.

/** @import { JudgedMove, Setup, View } from "./backend.js" */
/** @import { Game } from "./games.js" */

/** @typedef {{index: number, isAnswered: boolean, found: number[]}} Drill Which of the player's own mistakes is set, and which they have cured. */

/**
 * @typedef {object} PageState
 * @property {Setup | undefined} setup What is on offer.
 * @property {Game} game The whole game, of which the board may show only the first moves.
 * @property {number} ply How many of them it is to show.
 * @property {View | undefined} view What it shows.
 * @property {number} revision Counts changes of the board, so that a late answer about an earlier one is dropped.
 * @property {boolean} isBusy The board is about to change, so a tap would be about the wrong position.
 * @property {View | undefined} demonstration What the board shows instead, while moves that are no part of the game are played out.
 * @property {boolean} isTurned The player has turned the board from the way that suits their side.
 * @property {string} selected
 * @property {string[]} forbidden The points of the fixed triangle that a refused move would make.
 * @property {import("./board/pictures.js").Arrow[]} arrows
 * @property {() => string} message A function, so that it follows a change of language.
 * @property {JudgedMove[]} review
 * @property {boolean} isReviewedGameOver
 * @property {number[] | undefined} draft The cells of a position that is being set up.
 * @property {{index: number, isAnswered: boolean} | undefined} puzzle
 * @property {Drill | undefined} drill
 * @property {(() => Promise<void>) | undefined} retry What to do again after a fault.
 */

/** @type {PageState} */
const current = {
  setup: undefined,
  game: { id: "", origin: "", rules: "", position: null, side: "children", player: "", seed: 0, moves: [] },
  ply: 0,
  view: undefined,
  revision: 0,
  isBusy: true,
  demonstration: undefined,
  isTurned: false,
  selected: "",
  forbidden: [],
  arrows: [],
  message: () => "",
  review: [],
  isReviewedGameOver: false,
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
 * Drops whatever was under way on the board, and any answer that is still to come about it.
 * @param {Partial<PageState>} [changes]
 * @returns {number} The new revision.
 */
export function interrupt(changes) {
  update({ revision: state.revision + 1, isBusy: false, demonstration: undefined, retry: undefined, selected: "", forbidden: [], arrows: [], ...changes });
  return state.revision;
}

/**
 * Whether a person plays this side.
 * @param {string} side
 */
export const isHuman = (side) => [side, "both"].includes(state.game.side);

export const mayMove = () => !state.isBusy && !state.draft && !state.puzzle?.isAnswered && state.view?.ending === null && isHuman(state.view.to_move);

// Where in its game this tab is, so that a reload comes back there.

import { state } from "./state.js";
import { EXPORT, unlessBlocked } from "./storage.js";

/**
 * @typedef {object} Place
 * @property {string} id The game's.
 * @property {number | null} ply Null at the game's end.
 * @property {boolean} isReviewed
 * @property {boolean} isEditing
 * @property {import("./state.js").Drill} [drill]
 */

const KEY = `laohu-${EXPORT} place`;

/** @type {Place | undefined} It is read before anything is drawn, and serves once. */
let before = unlessBlocked(() => JSON.parse(sessionStorage.getItem(KEY) ?? ""));

export function notePlace() {
  const { game, ply, review, draft, drill, view } = state;
  if (!view) return;
  /** @type {Place} */
  const place = { id: game.id, ply: ply < game.moves.length ? ply : null, isReviewed: review.length > 0, isEditing: Boolean(draft), drill };
  unlessBlocked(() => sessionStorage.setItem(KEY, JSON.stringify(place)));
}

/** @param {string} id */
export function placeBeforeReload(id) {
  const place = before?.id === id ? before : undefined;
  before = undefined;
  return place;
}

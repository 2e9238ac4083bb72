// What a tap or a drag on the board means.

import { POINTS } from "./board/geometry.js";
import { answerMistake, currentMistake } from "./drill.js";
import { cycle } from "./editor.js";
import { attempt } from "./faults.js";
import { word } from "./language.js";
import { play } from "./play.js";
import { answerPuzzle } from "./puzzles.js";
import { mayMove, state, update } from "./state.js";

/** @import { View } from "./backend.js" */

/**
 * The points with a piece of the side to move.
 * @param {View} view
 */
export function movers({ placing, cells, to_move }) {
  return POINTS.filter((_, index) => !placing && Math.sign(cells[index]) === (to_move === "tigers" ? -1 : 1));
}

/**
 * The move of the selected piece, or of a new tiger, to a point.
 * @param {View} view
 * @param {string} point
 */
const moveTo = (view, point) => (view.placing ? "T@" : state.selected) + point;

/** @param {string} point */
export function lift(point) {
  update({ selected: point, forbidden: [] });
}

/**
 * Moves to a point, or says why not.
 * @param {string} point
 * @returns {boolean} Whether the piece goes there.
 */
export function drop(point) {
  const { view } = state;
  if (!view || !mayMove()) return false;
  const move = moveTo(view, point);
  if (!view.legal.includes(move)) {
    const key = view.objections[move] ?? (state.selected ? "too_far" : "not_your_piece");
    const tigers = POINTS.filter((each, index) => view.cells[index] < 0 && each !== state.selected);
    update({ message: () => word(key), forbidden: key === "fixed_triangle" ? [...tigers, point] : [] });
    return false;
  }
  if (state.puzzle) return answerPuzzle(move);
  if (currentMistake()) {
    answerMistake(move);
    return false;
  }
  attempt(() => play(move));
  return true;
}

/** @param {string} point */
export function tap(point) {
  const { view, selected } = state;
  if (state.draft) return cycle(point);
  if (!view || !mayMove()) return;
  // A home with a dot is where the piece goes, even though a child of one's own is there.
  const selects = movers(view).includes(point) && !view.legal.includes(moveTo(view, point));
  if (selects) lift(point === selected ? "" : point);
  else drop(point);
}

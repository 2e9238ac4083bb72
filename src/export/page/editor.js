// Setting up a position by hand.

import { advise } from "./advice.js";
import { ask, isRefusal } from "./backend.js";
import { POINTS, cellsOf } from "./board/geometry.js";
import { canJudge } from "./judgement.js";
import { sentences, word } from "./language.js";
import { begin } from "./play.js";
import { interrupt, state, update } from "./state.js";
import { forget, recall, remember } from "./storage.js";

/** @import { View } from "./backend.js" */

/** A draft is kept until it is played, for each set of rules. */
const draftKey = () => `draft-1-${state.view?.rules_name.replaceAll("+", " ")}`;

export const draftToMove = () => (recall(`${draftKey()} to move`) ?? state.view?.to_move) === "tigers" ? "tigers" : "children";

/** @param {string} side */
export const setDraftToMove = (side) => remember(`${draftKey()} to move`, side);

/** @param {number[] | undefined} draft */
export function redraft(draft) {
  remember(draftKey(), draft?.join() ?? "");
  update({ draft });
}

export function startEditing() {
  const kept = recall(draftKey())?.split(",").map(Number);
  const draft = kept?.length === POINTS.length && kept.every(Number.isInteger) ? kept : state.view?.cells;
  // A reply that is on its way belongs to the game that is being left.
  interrupt({ draft, message: () => "" });
}

/**
 * Changes a point to the next of: empty, a child, more children in a home, a tiger.
 * @param {string} point
 */
export function cycle(point) {
  const [index, most] = [POINTS.indexOf(point), point.endsWith("1") ? (state.view?.home_capacity ?? 1) : 1];
  redraft(state.draft?.with(index, state.draft[index] < most ? state.draft[index] + 1 : -1));
}

/**
 * Why the engine refused a position, in words.
 * @param {string} position
 * @param {View} view Of any game under the same rules.
 */
export function whyRefused(position, { options, home_capacity }) {
  if (!/^([.1T]{5}\/){4}[.1-9T]{5} [tc]$/.test(position)) return word("unreadable_position");
  const cells = cellsOf(position);
  const [tigers, children] = [cells.filter((cell) => cell < 0).length, cells.reduce((sum, cell) => sum + Math.max(cell, 0), 0)];
  if (tigers > Number(options.tigers)) return word("too_many_tigers", { count: tigers, most: Number(options.tigers) });
  if (children > Number(options.children)) return word("too_many_children", { count: children, most: Number(options.children) });
  if (Math.max(...cells) > home_capacity) return word("too_many_at_home", { most: home_capacity });
  return tigers < Number(options.tigers) ? word("tigers_missing", { most: Number(options.tigers) }) : word("in_fixed_triangle");
}

/** The side to move becomes the player's, so that the computer does not play on at once. */
export async function finishEditing() {
  const [{ draft, view, game }, toMove] = [state, draftToMove()];
  if (!draft || !view) return;
  const symbols = draft.map((cell) => (cell < 0 ? "T" : cell || "."));
  const position = `${[20, 15, 10, 5, 0].map((first) => symbols.slice(first, first + 5).join("")).join("/")} ${toMove[0]}`;
  try {
    /** @type {View} */
    const { ending } = await ask("game", { rules: game.rules, position, moves: [] });
    if (ending) return update({ message: () => sentences(word("already_over"), word(ending)) });
    [draftKey(), `${draftKey()} to move`].forEach(forget);
    await begin({ position, side: game.side === "both" ? "both" : toMove });
    if (canJudge()) await advise(0);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    update({ message: () => whyRefused(position, view) });
  }
}

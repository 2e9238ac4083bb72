// What the page says of the position on the board: what has just happened, and what to look out for.

import { moveInWords, sentences, word } from "./language.js";
import { isLesson, lessonNote } from "./lesson.js";
import { fairRules, isLostForTigers } from "./levels.js";
import { isHuman, state } from "./state.js";

/** @import { View } from "./backend.js" */

/** The move limit is told from so many moves before it. */
const NEAR_THE_LIMIT = 60;

/**
 * The moves that draw by repetition, or let the reply do so.
 * @param {View} view
 */
export const repeatingMoves = ({ repeating, allowing_repetition }) => [...repeating, ...allowing_repetition];

/** @param {View} view */
export function warnings(view) {
  const left = Number(view.options.max_plies) - view.moves.length;
  return sentences(
    isHuman(view.to_move) && repeatingMoves(view).length > 0 && word("may_repeat"),
    !view.ending && left <= NEAR_THE_LIMIT && word("moves_left", { left }),
  );
}

/**
 * @param {{side: string, player: string}} game
 * @param {string} rules
 */
export function oddsWarning(game, rules) {
  return isLostForTigers(game, rules) && sentences(word("lost_for_tigers"), fairRules(game) && word("choose_fair"));
}

/** @param {View} view */
export function news(view) {
  const { moves, movers, eaten, to_move, rules_name } = view;
  if (isLesson(state.game)) return word(lessonNote(moves.length));
  if (state.puzzle) return "";
  const [move, side] = [moves.at(-1), movers.at(-1)];
  const odds = !state.game.position && !movers.includes("tigers") && oddsWarning(state.game, rules_name);
  if (odds) return odds;
  if (!move || !side) return isHuman(to_move) ? word(`goal_${to_move}`) : "";
  const told = move.startsWith("T@") ? word("placed") : word(eaten ? "ate" : `moved_${side}`, { move: moveInWords(move), point: eaten ?? "" });
  const isFirstTurn = isHuman(to_move) && !movers.includes(to_move);
  return sentences(isFirstTurn ? word(`goal_${to_move}`) : told, warnings(view));
}

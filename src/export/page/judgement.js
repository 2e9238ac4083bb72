// The engine's one judgement, and its words. Hints, the editor, puzzles and reviews all ask here.

import { ask } from "./backend.js";
import { moveInWords, word } from "./language.js";
import { query } from "./play.js";
import { state } from "./state.js";

/** @import { Advice, JudgedMove } from "./backend.js" */

const JUDGE = "trained:sims=400";

/** A user's own model judges only under the rules where it was shown to be strong enough. */
export function canJudge() {
  const { view, setup } = state;
  return Boolean(view?.solved) || !setup?.own || setup.own.judges === view?.rules_name;
}

/** @returns {Promise<Advice>} About the position on the board. */
export const askAdvice = () => ask("hint", { ...query(state.ply), player: JUDGE });

/** @returns {Promise<JudgedMove[]>} */
export const askReview = () => ask("review", { ...query(), player: JUDGE });

/**
 * Judges a move from the position on the board, without playing it.
 * @param {string} move
 * @returns {Promise<JudgedMove>}
 */
export async function judgeMove(move) {
  const before = query(state.ply);
  const [judged] = await ask("review", { ...before, moves: [...before.moves, move], skip: state.ply, player: JUDGE });
  return judged;
}

/** @param {Advice} advice */
export const outlookInWords = ({ outlook }) => word(state.view?.solved ? `solved_${outlook}` : `outlook_${outlook}`);

/**
 * What is wrong with a move, in one sentence.
 * @param {JudgedMove} judged
 */
export function whyInWords({ reason, reply, side }) {
  if (reason) return word(`reason_${reason.kind}`, reason);
  return reply.length > 0 ? word(`answered_${side}`, { move: moveInWords(reply[0]) }) : "";
}

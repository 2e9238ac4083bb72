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
 * Judges a move from the position on the board beside a good one, without playing it.
 * @param {string} move
 * @param {string} better
 * @returns {Promise<JudgedMove>}
 */
export async function judgeMove(move, better) {
  const before = query(state.ply);
  const [judged] = await ask("review", { ...before, moves: [...before.moves, move], better, player: JUDGE });
  return judged;
}

/** The puzzle whose solved result still holds on the board: at its start, after its solution, and after any reply to a win. */
export function puzzleThatApplies() {
  const { view, setup } = state;
  const puzzle = setup?.puzzles.find(({ rules, position }) => rules === view?.rules_name && position === view.start);
  const [first = puzzle?.solution, ...later] = view?.moves ?? [];
  return first === puzzle?.solution && later.length <= (puzzle?.goal === "win" ? 1 : 0) ? puzzle : undefined;
}

/**
 * Only tables, and the puzzles that came from them, speak of best play as a fact.
 * @param {Advice} advice
 */
export function outlookInWords({ outlook }) {
  const puzzle = puzzleThatApplies();
  if (puzzle) return word(`solved_${puzzle.goal === "draw" ? "draw" : puzzle.position.endsWith("t") ? "tigers" : "children"}`);
  return word(state.view?.solved ? `solved_${outlook}` : `outlook_${outlook}`);
}

/**
 * Which side's chance of a win the move changed most, in tenths.
 * @param {JudgedMove} judged
 */
function chancesInWords({ side, chances_before, chances }) {
  const other = side === "tigers" ? "children" : "tigers";
  const tenths = (/** @type {typeof side} */ winner) => [chances_before, chances].map((each) => Math.round(10 * each[winner]));
  const [own, others] = [tenths(side), tenths(other)];
  const [lost, given] = [own[0] - own[1], others[1] - others[0]];
  const [winner, [before, after]] = lost >= given ? [side, own] : [other, others];
  return Math.max(lost, given) > 0 ? word("chances_changed", { side: word(winner), before, after }) : "";
}

/**
 * What is wrong with a move, in one sentence about its `line`.
 * @param {JudgedMove} judged
 */
export function whyInWords(judged) {
  const { reason, reply, side, solved } = judged;
  if (reason) return word(`reason_${reason.kind}${reason.moves === 1 ? "_at_once" : ""}`, reason);
  const isAnswered = reply.length > 0 && !judged.move.startsWith("T@");
  return (!solved && chancesInWords(judged)) || (isAnswered ? word(`answered_${side}`, { move: moveInWords(reply[0]) }) : "");
}

/**
 * The line and the sentence for a move that the player is to improve on. Neither gives the better move away.
 * @param {JudgedMove} judged
 */
export function withoutTheAnswer(judged) {
  const { move, line, side } = judged;
  return line[0] === move ? { shown: judged, why: () => whyInWords(judged) } : { shown: { ...judged, line: [move] }, why: () => word(`look_again_${side}`) };
}

// Asking the agent about the game: hints, and the review.

import { ask } from "./backend.js";
import { moveInWords, sentences, word } from "./language.js";
import { query, repetitionWarning, show } from "./play.js";
import { state, update } from "./state.js";

/** @import { Choice, JudgedMove } from "./backend.js" */

const ADVISER = "trained:sims=2000";
/** A value nearer to 0 than this is an even game. */
const EVEN = 0.1;

/** @param {number} count How many of the best moves to show. */
export async function advise(count) {
  const { revision, view } = state;
  /** @type {Choice} */
  const { move, value, candidates } = await ask("hint", { ...query(state.ply), player: ADVISER });
  if (revision !== state.revision) return;
  const others = candidates.filter((each) => each.value !== null && each.move !== move);
  const best = [move, ...others.map((each) => each.move)].slice(0, count);
  const guess = Math.abs(value ?? 0) < EVEN ? "even" : (value ?? 0) > 0 ? "children" : "tigers";
  const outlook = view?.solved ? `solved_${view.solved}` : `outlook_${guess}`;
  update({
    arrows: best.map((each, place) => ({ move: each, width: 12 - 3 * place })),
    message() {
      const moves = best.map(moveInWords).join(word("comma"));
      return sentences(word(count === 1 ? "advice" : "best_moves", { moves }), word(outlook), view && repetitionWarning(view));
    },
  });
}

/**
 * Reviews the whole game, and goes to the move that decided it.
 * @returns {Promise<void>}
 */
export async function review() {
  const { game } = state;
  update({ message: () => word("reviewing") });
  /** @type {JudgedMove[]} */
  const judged = await ask("review", { ...query(), player: "trained" });
  if (state.draft) return;
  // The opponent may have replied meanwhile, and its move belongs in the review.
  if (game !== state.game) return game.seed === state.game.seed && !state.puzzle ? review() : undefined;
  update({ review: judged, message: () => "" });
  const decisive = judged.find((each) => each.decisive);
  if (decisive) await revisit(decisive);
}

/**
 * Shows the position before a move, with that move and the better one. The game stays as it is.
 * @param {JudgedMove} judged
 */
export async function revisit({ ply, move, best }) {
  await show(ply - 1);
  if (state.ply !== ply - 1) return;
  update({ arrows: [{ move, isBad: true }, { move: best }], message: () => word("compare") });
}

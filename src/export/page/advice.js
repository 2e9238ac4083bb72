// Asking the judge about the game: hints, and the review.

import { demonstrate } from "./demonstration.js";
import { askAdvice, askReview, outlookInWords, whyInWords } from "./judgement.js";
import { moveInWords, sentences, word } from "./language.js";
import { repetitionWarning } from "./play.js";
import { state, update } from "./state.js";

/** @import { JudgedMove } from "./backend.js" */

/** @param {number} count The most moves to show. With none, only the outlook is told. */
export async function advise(count) {
  const { revision, view } = state;
  const advice = await askAdvice();
  if (revision !== state.revision) return;
  const best = advice.best_moves.slice(0, count);
  update({
    arrows: best.map((move, place) => ({ move, width: 12 - 3 * place })),
    message() {
      const moves = best.map(moveInWords).join(word("comma"));
      return sentences(moves && word(best.length === 1 ? "advice" : "best_moves", { moves }), outlookInWords(advice), view && repetitionWarning(view));
    },
  });
}

/**
 * Reviews the whole game, and shows the move that decided it.
 * @returns {Promise<void>}
 */
export async function review() {
  const { game } = state;
  update({ message: () => word("reviewing") });
  const judged = await askReview();
  if (state.draft) return;
  // The opponent may have replied meanwhile, and its move belongs in the review.
  if (game !== state.game) return game.seed === state.game.seed && !state.puzzle ? review() : undefined;
  update({ review: judged, drill: undefined, message: () => "" });
  const decisive = judged.find((each) => each.decisive);
  if (decisive) await revisit(decisive);
}

/**
 * Plays out what a move allowed, and then shows it beside the better one.
 * @param {JudgedMove} judged
 */
export function revisit(judged) {
  update({ drill: undefined });
  return demonstrate(judged, () => (state.isShowing ? whyInWords(judged) : word("compare")), [{ move: judged.best }]);
}

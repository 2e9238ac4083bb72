// Asking the judge about the game: hints, and the review.

import { ask } from "./backend.js";
import { demonstrate } from "./demonstration.js";
import { askAdvice, askReview, outlookInWords, puzzleThatApplies, whyInWords } from "./judgement.js";
import { moveInWords, sentences, word } from "./language.js";
import { warnings } from "./news.js";
import { query } from "./play.js";
import { state, update } from "./state.js";

/** @import { JudgedMove } from "./backend.js" */

/** @param {number} count The most moves to show. With none, only the outlook is told. */
export async function advise(count) {
  const { revision, view } = state;
  const advice = await askAdvice();
  if (revision !== state.revision) return;
  const solution = view?.moves.length === 0 && puzzleThatApplies()?.solution;
  const best = (solution ? [solution] : advice.best_moves).slice(0, count);
  update({
    arrows: best.map((move, place) => ({ move, width: 12 - 3 * place })),
    message() {
      const moves = best.map(moveInWords).join(word("comma"));
      return sentences(moves && word(best.length === 1 ? "advice" : "best_moves", { moves }), outlookInWords(advice), view && warnings(view));
    },
  });
}

/**
 * The move that decided the game or, in one that goes on, the last that changed its result.
 * @param {JudgedMove[]} review
 * @param {boolean} isOver
 */
export const leadingMove = (review, isOver) => review.findLast((judged) => (isOver ? judged.decisive : judged.turning_point));

/**
 * Reviews the whole game.
 * @param {boolean} showsLeadingMove
 * @returns {Promise<void>}
 */
export async function review(showsLeadingMove) {
  const { game } = state;
  update({ message: () => word("reviewing") });
  /** @type {[JudgedMove[], import("./backend.js").View]} */
  const [judged, { ending }] = await Promise.all([askReview(), ask("game", query())]);
  if (state.draft || game.id !== state.game.id) return;
  // The opponent may have replied meanwhile, and its move belongs in the review.
  if (game !== state.game) return review(showsLeadingMove);
  update({ review: judged, isReviewedGameOver: Boolean(ending), drill: undefined, message: () => "" });
  const leading = showsLeadingMove && leadingMove(judged, Boolean(ending));
  if (leading) await revisit(leading);
}

/**
 * Plays out the line that shows what is wrong with a move, and then shows it beside the better one.
 * @param {JudgedMove} judged
 */
export function revisit(judged) {
  update({ drill: undefined });
  return demonstrate(judged, () => (state.demonstration ? whyInWords(judged) : word("compare")), [{ move: judged.best }]);
}

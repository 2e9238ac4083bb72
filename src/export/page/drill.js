// "Learn from your mistakes": the player's own turning points, one by one, as puzzles.

import { demonstrate } from "./demonstration.js";
import { attempt } from "./faults.js";
import { judgeMove, withoutTheAnswer } from "./judgement.js";
import { moveInWords, sentences, word } from "./language.js";
import { show } from "./play.js";
import { interrupt, isHuman, state, update } from "./state.js";

/** @import { JudgedMove } from "./backend.js" */

/** The player's turning points, or else their lesser slips. */
export function ownMistakes() {
  const own = state.review.filter(({ side }) => isHuman(side));
  const turning = own.filter((judged) => judged.turning_point);
  return turning.length > 0 ? turning : own.filter((judged) => judged.inaccuracy);
}

/** The one that is being set. Going anywhere else in the game ends the drill. */
export function currentMistake() {
  const mistake = state.drill && ownMistakes()[state.drill.index];
  return mistake?.ply === state.ply + 1 && !state.draft ? mistake : undefined;
}

/**
 * Shows what went wrong, and then asks for a better move.
 * @param {number} index One past the last goes back to the end of the game.
 * @param {number[]} found Those that the player has cured without help.
 */
export function setMistake(index, found) {
  const [mistake, count] = [ownMistakes()[index], ownMistakes().length];
  update({ drill: mistake && { index, found, isAnswered: false } });
  if (!mistake) return show(Infinity, () => word(found.length === count ? "drill_all_found" : "drill_done", { found: found.length, count }));
  const { shown, why } = withoutTheAnswer(mistake);
  return demonstrate(shown, () => sentences(word("drill_help", { move: moveInWords(mistake.move) }), why()));
}

/**
 * It must be as good as the judge's move, and where the mistake had a plain reason it must have none.
 * @param {JudgedMove} tried
 * @param {JudgedMove} mistake
 */
const cures = (tried, mistake) => tried.move !== mistake.move && !tried.turning_point && !tried.inaccuracy && !(tried.reason && mistake.reason);

/** @param {string} move */
export function answerMistake(move) {
  attempt(async () => {
    const mistake = currentMistake();
    if (!mistake) return;
    const revision = interrupt({ isBusy: true });
    const tried = move === mistake.move ? mistake : await judgeMove(move, mistake.best);
    if (revision !== state.revision || !state.drill) return;
    if (!cures(tried, mistake)) {
      const { shown, why } = withoutTheAnswer(tried);
      return demonstrate(shown, () => sentences(why(), word("try_another")));
    }
    const { index, found, isAnswered } = state.drill;
    update({ drill: { index, found: isAnswered ? found : [...new Set([...found, index])], isAnswered } });
    reveal(move, "drill_right");
  });
}

/**
 * @param {string | undefined} move
 * @param {string} key What to say of it.
 */
export function reveal(move, key) {
  if (!move || !state.drill) return;
  interrupt({ drill: { ...state.drill, isAnswered: true }, arrows: [{ move }], message: () => word(key, { move: moveInWords(move) }) });
}

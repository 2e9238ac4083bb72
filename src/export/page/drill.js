// "Learn from your mistakes": the player's own turning points, one by one, as puzzles.

import { demonstrate } from "./demonstration.js";
import { attempt } from "./faults.js";
import { judgeMove, whyInWords } from "./judgement.js";
import { moveInWords, sentences, word } from "./language.js";
import { show } from "./play.js";
import { isHuman, state, update } from "./state.js";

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

/** @param {number} index One past the last goes back to the end of the game. */
export async function setMistake(index) {
  const mistake = ownMistakes()[index];
  update({ drill: mistake && { index, isAnswered: false } });
  await show(mistake ? mistake.ply - 1 : Infinity);
  if (!mistake) update({ message: () => word("drill_done") });
  else if (currentMistake() === mistake) update({ arrows: [{ move: mistake.move, isBad: true }], message: () => word("drill_help", { move: moveInWords(mistake.move) }) });
}

/**
 * Any move that the judge does not mark is right.
 * @param {string} move
 */
export function answerMistake(move) {
  attempt(async () => {
    const [mistake, revision] = [currentMistake(), state.revision];
    update({ isBusy: true, selected: "" });
    const judged = move === mistake?.move ? mistake : await judgeMove(move);
    if (revision !== state.revision) return;
    if (move === mistake?.best || !(judged.turning_point || judged.inaccuracy)) return reveal(move, "drill_right");
    await demonstrate(judged, () => sentences(whyInWords(judged), word("try_another")));
  });
}

/**
 * @param {string | undefined} move
 * @param {string} key What to say of it.
 */
export function reveal(move, key) {
  if (!move || !state.drill) return;
  update({ drill: { ...state.drill, isAnswered: true }, isBusy: false, arrows: [{ move }], message: () => word(key, { move: moveInWords(move) }) });
}

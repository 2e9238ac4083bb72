// Playing some moves out on the board, which leaves the game as it is.

import { ask } from "./backend.js";
import { query, show } from "./play.js";
import { state, update } from "./state.js";

/** @import { JudgedMove } from "./backend.js" */

/** Time for a child to see each move. */
const STEP_MS = 900;

/**
 * Shows a mistake and the reply that punishes it, and then puts the pieces back.
 * @param {JudgedMove} judged
 * @param {() => string} message
 * @param {import("./board/pictures.js").Arrow[]} [arrows] To leave on the board, beside the mistake's.
 */
export async function demonstrate({ ply, move, reply }, message, arrows = []) {
  const [revision, game] = [state.revision + 1, query(ply - 1)];
  update({ revision, ply: ply - 1, isBusy: true, isShowing: true, selected: "", message });
  for (const [place, shown] of [move, ...reply].entries()) {
    game.moves.push(shown);
    const view = await ask("game", game);
    if (revision !== state.revision) return;
    update({ view, arrows: [{ move: shown, isBad: place === 0 }] });
    if (view.ending) break;
    await pause();
  }
  await pause();
  if (revision !== state.revision) return;
  await show(ply - 1);
  if (state.revision === revision + 1) update({ arrows: [{ move, isBad: true }, ...arrows], message });
}

function pause() {
  return new Promise((resolve) => setTimeout(resolve, STEP_MS));
}

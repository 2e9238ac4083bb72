// Playing some moves out on the board. Only the picture changes, so all else still sees the game's own state.

import { ask } from "./backend.js";
import { query, show } from "./play.js";
import { state, update } from "./state.js";

/** Time for a child to see each move. */
const STEP_MS = 900;

/**
 * Goes to the position before a mistake, plays a line out from there, and then puts the pieces back.
 * @param {{ply: number, move: string, line: string[]}} judged
 * @param {() => string} message
 * @param {import("./board/pictures.js").Arrow[]} [arrows] To leave on the board, beside the mistake's.
 */
export async function demonstrate({ ply, move, line }, message, arrows = []) {
  const revision = state.revision + 1;
  await show(ply - 1);
  if (revision !== state.revision) return;
  update({ isBusy: true, demonstration: state.view, message });
  for (const [place, shown] of line.entries()) {
    const game = query(ply - 1);
    const demonstration = await ask("game", { ...game, moves: [...game.moves, ...line.slice(0, place + 1)] });
    if (revision !== state.revision) return;
    update({ demonstration, arrows: [{ move: shown, isBad: place === 0 && shown === move }] });
    await pause();
  }
  await pause();
  if (revision === state.revision) update({ isBusy: false, demonstration: undefined, arrows: [{ move, isBad: true }, ...arrows] });
}

function pause() {
  return new Promise((resolve) => setTimeout(resolve, STEP_MS));
}

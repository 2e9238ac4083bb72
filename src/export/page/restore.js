// Opening what the page's address holds.

import { ask } from "./backend.js";
import { whyRefused } from "./editor.js";
import { chooseLanguage, sentences, word } from "./language.js";
import { isPlayable, linkedPuzzle, newSeed, playableMoves, readLink, writeLink } from "./link.js";
import { show } from "./play.js";
import { openPuzzle } from "./puzzles.js";
import { state, update } from "./state.js";

/** @import { Setup, View } from "./backend.js" */

const USUAL_PLAYER = "trained:level=3";

/** Opens a puzzle, or as much of a game as can be played. */
export async function restore() {
  chooseLanguage();
  const revision = state.revision + 1;
  update({ revision, isBusy: true, retry: undefined, draft: undefined, puzzle: undefined, review: [] });
  /** @type {Setup} */
  const setup = state.setup ?? (await ask("setup"));
  const usual = { rules: setup.rules[0], position: null, side: "children", player: state.game.player || USUAL_PLAYER, seed: newSeed(), moves: [] };
  const [link, puzzle] = [readLink(usual), linkedPuzzle()];
  if (setup.puzzles[puzzle]) {
    update({ setup, game: usual });
    return openPuzzle(puzzle, false);
  }
  const playable = await playableMoves(link);
  const hasBadPosition = playable < 0 && (await isPlayable({ ...link, position: null }, 0));
  /** @type {View | undefined} */
  const start = hasBadPosition ? await ask("game", { rules: link.rules, position: null, moves: [] }) : undefined;
  if (revision !== state.revision) return;
  update({ setup, game: playable < 0 ? usual : { ...link, moves: link.moves.slice(0, playable) } });
  writeLink(state.game, false);
  const key = playable < 0 ? "bad_link" : playable < link.moves.length ? "cut_link" : "";
  await show(Infinity, () => sentences(word(key, { ply: playable }), start && whyRefused(link.position ?? "", start)));
}

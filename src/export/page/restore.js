// Opening what the page's address holds.

import { review } from "./advice.js";
import { ask } from "./backend.js";
import { setMistake } from "./drill.js";
import { carryOver } from "./earlier.js";
import { startEditing, whyRefused } from "./editor.js";
import { beginsWith, keptGame, keptGames, lastGame, newId } from "./games.js";
import { sentences, word } from "./language.js";
import { isLesson } from "./lesson.js";
import { USUAL_PLAYER } from "./levels.js";
import { fieldsOf, fragmentOf, isPlayable, newSeed, playableMoves, readLink, writeAddress } from "./link.js";
import { placeBeforeReload } from "./place.js";
import { enter, show } from "./play.js";
import { openPuzzle } from "./puzzles.js";
import { interrupt, state, update } from "./state.js";

/** @import { Setup, View } from "./backend.js" */
/** @import { Game } from "./games.js" */
/** @import { Link } from "./link.js" */

/**
 * The kept game that a link stands for, with any moves that were made since, or else a new one.
 * @param {Link} link
 * @returns {Game}
 */
function identify(link) {
  const kept = keptGame(history.state?.id) ?? keptGames().find((game) => fragmentOf(game) === fragmentOf(link));
  if (kept && beginsWith(kept.moves, link.moves)) return kept;
  return { ...link, id: history.state?.id ?? newId(), origin: history.state?.origin ?? (isLesson(link) ? "lesson" : "link") };
}

/**
 * Shows as much of a game as can be played.
 * @param {Game} game
 * @param {Game} usual For one that cannot even begin.
 * @param {string} note A key of words.js.
 */
async function open(game, usual, note) {
  const { revision } = state;
  const playable = await playableMoves(game);
  const hasBadPosition = playable < 0 && (await isPlayable({ ...game, position: null }, 0));
  /** @type {View | undefined} */
  const start = hasBadPosition ? await ask("game", { rules: game.rules, position: null, moves: [] }) : undefined;
  if (revision !== state.revision) return;
  const isWhole = playable === game.moves.length;
  enter(isWhole ? game : playable < 0 ? usual : { ...game, id: newId(), moves: game.moves.slice(0, playable) });
  writeAddress(state.game, false);
  const [key, place] = [isWhole ? note : playable < 0 ? "bad_link" : "cut_link", placeBeforeReload(state.game.id)];
  await show(place?.ply ?? Infinity, () => sentences(word(key, { ply: playable }), start && whyRefused(game.position ?? "", start)));
  if (place?.isEditing) startEditing();
  else if (place?.isReviewed) await review(false);
  if (place?.drill && !state.draft) await setMistake(place.drill.index, place.drill.found);
}

export async function restore() {
  const revision = interrupt({ isBusy: true });
  /** @type {Setup} */
  const setup = state.setup ?? (await ask("setup"));
  /** @type {Game} */
  const usual = { id: newId(), origin: "", rules: setup.rules[0], position: null, side: "children", player: USUAL_PLAYER, seed: newSeed(), moves: [] };
  if (!state.setup) await carryOver(setup, usual);
  if (revision !== state.revision) return;
  const [fields, last] = [fieldsOf(location.hash), lastGame() ?? usual];
  usual.player = last.player;
  update({ setup });
  if (!fields.has("puzzle")) return open(location.hash ? identify(readLink(location.hash, usual)) : last, usual, "");
  const index = parseInt(fields.get("puzzle") ?? "") - 1;
  if (!setup.puzzles[index]) return open(last, usual, "no_such_puzzle");
  update({ game: usual });
  await openPuzzle(index, history.state?.id ?? usual.id);
  if (placeBeforeReload(state.game.id)?.isEditing) startEditing();
}

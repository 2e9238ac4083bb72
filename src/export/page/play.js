// The course of a game: showing it, moving in it, and the opponent's replies.

import { ask } from "./backend.js";
import { wantsMotion } from "./board/pieces.js";
import { keep, keptGame, newId, noteAsLast, noteOutcome, variationOf } from "./games.js";
import { sentences, word } from "./language.js";
import { isLesson } from "./lesson.js";
import { newSeed, writeAddress } from "./link.js";
import { news } from "./news.js";
import { interrupt, isHuman, state, update } from "./state.js";

/** @import { Choice, View } from "./backend.js" */
/** @import { Game } from "./games.js" */

/** The opponent's move waits this long, so that the player's own is seen to finish. */
const PAUSE_MS = 350;

/** @param {number} [plies] */
export function query(plies) {
  const { rules, position, moves, seed } = state.game;
  return { rules, position, moves: moves.slice(0, plies), seed };
}

/**
 * Shows the game after this many moves. At its end, the opponent replies.
 * @param {number} plies
 * @param {() => string} [note]
 * @returns {Promise<void>}
 */
export async function show(plies, note = () => "") {
  const ply = Math.max(0, Math.min(plies, state.game.moves.length));
  const revision = interrupt({ ply, isBusy: true });
  /** @type {View} */
  const view = await ask("game", query(ply));
  if (revision !== state.revision) return;
  if (view.outcome) noteOutcome(state.game, view.outcome);
  const isBusy = ply === state.game.moves.length && !view.ending && !isHuman(view.to_move) && !state.puzzle;
  update({ view, isBusy, message: () => sentences(note(), news(view)) });
  if (!isBusy) return;
  const pause = new Promise((resolve) => setTimeout(resolve, wantsMotion() && isHuman(view.movers.at(-1) ?? "") ? PAUSE_MS : 0));
  /** @type {[Choice, unknown]} */
  const [{ move }] = await Promise.all([ask("move", { ...query(), player: state.game.player }), pause]);
  if (revision !== state.revision) return;
  const next = { ...state.game, moves: [...state.game.moves, move] };
  goOnWith(keptGame(next.id) ? keep(next) : next);
  await show(ply + 1, note);
}

/**
 * If it has become a variation, the game that it left stays in the browser's history.
 * @param {Game} game
 */
function goOnWith(game) {
  writeAddress(game, game.id !== state.game.id);
  update({ game, isBusy: true });
}

/**
 * Keeps what the player has done. A change that would spoil the game as it stands makes a variation.
 * @param {string[]} moves
 * @param {boolean} branches
 */
function changeMoves(moves, branches) {
  const before = state.game;
  goOnWith(keep({ ...(branches ? variationOf(before) : before), moves }, before.moves));
  noteAsLast(state.game);
  update({ review: [], drill: undefined });
  return show(Infinity, () => (state.game.id === before.id ? "" : word(keptGame(before.id) ? "branched" : "own_game")));
}

/**
 * Plays the player's move on the board.
 * @param {string} move
 */
export function play(move) {
  const { game, ply } = state;
  if (game.moves[ply] === move && isLesson(game)) return show(ply + 1);
  return changeMoves([...game.moves.slice(0, ply), move], ply < game.moves.length);
}

/** Takes back the last move that a person made on the board, and all that followed. A finished game stays as it is. */
export function undo() {
  const { game, ply, view } = state;
  const kept = view?.movers.findLastIndex(isHuman) ?? -1;
  return kept < 0 ? undefined : changeMoves(game.moves.slice(0, kept), ply < game.moves.length || Boolean(view?.ending));
}

/**
 * Goes on against another opponent. A finished game keeps its own in the list, and the rematch has the new one.
 * @param {string} player
 */
export function changePlayer(player) {
  const [game, kept] = [{ ...state.game, player }, keptGame(state.game.id)];
  goOnWith(kept && !kept.outcome ? keep(game) : game);
  noteAsLast(state.game);
  return show(state.ply);
}

/**
 * Puts a game on the page, in place of all that belonged to the one before.
 * @param {Game} game
 */
export function enter(game) {
  interrupt({ game, review: [], drill: undefined, draft: undefined, puzzle: undefined, isTurned: false, isBusy: true });
}

/**
 * Leaves this game for another, unless the engine refuses it.
 * @param {Game} game
 * @param {number} [plies]
 */
export async function resume(game, plies = Infinity) {
  await ask("game", game);
  enter(game);
  writeAddress(game, true);
  noteAsLast(game);
  await show(plies);
}

/**
 * Begins a game that is like this one, but for the changes.
 * @param {Partial<Game>} changes
 * @param {number} [plies]
 */
export const begin = (changes, plies) => resume({ ...state.game, id: newId(), origin: "", seed: newSeed(), moves: [], ...changes }, plies);

// The course of a game: showing it, moving in it, and the opponent's replies.

import { ask } from "./backend.js";
import { wantsMotion } from "./board/pieces.js";
import { moveInWords, sentences, word } from "./language.js";
import { isLesson, lessonNote } from "./lesson.js";
import { newSeed, writeLink } from "./link.js";
import { isHuman, state, update } from "./state.js";

/** @import { Choice, View } from "./backend.js" */
/** @import { Link } from "./link.js" */

/** The opponent's move waits this long, so that the player's own is seen to finish. */
const PAUSE_MS = 350;

/** @param {number} [plies] */
export function query(plies) {
  const { rules, position, moves, seed } = state.game;
  return { rules, position, moves: moves.slice(0, plies), seed };
}

/** @param {View} view */
export function repetitionWarning({ to_move, repeating, allowing_repetition }) {
  return isHuman(to_move) && repeating.length + allowing_repetition.length > 0 && word("may_repeat");
}

/**
 * What has just happened, and what the player should look out for.
 * @param {View} view
 */
function news(view) {
  const { moves, movers, eaten, to_move, rules_name } = view;
  if (isLesson(state.game)) return word(lessonNote(moves.length));
  if (state.puzzle) return "";
  const [move, side] = [moves.at(-1), movers.at(-1)];
  const isForetold = state.game.side === "tigers" && !state.game.position && state.setup?.lost_for_tigers.includes(rules_name);
  if (isForetold && !movers.includes("tigers")) return word("lost_for_tigers");
  if (!move || !side) return isHuman(to_move) ? word(`goal_${to_move}`) : "";
  const told = move.startsWith("T@") ? word("placed") : word(eaten ? "ate" : `moved_${side}`, { move: moveInWords(move), point: eaten ?? "" });
  const isFirstTurn = isHuman(to_move) && !movers.includes(to_move);
  return sentences(isFirstTurn ? word(`goal_${to_move}`) : told, repetitionWarning(view));
}

/**
 * Shows the game after this many moves. At its end, the opponent replies.
 * @param {number} plies
 * @param {() => string} [note]
 * @returns {Promise<void>}
 */
export async function show(plies, note = () => "") {
  const [revision, ply] = [state.revision + 1, Math.max(0, Math.min(plies, state.game.moves.length))];
  update({ revision, ply, isBusy: true, isShowing: false, retry: undefined, selected: "", arrows: [] });
  /** @type {View} */
  const view = await ask("game", query(ply));
  if (revision !== state.revision) return;
  const isBusy = ply === state.game.moves.length && !view.ending && !isHuman(view.to_move) && !state.puzzle;
  update({ view, isBusy, message: () => sentences(note(), news(view)) });
  if (!isBusy) return;
  const pause = new Promise((resolve) => setTimeout(resolve, wantsMotion() && isHuman(view.movers.at(-1) ?? "") ? PAUSE_MS : 0));
  /** @type {[Choice, unknown]} */
  const [{ move }] = await Promise.all([ask("move", { ...query(), player: state.game.player }), pause]);
  if (revision === state.revision) await play(move, note);
}

/**
 * Plays a move on the board. If that leaves the game's own line, Back brings that line back.
 * @param {string} move
 * @param {() => string} [note]
 */
export function play(move, note) {
  const { game, ply } = state;
  if (game.moves[ply] === move && isLesson(game)) return show(ply + 1);
  const branches = ply < game.moves.length;
  // A review that was asked for while the opponent thought outlasts its reply.
  const review = isHuman(state.view?.to_move ?? "") ? [] : state.review;
  update({ game: { ...game, moves: [...game.moves.slice(0, ply), move] }, review, isBusy: true });
  writeLink(state.game, branches);
  return show(ply + 1, branches ? () => word("branched") : note);
}

/** Takes back the last move that a person made on the board, and all that followed. */
export function undo() {
  const kept = state.view?.movers.findLastIndex(isHuman) ?? -1;
  if (kept < 0) return;
  // Moves beyond the board's were not asked to go, so Back can still find them.
  const isLookingBack = state.ply < state.game.moves.length;
  update({ game: { ...state.game, moves: state.game.moves.slice(0, kept) }, review: [] });
  writeLink(state.game, isLookingBack);
  return show(kept);
}

/**
 * Goes on with this game against another opponent.
 * @param {string} player
 */
export function changePlayer(player) {
  update({ game: { ...state.game, player } });
  writeLink(state.game, false);
  return show(state.ply);
}

/**
 * Leaves this game for another, unless the engine refuses it.
 * @param {Partial<Link>} changes
 * @param {number} [plies]
 */
export async function begin(changes, plies = Infinity) {
  const game = { ...state.game, seed: newSeed(), moves: [], ...changes };
  await ask("game", game);
  update({ game, review: [], draft: undefined, puzzle: undefined, isTurned: false, isBusy: true });
  writeLink(game, true);
  await show(plies);
}

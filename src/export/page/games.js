// "My games": every game that the player has moved in. Each is stored under its own identity, so none can
// replace another. Tabs share the list, and a write never drops moves that another tab has made.

import { EXPORT, forget, keysThatBegin, recall, remember, unlessBlocked } from "./storage.js";

/** @import { Link } from "./link.js" */
/** @typedef {"" | "link" | "variation" | "lesson" | "puzzle"} Origin Empty for a game that the player began. */
/** @typedef {Link & {id: string, origin: Origin}} Game */
/** @typedef {Game & {version: number, outcome: string | null, updated: number}} KeptGame */

const VERSION = 1;
const GAME = `${EXPORT} game `;
const LAST = `${EXPORT} last game`;

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * Whether its rules and its side were the page's choice, and not the player's.
 * @param {Game} game
 */
export const isExercise = ({ origin }) => origin === "lesson" || origin === "puzzle";

/**
 * @param {string[]} moves
 * @param {string[]} start
 */
export const beginsWith = (moves, start) => start.every((move, ply) => moves[ply] === move);

/**
 * A record of a later release, or a damaged one, is left alone.
 * @param {string} key
 * @returns {KeptGame | undefined}
 */
function read(key) {
  const record = unlessBlocked(() => JSON.parse(recall(key) ?? ""));
  return record?.version === VERSION && Array.isArray(record.moves) ? record : undefined;
}

/**
 * @param {string} key
 * @param {Game} game
 * @param {string | null} outcome
 */
function write(key, { id, origin, rules, position, side, player, seed, moves }, outcome, updated = Date.now()) {
  remember(key, JSON.stringify({ version: VERSION, id, origin, rules, position, side, player, seed, moves, outcome, updated }));
}

/** @param {string} id */
export const keptGame = (id) => read(GAME + id);

/** Newest first. */
export const keptGames = () => keysThatBegin(GAME).flatMap((key) => read(key) ?? []).sort((a, b) => b.updated - a.updated);

/**
 * The same game, as a new one.
 * @param {Game} game
 * @returns {Game}
 */
export const variationOf = (game) => ({ ...game, id: newId(), origin: isExercise(game) ? game.origin : "variation" });

/**
 * Stores a game. If another tab has taken it down a different line, this one becomes a variation.
 * @param {Game} game
 * @param {string[]} [takenBack] Its moves before an undo, which may go.
 * @returns {Game} As it is kept.
 */
export function keep(game, takenBack = []) {
  const stored = keptGame(game.id)?.moves ?? [];
  if (beginsWith(game.moves, stored) || beginsWith(takenBack, stored)) write(GAME + game.id, game, null);
  else if (!beginsWith(stored, game.moves)) return keep(variationOf(game));
  return game;
}

/**
 * @param {Game} game
 * @param {string} outcome
 */
export function noteOutcome(game, outcome) {
  const stored = keptGame(game.id);
  if (stored && !stored.outcome && beginsWith(stored.moves, game.moves)) write(GAME + game.id, stored, outcome);
}

/**
 * @param {KeptGame} game
 */
export function remove({ id }) {
  if (read(LAST)?.id === id) forget(LAST);
  forget(GAME + id);
}

/** @param {KeptGame} game One that was removed. */
export const putBack = (game) => write(GAME + game.id, game, game.outcome, game.updated);

/**
 * The one that the player last began or played, even if it has no moves yet. The page opens with it.
 * @returns {Game | undefined}
 */
export function lastGame() {
  const last = read(LAST);
  return last && { ...last, moves: keptGame(last.id)?.moves ?? last.moves };
}

/** @param {Game} game */
export function noteAsLast(game) {
  if (!isExercise(game)) write(LAST, game, null);
}

// The game in the page's address. A game that is left gets an entry in the browser's history, so
// that Back returns to it.

import { ask, isRefusal } from "./backend.js";

/**
 * @typedef {object} Link
 * @property {string} rules
 * @property {string | null} position Where the game began, if not at the start.
 * @property {string} side "tigers", "children", or "both" for two people.
 * @property {string} player
 * @property {number} seed
 * @property {string[]} moves
 */

export const newSeed = () => Math.floor(Math.random() * 1e9);

/**
 * @param {Link} usual What the address leaves out.
 * @returns {Link}
 */
export function readLink(usual) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const seed = parseInt(fields.get("seed") ?? "");
  return {
    rules: fields.get("rules") ?? usual.rules,
    position: fields.get("position") || null,
    side: ["tigers", "both"].find((side) => fields.get("side")?.startsWith(side)) ?? "children",
    player: fields.get("player") ?? usual.player,
    seed: Number.isSafeInteger(seed) && seed >= 0 ? seed : usual.seed,
    // A chat program may have added a full stop or a bracket to the link.
    moves: (fields.get("moves") ?? "").replace(/[^a-z0-9]+$/i, "").split(" ").filter(Boolean),
  };
}

/** The index of the puzzle in the address, which counts them from 1. */
export const linkedPuzzle = () => parseInt(new URLSearchParams(location.hash.slice(1)).get("puzzle") ?? "") - 1;

/**
 * @param {Record<string, string>} fields
 * @param {boolean} isNewEntry
 */
const write = (fields, isNewEntry) => history[isNewEntry ? "pushState" : "replaceState"](null, "", `#${new URLSearchParams(fields)}`);

/**
 * @param {Link} link
 * @param {boolean} isNewEntry
 */
export function writeLink({ rules, position, side, player, seed, moves }, isNewEntry) {
  const start = position ? { position } : undefined;
  write({ rules, ...start, side, player, lang: document.documentElement.lang, seed: String(seed), moves: moves.join(" ") }, isNewEntry);
}

/**
 * @param {number} index
 * @param {boolean} isNewEntry
 */
export function writePuzzleLink(index, isNewEntry) {
  write({ puzzle: String(index + 1), lang: document.documentElement.lang }, isNewEntry);
}

/**
 * Whether so many of a link's moves can be played.
 * @param {Link} link
 * @param {number} count
 */
export function isPlayable({ rules, position, moves }, count) {
  return ask("game", { rules, position, moves: moves.slice(0, count) }).then(
    () => true,
    (error) => (isRefusal(error) ? false : Promise.reject(error)),
  );
}

/**
 * How many of a link's moves can be played, or -1 if even its rules or its position are wrong.
 * @param {Link} link
 */
export async function playableMoves(link) {
  if (await isPlayable(link, link.moves.length)) return link.moves.length;
  let [playable, unplayable] = [-1, link.moves.length];
  while (unplayable - playable > 1) {
    const middle = (playable + unplayable) >> 1;
    if (await isPlayable(link, middle)) playable = middle;
    else unplayable = middle;
  }
  return playable;
}

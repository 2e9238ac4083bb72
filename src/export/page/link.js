// The game in the page's address. A game that is left gets an entry in the browser's history, so
// that Back returns to it. The browser also keeps the player's last game between visits.

import { ask, isRefusal } from "./backend.js";
import { isLesson } from "./lesson.js";
import { recall, remember } from "./storage.js";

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

/** The fields of the game that was last played here, if there is one. */
export const keptGame = () => recall("game-1");

/**
 * The address's game, or else the one that was kept.
 * @param {Link} usual What those leave out.
 * @returns {Link}
 */
export function readLink(usual) {
  const fields = new URLSearchParams(location.hash.slice(1) || (keptGame() ?? ""));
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
export function writeLink(link, isNewEntry) {
  const { rules, position, side, player, seed, moves } = link;
  const start = position ? { position } : undefined;
  write({ rules, ...start, side, player, lang: document.documentElement.lang, seed: String(seed), moves: moves.join(" ") }, isNewEntry);
  if (!isLesson(link)) remember("game-1", location.hash.slice(1));
}

/** The address of a file names the sender's own folders, and would not work for anyone else. */
export const isOnTheDisk = () => location.protocol === "file:";

export const linkToSend = () => (isOnTheDisk() ? `play.html${location.hash}` : location.href);

/**
 * Opens the game in a link, wherever that link's page is.
 * @param {string} text
 * @returns {boolean} Whether it holds one.
 */
export function openLink(text) {
  const fields = /#((?:rules|puzzle)=\S+)/.exec(text)?.[1];
  if (fields) location.hash = fields;
  return Boolean(fields);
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

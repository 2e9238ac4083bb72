// The game in the page's address, which is how games are sent. A game that is left keeps its entry in the
// browser's history, so that Back returns to it.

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

const MOVE = /T@[a-e][1-5]|[a-e][1-5][a-e][1-5]/gy;
const POINT = /[a-e][1-5]/;

export const newSeed = () => Math.floor(Math.random() * 1e9);

/**
 * Mail and chat programs break a long link across lines, anywhere.
 * @param {string} fragment
 */
export const fieldsOf = (fragment) => new URLSearchParams(fragment.replace(/\s|%0[ad]|%20/gi, "").replace(/^#/, ""));

/**
 * What follows the moves, such as a full stop, is left out. If it names a point it is a damaged move.
 * @param {string} text
 */
function movesIn(text) {
  const joined = text.replaceAll(" ", "");
  const moves = joined.match(MOVE) ?? [];
  const rest = joined.slice(moves.join("").length);
  return POINT.test(rest) ? [...moves, rest] : moves;
}

/**
 * @param {string} fragment
 * @param {Link} usual What it leaves out.
 * @returns {Link}
 */
export function readLink(fragment, usual) {
  const fields = fieldsOf(fragment);
  const seed = parseInt(fields.get("seed") ?? "");
  return {
    rules: fields.get("rules")?.replace(/([a-e][1-5]) ?(?=[a-e][1-5])/g, "$1+") ?? usual.rules,
    position: fields.get("position")?.replace(/ ?([tc])$/, " $1") || null,
    side: ["tigers", "both"].find((side) => fields.get("side")?.startsWith(side)) ?? "children",
    player: fields.get("player") ?? usual.player,
    seed: Number.isSafeInteger(seed) && seed >= 0 ? seed : usual.seed,
    moves: movesIn(fields.get("moves") ?? ""),
  };
}

/** @param {Link} link */
export function fragmentOf({ rules, position, side, player, seed, moves }) {
  const start = position ? { position } : undefined;
  return `#${new URLSearchParams({ rules, ...start, side, player, seed: String(seed), moves: moves.join(" ") })}`;
}

/**
 * The game's identity goes with the entry, and not into the address, so a link is another game to its receiver.
 * @param {import("./games.js").Game} game
 * @param {boolean} isNewEntry Whether Back is to return to what the address holds now.
 */
export function writeAddress(game, isNewEntry, fragment = fragmentOf(game)) {
  history[isNewEntry ? "pushState" : "replaceState"]({ id: game.id, origin: game.origin }, "", fragment);
}

/** The address of a file names the sender's own folders, and would not work for anyone else. */
export const isOnTheDisk = () => location.protocol === "file:";

/** @param {string} fragment */
export const linkToSend = (fragment) => (isOnTheDisk() ? "play.html" : location.href.split("#")[0]) + fragment;

/**
 * Opens the game in a link, wherever that link's page is.
 * @param {string} text
 * @returns {boolean} Whether it holds one.
 */
export function openLink(text) {
  const fields = /#((?:rules|puzzle)=.+)/.exec(text.replace(/\s/g, ""))?.[1];
  if (fields) location.hash = fields;
  return Boolean(fields);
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

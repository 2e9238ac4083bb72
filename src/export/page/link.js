// The game in the page's address. A game that is left gets an entry in the browser's history, so
// that Back returns to it.

import { ask, isRefusal } from "./backend.js";

/**
 * @typedef {object} Link
 * @property {string} rules
 * @property {string | null} position Where the game began, if not at the start.
 * @property {string} side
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
    side: fields.get("side")?.startsWith("tigers") ? "tigers" : "children",
    player: fields.get("player") ?? usual.player,
    seed: Number.isSafeInteger(seed) && seed >= 0 ? seed : usual.seed,
    // A chat program may have added a full stop or a bracket to the link.
    moves: (fields.get("moves") ?? "").replace(/[^a-z0-9]+$/i, "").split(" ").filter(Boolean),
  };
}

/**
 * @param {Link} link
 * @param {boolean} isNewGame
 */
export function writeLink({ rules, position, side, player, seed, moves }, isNewGame) {
  const start = position ? { position } : undefined;
  const fields = { rules, ...start, side, player, lang: document.documentElement.lang, seed: String(seed), moves: moves.join(" ") };
  history[isNewGame ? "pushState" : "replaceState"](null, "", `#${new URLSearchParams(fields)}`);
}

/**
 * How many of a link's moves can be played, or -1 if even its rules or its position are wrong.
 * @param {Link} link
 */
export async function playableMoves({ rules, position, moves }) {
  /** @param {number} count */
  const isPlayable = (count) =>
    ask("game", { rules, position, moves: moves.slice(0, count) }).then(
      () => true,
      (error) => (isRefusal(error) ? false : Promise.reject(error)),
    );
  if (await isPlayable(moves.length)) return moves.length;
  let [playable, unplayable] = [-1, moves.length];
  while (unplayable - playable > 1) {
    const middle = (playable + unplayable) >> 1;
    if (await isPlayable(middle)) playable = middle;
    else unplayable = middle;
  }
  return playable;
}

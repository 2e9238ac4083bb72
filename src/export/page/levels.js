// The opponents on offer, and the one that a run of results calls for.

import { isExercise, keptGames } from "./games.js";
import { state } from "./state.js";

const LEVELS = [1, 2, 3, 4, 5, 6, 7, 8].map((level) => `trained:level=${level}`);
export const USUAL_PLAYER = LEVELS[2];
/** So many wins in a row at one level, or so many losses, call for a change. */
const RUN = 3;

/** A link may have brought one more. */
export const opponents = () => [...new Set([...LEVELS, ...(state.setup?.perfect ? ["perfect"] : []), state.game.player])];

/**
 * Two people are taken to be casual players.
 * @param {{side: string, player: string}} game
 */
export const fairRules = ({ side, player }) => state.setup?.fair[LEVELS.indexOf(side === "both" ? USUAL_PLAYER : player)] ?? state.setup?.fair.at(-1);

/**
 * Whether the player has the tigers in a game that best play loses, other than the one that is fair at their level.
 * @param {{side: string, player: string}} game
 * @param {string} rules
 */
export const isLostForTigers = (game, rules) => game.side === "tigers" && Boolean(state.setup?.lost_for_tigers.includes(rules)) && rules !== fairRules(game);

/**
 * What to play after the game that has just ended, and a key of words.js that says why.
 * @returns {{key: string, rules: string, player: string} | undefined}
 */
export function suggestion() {
  const { game, view } = state;
  const level = LEVELS.indexOf(game.player);
  if (!view?.ending || level < 0) return undefined;
  const counted = keptGames().filter((each) => each.outcome && each.side !== "both" && each.origin !== "variation" && !isExercise(each));
  const run = counted.slice(0, RUN).filter((each) => each.player === game.player);
  if (run.length < RUN || run[0].id !== game.id) return undefined;
  const fair = fairRules(game);
  const moveTo = (/** @type {string | undefined} */ player, /** @type {string} */ key) =>
    player ? { key, player, rules: (view.rules_name === fair && fairRules({ ...game, player })) || game.rules } : undefined;
  if (run.every(({ outcome, side }) => outcome === side)) return moveTo(LEVELS[level + 1], "go_up");
  if (!run.every(({ outcome, side }) => outcome === (side === "tigers" ? "children" : "tigers"))) return undefined;
  const needsFairGame = fair && fair !== view.rules_name && (level === 0 || isLostForTigers(game, view.rules_name));
  return needsFairGame ? { key: "go_fair", player: game.player, rules: fair } : moveTo(LEVELS[level - 1], "go_down");
}

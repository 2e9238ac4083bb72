// A game in words: its opponent, and how its rules differ from the usual ones.

import { sentences, word } from "./language.js";
import { state } from "./state.js";

/** @import { Options } from "./backend.js" */

/**
 * The levels' names were measured with the shipped models, so another model's have only numbers.
 * @param {string} player
 */
export const playerName = (player) => (state.setup?.own && /^trained:level=(\d)$/.exec(player)?.[1]) || word(player);

/**
 * @param {Options} options
 * @param {Options} [usual] With as many tigers.
 */
export function describe(options, usual) {
  const differs = (/** @type {string} */ key) => String(options[key]) !== String(usual?.[key]);
  const count = { tigers: Number(options.tigers), children: Number(options.children), least: Number(options.resign_below) };
  return sentences(
    word("numbers", count),
    word(count.least === 1 ? "short_all_eaten" : "short_eaten", count),
    differs("placement") && options.placement !== "free" && word("short_fixed"),
    differs("first") && word("short_first", { side: word(String(options.first)) }),
    Boolean(options.home_win) && word("rule_home_win"),
    !options.jump_stacks && word("rule_stacks_safe"),
    Boolean(options.must_capture) && word("rule_must_capture"),
    Boolean(options.retreat) && word(`rule_retreat_${options.retreat}`),
    differs("ban_fixed_triangle") && word(options.ban_fixed_triangle ? "short_ban" : "short_no_ban"),
    differs("home_capacity") && word("short_capacity", { most: Number(options.home_capacity) }),
    differs("layout") && word("short_layout"),
    differs("max_plies") && word("short_limit", { limit: Number(options.max_plies) }),
  );
}

// How to play, in words and pictures, for the rules that are chosen.

import { diagram } from "../board/pictures.js";
import { word } from "../language.js";

/** @import { View } from "../backend.js" */

/**
 * Each rule that applies: its word, and a picture's position and moves if it has one.
 * @param {View["options"]} options
 * @returns {[string, string?, string[]?][]}
 */
function paragraphs(options) {
  const trap = options.tigers === 3 ? "TTT11/111../111../...../....." : "TT11./11.../11.../...../.....";
  /** @type {[unknown, string, string?, string[]?][]} */
  const all = [
    [true, options.placement === "free" ? "rule_place" : "rule_fixed"],
    [true, "rule_step", "...../...T./...../.1.../.....", ["b2b3", "b2a2", "b2c2", "d4d5", "d4d3", "d4c4", "d4e4"]],
    [true, "rule_jump", "...../..T../..1../...../.....", ["c4c2"]],
    [options.must_capture, "rule_must_capture"],
    [true, "rule_homes", "...../...../...../...../12.1.", ["a1b1"]],
    [true, options.jump_stacks ? "rule_stacks_open" : "rule_stacks_safe"],
    [options.retreat, `rule_retreat_${options.retreat}`],
    [true, "rule_trap", trap],
    [true, options.resign_below === 1 ? "rule_all_eaten" : "rule_eaten"],
    [options.home_win, "rule_home_win", `...../...../...../...../${options.tigers === 3 ? "T.T.T" : ".T.T."}`],
    [options.ban_fixed_triangle, "rule_triangle", "T..../TT.../...../...../....."],
    [true, "rule_draws"],
    [true, "rule_controls"],
  ];
  return all.filter(([applies]) => applies).map(([, ...paragraph]) => paragraph);
}

/**
 * @param {HTMLElement} element
 * @param {View} state
 * @param {boolean} isTurned As the board is.
 */
export function drawRules(element, { options, home_capacity }, isTurned) {
  const values = {
    tigers: Number(options.tigers),
    children: Number(options.children),
    first: word(String(options.first)),
    capacity: home_capacity,
    least: Number(options.resign_below),
    limit: Number(options.max_plies),
  };
  const rows = paragraphs(options).map(([key, position, moves]) => {
    const [row, text] = [document.createElement("div"), document.createElement("p")];
    row.innerHTML = position ? diagram(position, moves ?? [], isTurned) : "";
    text.textContent = word(key, values);
    row.append(text);
    return row;
  });
  element.replaceChildren(...rows);
}

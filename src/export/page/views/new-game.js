// The dialog that begins a game.

import { ask, isRefusal } from "../backend.js";
import { describe, playerName } from "../describe.js";
import { attempt } from "../faults.js";
import { isExercise, lastGame } from "../games.js";
import { sentences, word } from "../language.js";
import { fairRules, opponents } from "../levels.js";
import { oddsWarning } from "../news.js";
import { begin } from "../play.js";
import { state } from "../state.js";
import { byId, dialog, field, fillMenu } from "./elements.js";

/** @import { Options, View } from "../backend.js" */

/** Each box, with the option that it stands for and the value that it has when ticked. */
const HOUSE_RULES = /** @type {const} */ ({
  must_capture: ["must_capture", true],
  not_home: ["retreat", "not-home"],
  never: ["retreat", "never"],
  safe_stacks: ["jump_stacks", false],
  home_win: ["home_win", true],
});

const side = () => /** @type {RadioNodeList} */ (/** @type {HTMLFormElement} */ (byId("new_form")).elements.namedItem("side"));

const chosenOpponent = () => ({ side: side().value, player: field("player").value });

function chosenRules() {
  const choice = field("rules").value;
  if (choice !== "own") return choice === "fair" ? (fairRules(chosenOpponent()) ?? "") : choice;
  const ticked = Object.entries(HOUSE_RULES).filter(([id]) => field(id).checked);
  const numbers = [`children=${field("own_children").value}`, `resign_below=${field("own_least").value}`];
  return [field("own_tigers").value === "3" ? "three-tigers" : "two-tigers", ...numbers, ...ticked.map(([, rule]) => rule.join("="))].join();
}

/** @param {Options} options */
function fillOwn(options) {
  fillMenu("own_tigers", Object.keys(state.setup?.usual ?? {}), String(options.tigers), String);
  [field("own_children").value, field("own_least").value] = [String(options.children), String(options.resign_below)];
  Object.entries(HOUSE_RULES).forEach(([id, [option, value]]) => (field(id).checked = options[option] === value));
}

function whyImpossible() {
  const [children, least] = ["own_children", "own_least"].map((id) => Number(field(id).value));
  if (!field("own_children").validity.valid) return word("children_range");
  return word(least > children ? "lost_at_once" : "least_range", { children, least });
}

/** Shows the parts that the choices call for, and says in words what the game will be. */
async function refresh() {
  const [rules, isOwn] = [chosenRules(), field("rules").value === "own"];
  byId("level_row").hidden = side().value === "both";
  byId("own").hidden = field("own").disabled = !isOwn;
  field("own_least").max = field("own_children").value;
  /** @type {View | undefined} */
  const view = await ask("game", { rules, position: null, moves: [] }).catch((error) => (isRefusal(error) ? undefined : Promise.reject(error)));
  if (rules !== chosenRules()) return;
  field("start").disabled = !view;
  if (!view) return byId("described").replaceChildren(whyImpossible());
  // One's own game begins as the one that was chosen before it.
  if (!isOwn) fillOwn(view.options);
  const described = describe(view.options, state.setup?.usual[Number(view.options.tigers)]);
  byId("described").replaceChildren(sentences(described, oddsWarning(chosenOpponent(), view.rules_name)));
}

/** It begins as the player's own last game, whatever a lesson or a puzzle has put on the board. */
export async function openNewGame() {
  const { setup } = state;
  if (!setup) return;
  const game = isExercise(state.game) ? (lastGame() ?? { ...state.game, rules: setup.rules[0], side: "children" }) : state.game;
  /** @type {View} */
  const { rules_name: now, options } = await ask("game", { rules: game.rules, position: null, moves: [] });
  side().value = game.side;
  fillMenu("player", opponents(), state.game.player, playerName);
  const isFair = now === fairRules(chosenOpponent()) && !setup.rules.includes(now);
  const games = [...setup.rules, ...(setup.fair.length > 0 ? ["fair"] : []), ...(isFair ? [] : [now]), "own"];
  const name = (/** @type {string} */ rules) => (word(rules) !== rules ? word(rules) : word(rules === setup.rules[0] ? "given_game" : "this_game"));
  fillMenu("rules", games, isFair ? "fair" : now, name);
  fillOwn(options);
  dialog("new_dialog").showModal();
  await refresh();
}

export function listenToNewGame() {
  byId("new_form").addEventListener("input", ({ target }) => {
    if (target === byId("never")) field("not_home").checked = false;
    if (target === byId("not_home")) field("never").checked = false;
    const usual = state.setup?.usual[field("own_tigers").value];
    if (target === byId("own_tigers") && usual) fillOwn(usual);
    attempt(refresh);
  });
  byId("new_form").addEventListener("submit", (event) => {
    event.preventDefault();
    dialog("new_dialog").close();
    attempt(() => begin({ rules: chosenRules(), position: null, ...chosenOpponent() }));
  });
}

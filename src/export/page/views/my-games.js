// The dialog that lists the player's games.

import { review } from "../advice.js";
import { ask } from "../backend.js";
import { describe, playerName } from "../describe.js";
import { attempt } from "../faults.js";
import { keptGames, putBack, remove } from "../games.js";
import { sentences, word } from "../language.js";
import { fragmentOf } from "../link.js";
import { begin, resume } from "../play.js";
import { copyLink } from "../sharing.js";
import { state, update } from "../state.js";
import { storageFault } from "../storage.js";
import { byId, dialog, element, setText } from "./elements.js";

/** @import { View } from "../backend.js" */
/** @import { KeptGame } from "../games.js" */

/** @type {Map<string, View | undefined>} The start under each rule set in the list. */
const starts = new Map();
/** @type {Map<string, KeptGame>} Those that were deleted since the list was opened, and can still be put back. */
const deleted = new Map();

/** @param {KeptGame} game */
function result({ outcome, side }) {
  if (!outcome) return "unfinished";
  if (outcome !== "tigers" && outcome !== "children") return "drawn";
  return side === "both" ? `${outcome}_won` : outcome === side ? "you_won" : "you_lost";
}

/** @param {KeptGame} game */
function details({ rules, side, player, origin, position }) {
  const options = starts.get(rules)?.options;
  return sentences(
    word(`you_were_${side}`),
    side !== "both" && word("against", { player: playerName(player) }),
    options ? describe(options, state.setup?.usual[Number(options.tigers)]) : rules,
    origin ? word(`from_${origin}`) : position && word("from_editor"),
  );
}

/** @param {KeptGame} game */
function mayReview({ rules }) {
  const own = state.setup?.own;
  return !own || own.judges === starts.get(rules)?.rules_name;
}

/** @type {Record<string, (game: KeptGame) => unknown>} */
const ACTIONS = {
  resume_game(game) {
    dialog("games_dialog").close();
    return resume(game);
  },
  async review(game) {
    await ACTIONS.resume_game(game);
    await review(true);
  },
  copy_link: async (game) => setText(byId("games_note"), word(await copyLink(fragmentOf(game)))),
  async delete(game) {
    deleted.set(game.id, game);
    remove(game);
    drawList(game.id);
    // Another move in it would keep it again.
    if (game.id === state.game.id) await begin({ position: null });
  },
  put_back(game) {
    deleted.delete(game.id);
    putBack(game);
    drawList(game.id);
  },
};

/** @param {KeptGame} game */
function row(game) {
  const isDeleted = deleted.has(game.id);
  const date = new Date(game.updated).toLocaleString(document.documentElement.lang === "zh" ? "zh" : undefined, { dateStyle: "medium", timeStyle: "short" });
  const actions = isDeleted ? ["put_back"] : ["resume_game", ...(mayReview(game) ? ["review"] : []), "copy_link", "delete"];
  const buttons = actions.map((action) => {
    const button = element("button", word(action === "resume_game" && game.outcome ? "open_game" : action));
    button.dataset.action = action;
    button.addEventListener("click", () => attempt(() => ACTIONS[action](game)));
    return button;
  });
  const item = element(
    "li",
    element("h3", word(isDeleted ? "deleted" : result(game)), " ", element("small", word("moves_and_date", { count: game.moves.length, date }))),
    Object.assign(element("p", details(game)), { className: "quiet" }),
    Object.assign(element("div", ...buttons), { className: "buttons" }),
  );
  item.dataset.game = game.id;
  return item;
}

/** @param {string} [focused] The game whose row is to have the focus. */
function drawList(focused) {
  const games = [...keptGames().filter(({ id }) => !deleted.has(id)), ...deleted.values()].sort((a, b) => b.updated - a.updated);
  const rows = games.map(row);
  byId("games").replaceChildren(...rows);
  setText(byId("games_note"), word(storageFault() || (games.length > 0 ? "" : "no_games")));
  rows.find(({ dataset }) => dataset.game === focused)?.querySelector("button")?.focus();
  update();
}

async function refresh() {
  for (const { rules } of keptGames()) {
    if (!starts.has(rules)) starts.set(rules, await ask("game", { rules, position: null, moves: [] }).catch(() => undefined));
  }
  drawList();
}

export async function openMyGames() {
  deleted.clear();
  await refresh();
  dialog("games_dialog").showModal();
}

/** The browser tells each tab what the others store. */
export function listenToOtherTabs() {
  addEventListener("storage", () => dialog("games_dialog").open && attempt(refresh));
}

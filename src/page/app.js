// The page's state, and what each control does. The address always holds the whole game.

import { Board, indexOf } from "./board.js";
import { word } from "./words.js";

/**
 * @typedef {object} Game What the server says about the moves so far.
 * @property {number[]} cells
 * @property {string} to_move
 * @property {boolean} placing
 * @property {number} children
 * @property {number} resign_below
 * @property {string[]} moves
 * @property {string[]} movers
 * @property {string[]} legal
 * @property {Record<string, string>} objections
 * @property {string | null} ending
 */

const LEVELS = ["random", "rollouts:sims=300", "heuristic:depth=2", "heuristic", "trained:sims=16", "trained:sims=2000"];
const ADVISER = "trained:sims=2000";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const menu = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/** @type {Game} */
let game;
let selected = "";
let hinted = "";
let seed = 0;
/** A function, so that it follows a change of language. */
let message = () => "";
/** Counts changes of the game, so that a late answer about an earlier one is dropped. */
let revision = 0;

const board = new Board(byId("board"), (point) => attempt(() => choose(point)));
const isYourTurn = () => !game.ending && game.to_move === menu("side").value;
/** @param {string} [move] */
const pointsOf = (move) => move?.match(/[a-e][1-5]/g) ?? [];

/**
 * @param {"game" | "move"} route
 * @param {string[]} moves
 * @param {string} [player]
 */
async function ask(route, moves, player) {
  const body = JSON.stringify({ rules: menu("rules").value, moves, player, seed });
  const response = await fetch(`api/${route}`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  const answer = await response.json();
  if (!response.ok) throw new RangeError(answer.error);
  return answer;
}

/** @param {() => Promise<void>} action */
async function attempt(action) {
  try {
    await action();
  } catch (error) {
    byId("message").textContent = error instanceof RangeError ? error.message : word("no_answer");
  }
}

function draw() {
  document.title = word("title");
  for (const element of document.querySelectorAll("[data-word]")) {
    element.textContent = word(element.getAttribute("data-word") ?? "");
  }
  const origin = game.placing ? "T@" : selected;
  const legal = isYourTurn() ? game.legal.filter((move) => move.slice(0, 2) === origin) : [];
  board.draw(game.cells, {
    legal: legal.map((move) => move.slice(2)),
    selected: [selected],
    last: pointsOf(game.moves.at(-1)),
    hinted: pointsOf(hinted),
  });
  const status = game.ending ?? (!isYourTurn() ? "thinking" : game.placing ? "place" : "your_move");
  byId("status").textContent = word(status, { count: game.children, least: game.resign_below });
  byId("status").dataset.state = status;
  byId("message").textContent = message();
  byId("moves").textContent = game.moves.join(" ");
  byId("undo").toggleAttribute("disabled", !game.movers.includes(menu("side").value));
  byId("hint").toggleAttribute("disabled", !isYourTurn());
}

function updateAddress() {
  const settings = Object.fromEntries(["rules", "side", "player"].map((id) => [id, menu(id).value]));
  const state = { ...settings, lang: document.documentElement.lang, seed: String(seed), moves: game.moves.join(" ") };
  history.replaceState(null, "", `#${new URLSearchParams(state)}`);
}

/**
 * Makes these the game's moves, and lets the opponent reply.
 * @param {string[]} moves
 * @param {() => string} [note]
 */
async function goTo(moves, note = () => "") {
  const mine = ++revision;
  byId("status").dataset.state = "thinking";
  const answer = await ask("game", moves);
  if (mine !== revision) return;
  [game, selected, hinted, message] = [answer, "", "", note];
  draw();
  updateAddress();
  if (game.ending || isYourTurn()) return;
  const { move } = await ask("move", moves, menu("player").value);
  if (mine === revision) await goTo([...moves, move], () => `${note()} ${word("replied", { move })}`);
}

/** @param {string} point */
async function choose(point) {
  if (!isYourTurn()) return;
  const move = (game.placing ? "T@" : selected) + point;
  if (game.legal.includes(move)) return goTo([...game.moves, move]);
  const isYours = !game.placing && Math.sign(game.cells[indexOf(point)]) === (game.to_move === "tigers" ? -1 : 1);
  const objection = game.objections[move] ?? (selected ? "too_far" : "not_your_piece");
  message = () => (isYours && objection !== "home_full" ? "" : word(objection));
  if (isYours) selected = point === selected ? "" : point;
  draw();
}

async function hint() {
  const mine = revision;
  const { move, value } = await ask("move", game.moves, ADVISER);
  if (mine !== revision) return;
  const side = () => word(value > 0 ? "children" : "tigers");
  const outlook = () => (Math.abs(value) < 0.1 ? word("level") : word("good_for", { side: side() }));
  message = () => word("advice", { move, value: `${value > 0 ? "+" : ""}${value.toFixed(2)}`, outlook: outlook() });
  hinted = move;
  draw();
}

async function copyLink() {
  // Browsers offer the clipboard only on loopback or HTTPS, and may refuse it there too.
  const note = await navigator.clipboard?.writeText(location.href).then(() => "copied", () => undefined);
  message = () => word(note ?? "copy_by_hand");
  draw();
}

async function switchLanguage() {
  document.documentElement.lang = document.documentElement.lang === "zh" ? "en" : "zh";
  draw();
  updateAddress();
}

/** @param {() => string} [note] */
function newGame(note) {
  seed = Math.floor(Math.random() * 1e9);
  return goTo([], note);
}

/**
 * Fills the menus, and opens the game that the address holds.
 * @param {URLSearchParams} link
 * @param {() => string} [note]
 */
async function open(link, note) {
  document.documentElement.lang = (link.get("lang") ?? navigator.language).startsWith("zh") ? "zh" : "en";
  /** @type {Record<string, string[]>} */
  const choices = { rules: (await (await fetch("api/setup")).json()).rules, side: ["children", "tigers"], player: LEVELS };
  for (const [id, offered] of Object.entries(choices)) {
    const linked = id === "side" && link.get(id) !== "tigers" ? null : link.get(id);
    const chosen = linked ?? offered[id === "player" ? 2 : 0];
    menu(id).replaceChildren(...[...new Set([...offered, chosen])].map((value) => new Option(value, value)));
    for (const option of menu(id).options) option.dataset.word = option.value;
    menu(id).value = chosen;
  }
  seed = Number(link.get("seed"));
  const moves = link.get("moves")?.split(" ").filter(Boolean);
  await (moves ? goTo(moves) : newGame(note));
}

async function restore() {
  try {
    await open(new URLSearchParams(location.hash.slice(1)));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    await open(new URLSearchParams({ lang: document.documentElement.lang }), () => word("bad_link"));
  }
}

const undo = () => goTo(game.moves.slice(0, game.movers.lastIndexOf(menu("side").value)));
const resume = () => goTo(game.moves);
for (const [id, action] of Object.entries({ undo, hint, new: newGame, link: copyLink, language: switchLanguage })) {
  byId(id).addEventListener("click", () => attempt(action));
}
for (const [id, action] of Object.entries({ rules: newGame, side: newGame, player: resume })) {
  byId(id).addEventListener("change", () => attempt(action));
}
addEventListener("keydown", (event) => event.key === "Escape" && selected && attempt(() => choose(selected)));
addEventListener("hashchange", () => attempt(restore));
attempt(restore);

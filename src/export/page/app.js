// The page's state, and what each control does.

import { Fault, ask, isRefusal } from "./backend.js";
import { Board, indexOf, pointsOf } from "./board.js";
import { Editor } from "./editor.js";
import { LESSON, lessonNote } from "./lesson.js";
import { newSeed, playableMoves, readLink, writeLink } from "./link.js";
import { drawGraph, drawMoves, drawTurningPoints } from "./review.js";
import { drawRules } from "./rules.js";
import { chooseLanguage, moveInWords, signed, toggleLanguage, word } from "./words.js";

/** @import { Choice, JudgedMove, State } from "./backend.js" */
/** @import { Link } from "./link.js" */

const LEVELS = [1, 2, 3, 4, 5, 6, 7, 8].map((level) => `trained:level=${level}`);
const ADVISER = "trained:sims=2000";
const CANDIDATES_SHOWN = 3;
/** Each house rule's control, with what it adds to the rules' name. */
const HOUSE_RULES = { must_capture: ",must_capture=true", not_home: ",retreat=not-home", never: ",retreat=never" };

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const menu = (id) => /** @type {HTMLSelectElement} */ (byId(id));
/** @param {string} id */
const checkbox = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {{rules: string[], fair: string[]}} */
let offered;
/** @type {Link} The whole game, of which the board may show only the first moves. */
let game;
/** @type {State | undefined} What the board shows. */
let shown;
/** @type {JudgedMove[]} */
let review = [];
/** @type {Editor | undefined} */
let editor;
/** @type {string[]} Moves that are drawn as arrows. */
let suggested = [];
let selected = "";
/** A move that waits for its button: one that would draw, or one from home to home. */
let pending = "";
/** A function, so that it follows a change of language. */
let message = () => "";
/** @type {(() => Promise<void>) | undefined} What to do again after a fault. */
let retry;
/** Counts changes of the board, so that a late answer about an earlier one is dropped. */
let revision = 0;
/** The board is about to change, so a tap on it would be about the wrong position. */
let isWaiting = false;

const board = new Board(byId("board"), (point) => attempt(() => tap(point)));
const ply = () => shown?.moves.length ?? 0;
const isLesson = () => game.rules === LESSON.rules && game.moves.join() === LESSON.moves.join();
const isYourTurn = () => !isWaiting && shown?.ending === null && shown.to_move === game.side;
/** @param {number} [plies] */
const query = (plies) => ({ rules: game.rules, position: game.position, moves: game.moves.slice(0, plies), seed: game.seed });

/** @param {() => Promise<void> | void} action */
async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const key = error.message;
    [message, isWaiting] = [() => word(key), false];
    if (!isRefusal(error)) retry = shown ? () => show(game.moves.length) : restore;
    draw();
  }
}

function status() {
  if (!shown || retry) return retry ? "stalled" : "loading";
  if (editor) return "editing";
  if (isWaiting) return "thinking";
  if (shown.ending) return shown.ending;
  if (ply() < game.moves.length) return isYourTurn() && !isLesson() ? "looking_back_yours" : "looking_back";
  return !isYourTurn() ? "stalled" : shown.placing ? "place" : "your_move";
}

function draw() {
  document.title = word("title");
  for (const element of document.querySelectorAll("[data-word]")) {
    element.textContent = word(element.getAttribute("data-word") ?? "");
  }
  for (const element of document.querySelectorAll("[data-label]")) element.ariaLabel = word(element.getAttribute("data-label") ?? "");
  byId("status").textContent = word(status(), { count: shown?.children ?? 0, least: shown?.resign_below ?? 0, ply: ply() });
  byId("status").dataset.state = status();
  byId("status").dataset.outcome = editor ? "" : (shown?.outcome ?? "");
  byId("message").textContent = message();
  byId("retry").hidden = !retry;
  byId("confirm").hidden = !pending;
  byId("confirm").textContent = pending && word("play_it", { move: moveInWords(pending) });
  byId("editor").hidden = !editor;
  byId("controls").hidden = Boolean(editor);
  if (!shown) return;
  if (editor) board.draw(editor.cells, {});
  else drawPosition(shown);
  drawRules(byId("instructions"), shown);
  drawMoves(byId("moves"), game.moves, ply(), review);
  drawGraph(byId("graph"), review, ply());
  drawTurningPoints(byId("turning_points"), review);
  const [isFirst, isLast] = [ply() === 0, ply() === game.moves.length];
  const disabled = { first: isFirst, previous: isFirst, next: isLast, last: isLast, undo: !shown.movers.some((side) => side === game.side) };
  const more = { hint: shown.ending !== null, candidates: shown.ending !== null, review: game.moves.length === 0 };
  Object.entries({ ...disabled, ...more }).forEach(([id, isOff]) => byId(id).toggleAttribute("disabled", isOff));
}

/** @param {State} state */
function drawPosition(state) {
  /** @param {string[]} moves */
  const targets = (moves) => moves.filter((move) => isYourTurn() && move.startsWith(state.placing ? "T@" : selected || "-")).map((move) => move.slice(2));
  const marks = {
    legal: targets(state.legal),
    repeating: targets(state.repeating),
    selected: [selected],
    last: pointsOf(state.moves.at(-1)),
    eaten: state.eaten ? [state.eaten] : [],
    hinted: pointsOf(suggested[0]),
  };
  board.draw(state.cells, marks, suggested);
  const solved = Object.entries(state.ending ? {} : (state.solved_moves ?? {}));
  const lines = ["children", "draw", "tigers"].map((result) => {
    const moves = solved.filter(([, found]) => found === result).map(([move]) => move);
    return moves.length > 0 ? `${word(`solved_${result}`)} ${moves.sort().join(" ")}` : "";
  });
  byId("solved").textContent = lines.filter(Boolean).join("\n");
}

/** Makes the menus say what the game is. */
function fillMenus() {
  let base = game.rules;
  for (const [id, option] of Object.entries(HOUSE_RULES)) {
    checkbox(id).checked = !offered.fair.includes(game.rules) && game.rules.includes(option);
    if (checkbox(id).checked) base = base.replace(option, "");
  }
  const choices = { rules: [...offered.rules, ...offered.fair, base], side: ["children", "tigers"], player: [...LEVELS, game.player] };
  const chosen = { rules: base, side: game.side, player: game.player };
  for (const id of /** @type {const} */ (["rules", "side", "player"])) {
    menu(id).replaceChildren(...[...new Set(choices[id])].map((value) => new Option(value, value)));
    for (const option of menu(id).options) {
      option.dataset.word = offered.fair.includes(option.value) ? `fair_${offered.fair.indexOf(option.value)}` : option.value;
    }
    menu(id).value = chosen[id];
  }
}

/**
 * What has just happened, in words.
 * @param {State} state
 */
function news({ moves, movers, eaten, repeating, to_move }) {
  if (isLesson()) return word(lessonNote(moves.length));
  const [move, side] = [moves.at(-1), movers.at(-1)];
  if (!move || !side) return "";
  const told = move.startsWith("T@") ? word("placed") : word(eaten ? "ate" : `moved_${side}`, { move: moveInWords(move), point: eaten ?? "" });
  return repeating.length > 0 && to_move === game.side ? `${told} ${word("may_repeat")}` : told;
}

/**
 * Shows the game after this many moves. At its end, the opponent replies.
 * @param {number} plies
 * @param {() => string} [note]
 */
async function show(plies, note = () => "") {
  const mine = ++revision;
  [isWaiting, retry, selected, pending, suggested] = [true, undefined, "", "", []];
  byId("status").dataset.state = "thinking";
  /** @type {State} */
  const state = await ask("game", query(Math.max(plies, 0)));
  if (mine !== revision) return;
  shown = state;
  isWaiting = ply() === game.moves.length && !state.ending && state.to_move !== game.side;
  message = () => `${note()} ${news(state)}`.trim();
  draw();
  if (!isWaiting) return;
  /** @type {Choice} */
  const { move } = await ask("move", { ...query(), player: game.player });
  if (mine === revision) await play(move, note);
}

/**
 * Plays a move on the board. If that leaves the game's own line, Back brings that line back.
 * @param {string} move
 * @param {() => string} [note]
 */
function play(move, note) {
  const branches = ply() < game.moves.length;
  game = { ...game, moves: [...game.moves.slice(0, ply()), move] };
  review = review.slice(0, ply());
  writeLink(game, branches);
  return show(game.moves.length, branches ? () => word("branched") : note);
}

/**
 * Leaves this game for another.
 * @param {Partial<Link>} changes
 * @param {number} [plies]
 */
async function begin(changes, plies) {
  const [next, hadMoves] = [{ ...game, seed: newSeed(), moves: [], ...changes }, shown?.movers.some((side) => side === game.side)];
  try {
    await ask("game", next);
    [game, review, editor] = [next, [], undefined];
  } finally {
    fillMenus();
  }
  writeLink(game, true);
  await show(plies ?? game.moves.length, () => (hadMoves && !isLesson() ? word("back_restores") : ""));
}

/** @param {string} point */
async function tap(point) {
  if (editor) {
    editor.cycle(indexOf(point));
    return draw();
  }
  if (!shown || !isYourTurn()) return;
  const move = (shown.placing ? "T@" : selected) + point;
  const isYours = !shown.placing && Math.sign(shown.cells[indexOf(point)]) === (shown.to_move === "tigers" ? -1 : 1);
  const [isLegal, repeats] = [shown.legal.includes(move), shown.repeating.includes(move)];
  if (isLegal && !isYours && !repeats) return play(move);
  // A tap on one's own home chooses it. Stepping there from the next home takes a button.
  const key = repeats ? "would_repeat" : isYours ? "" : (shown.objections[move] ?? (selected ? "too_far" : "not_your_piece"));
  [pending, message] = [isLegal ? move : "", () => word(key)];
  if (isYours) selected = point === selected ? "" : point;
  draw();
}

/** @param {number} count How many of the best moves to show. */
async function advise(count) {
  const mine = revision;
  /** @type {Choice} */
  const { move, value, candidates } = await ask("move", { ...query(ply()), player: ADVISER });
  if (mine !== revision) return;
  const best = candidates.filter((each) => each.value !== null).slice(0, count);
  const rating = value ?? 0;
  const outlook = () => (Math.abs(rating) < 0.1 ? word("level") : word("good_for", { side: word(rating > 0 ? "children" : "tigers") }));
  const listed = () => best.map((each) => `${moveInWords(each.move)} (${signed(each.value ?? 0)})`).join(", ");
  message = () => word(count === 1 ? "advice" : "best_moves", { move: moveInWords(move), moves: listed(), value: signed(rating), outlook: outlook() });
  suggested = best.map((each) => each.move);
  draw();
}

async function judge() {
  const judged = game;
  message = () => word("reviewing");
  draw();
  /** @type {JudgedMove[]} */
  const moves = await ask("review", { ...query(), player: "trained" });
  if (judged.seed !== game.seed || !game.moves.join().startsWith(judged.moves.join())) return;
  [review, message] = [moves, () => word("reviewed")];
  draw();
}

/** @param {DOMStringMap} data Of a move in the list, or of a turning point's button. */
async function jump({ ply: plies, better }) {
  if (plies === undefined) return;
  await show(Number(plies));
  if (!better || !shown) return;
  // Whoever made the mistake, it is now yours to put right.
  [game, suggested, message] = [{ ...game, side: shown.to_move }, [better], () => word("try_this", { move: moveInWords(better) })];
  fillMenus();
  draw();
}

async function copyLink() {
  // Browsers offer the clipboard only on loopback or HTTPS, and may refuse it there too.
  const note = await navigator.clipboard?.writeText(location.href).then(() => "copied", () => undefined);
  message = () => word(note ?? "copy_by_hand");
  draw();
}

/** @param {State} [from] The position to edit; none to stop. */
function edit(from) {
  [editor, pending, message] = [from && new Editor(from), "", () => ""];
  menu("to_move").value = from?.to_move ?? "children";
  draw();
}

async function finishEditing() {
  if (!editor) return;
  editor.toMove = menu("to_move").value;
  try {
    await begin({ position: editor.position() });
  } catch (error) {
    if (!isRefusal(error)) throw error;
    message = () => word("bad_position", { tigers: Number(shown?.options.tigers), children: Number(shown?.options.children) });
    draw();
  }
}

function changeRules() {
  if (checkbox("never").checked) checkbox("not_home").checked = false;
  const house = Object.entries(HOUSE_RULES).filter(([id]) => checkbox(id).checked);
  return begin({ rules: menu("rules").value + house.map(([, option]) => option).join(""), position: null });
}

/** Opens as much of the game in the address as can be played. */
async function restore() {
  chooseLanguage();
  [retry, editor, review] = [undefined, undefined, []];
  draw();
  offered ??= await ask("setup");
  const usual = { rules: offered.rules[0], position: null, side: "children", player: LEVELS[2], seed: newSeed(), moves: [] };
  const link = readLink(usual);
  const playable = await playableMoves(link);
  game = playable < 0 ? usual : { ...link, moves: link.moves.slice(0, playable) };
  fillMenus();
  writeLink(game, false);
  const key = playable < 0 ? "bad_link" : playable < link.moves.length ? "cut_link" : "";
  await show(game.moves.length, () => word(key, { ply: playable }));
}

/** @type {Record<string, () => Promise<void> | void>} */
const ON_CLICK = {
  first: () => show(0),
  previous: () => show(ply() - 1),
  next: () => show(ply() + 1),
  last: () => show(game.moves.length),
  undo: () => show(shown?.movers.findLastIndex((side) => side === game.side) ?? 0),
  hint: () => advise(1),
  candidates: () => advise(CANDIDATES_SHOWN),
  review: judge,
  confirm: () => play(pending),
  new: () => begin({ position: null }),
  link: copyLink,
  lesson: () => begin({ rules: LESSON.rules, position: null, side: "children", moves: LESSON.moves }, 0),
  set_up: () => edit(shown),
  clear: () => {
    editor?.cells.fill(0);
    draw();
  },
  cancel: () => edit(undefined),
  done: finishEditing,
};
/** @type {typeof ON_CLICK} */
const ON_CHANGE = {
  rules: changeRules,
  must_capture: changeRules,
  never: changeRules,
  not_home: () => {
    checkbox("never").checked = false;
    return changeRules();
  },
  side: () => begin({ side: menu("side").value }),
  player: () => {
    game = { ...game, player: menu("player").value };
    writeLink(game, false);
    return show(ply());
  },
};
for (const [event, actions] of Object.entries({ click: ON_CLICK, change: ON_CHANGE })) {
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener(event, () => shown && attempt(action));
}
for (const id of ["moves", "turning_points"]) {
  byId(id).addEventListener("click", ({ target }) => target instanceof HTMLElement && attempt(() => jump(target.dataset)));
}
byId("retry").addEventListener("click", () => retry && attempt(retry));
byId("language").addEventListener("click", () => {
  toggleLanguage();
  if (shown) writeLink(game, false);
  draw();
});
addEventListener("keydown", (event) => event.key === "Escape" && selected && attempt(() => tap(selected)));
addEventListener("hashchange", () => attempt(restore));
attempt(restore);

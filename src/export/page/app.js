// Joins the page's parts: what is drawn, and what each control does.

import { advise, review, revisit } from "./advice.js";
import { warmUp } from "./backend.js";
import { Board } from "./board/board.js";
import { currentMistake, reveal, setMistake } from "./drill.js";
import { finishEditing, redraft, startEditing } from "./editor.js";
import { attempt } from "./faults.js";
import { drop, lift, tap } from "./input.js";
import { offerInstalling } from "./install.js";
import { toggleLanguage, word } from "./language.js";
import { LESSON } from "./lesson.js";
import { isOnTheDisk, keptGame, linkToSend, openLink, writeLink, writePuzzleLink } from "./link.js";
import { begin, show, undo } from "./play.js";
import { nextPuzzle, openPuzzle, playSolution } from "./puzzles.js";
import { restore } from "./restore.js";
import { drawWith, state, update } from "./state.js";
import { chooseTheme, toggleTheme } from "./theme.js";
import { byId, dialog, field, setText } from "./views/elements.js";
import { listenToNewGame, openNewGame } from "./views/new-game.js";
import { drawPanel } from "./views/panel.js";
import { drawReview } from "./views/review.js";
import { drawRules } from "./views/rules.js";
import { drawTray, picture } from "./views/table.js";

const CANDIDATES_SHOWN = 3;

warmUp();
const board = new Board(byId("board"), { tap, lift, drop });

function drawWords() {
  document.title = word("title");
  for (const each of document.querySelectorAll("[data-word]")) setText(each, word(each.getAttribute("data-word") ?? ""));
  for (const each of document.querySelectorAll("[data-label]")) each.setAttribute("aria-label", word(each.getAttribute("data-label") ?? ""));
}

drawWith(() => {
  if (byId("language").textContent !== word("other_language")) drawWords();
  board.render(picture());
  drawTray(byId("tray"));
  drawReview();
  drawPanel();
});

async function copyLink() {
  const link = linkToSend();
  // Browsers offer the clipboard only to pages that they trust, and may refuse it there too.
  const note = await navigator.clipboard?.writeText(link).then(() => (isOnTheDisk() ? "copied_code" : "copied"), () => undefined);
  if (note) update({ message: () => word(note) });
  else prompt(word("copy_by_hand"), link);
}

function pasteLink() {
  const text = prompt(word("paste_here"));
  if (text && !openLink(text)) update({ message: () => word("no_game_there") });
}

/** @type {Record<string, () => unknown>} What each button does, once there is a game. */
const BUTTONS = {
  previous: () => show(state.ply - 1),
  next: () => show(state.ply + 1),
  undo,
  hint: () => advise(1),
  candidates: () => advise(CANDIDATES_SHOWN),
  review,
  review_so_far: review,
  learn: () => setMistake(0),
  better: () => reveal(currentMistake()?.best, "better"),
  next_mistake: () => setMistake((state.drill?.index ?? 0) + 1),
  rematch: () => begin({}),
  new: openNewGame,
  more: () => dialog("more_dialog").showModal(),
  link: copyLink,
  paste: pasteLink,
  resume: () => openLink(`#${keptGame()}`),
  turn: () => update({ isTurned: !state.isTurned }),
  theme: toggleTheme,
  how_to_play() {
    if (state.view) drawRules(byId("instructions"), state.view, picture().isTurned);
    dialog("rules_dialog").showModal();
  },
  lesson: () => begin({ rules: LESSON.rules, position: null, side: "children", moves: LESSON.moves }, 0),
  puzzles: () => openPuzzle(nextPuzzle()),
  next_puzzle: () => openPuzzle(nextPuzzle()),
  solution: () => playSolution("puzzle_shown"),
  play_on: () => begin({ moves: state.game.moves }),
  set_up() {
    field("to_move").value = state.view?.to_move ?? "children";
    startEditing();
  },
  clear: () => redraft(state.draft?.map(() => 0)),
  from_board: () => redraft(state.view?.cells),
  cancel() {
    update({ draft: undefined });
    return show(state.ply);
  },
  done: () => finishEditing(field("to_move").value === "tigers" ? "tigers" : "children"),
};

/** @type {Record<string, (() => number) | undefined>} The ply that each key goes to. */
const KEYS = { ArrowLeft: () => state.ply - 1, ArrowRight: () => state.ply + 1, Home: () => 0, End: () => Infinity };

/** @param {HTMLElement} button */
function press({ id, dataset }) {
  if (dataset.ply) return show(Number(dataset.ply));
  if (dataset.judged) return revisit(state.review[Number(dataset.judged)]);
  if (dataset.puzzle) return openPuzzle(Number(dataset.puzzle));
  return BUTTONS[id]?.();
}

addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  if ("closes" in target.dataset) target.closest("dialog")?.close();
  if (state.view) attempt(() => press(target));
});
addEventListener("keydown", (event) => {
  const isTaken = event.defaultPrevented || event.altKey || event.metaKey || event.ctrlKey || document.querySelector("dialog[open]");
  if (isTaken || !state.view || state.draft) return;
  if (event.key === "Escape") update({ selected: "" });
  const ply = KEYS[event.key];
  if (!ply || state.puzzle) return;
  event.preventDefault();
  attempt(() => show(ply()));
});
byId("graph_ply").addEventListener("input", () => attempt(() => show(Number(field("graph_ply").value))));
byId("retry").addEventListener("click", () => state.retry && attempt(state.retry, state.retry));
byId("language").addEventListener("click", () => {
  toggleLanguage();
  if (state.puzzle) writePuzzleLink(state.puzzle.index, false);
  else if (state.view) writeLink(state.game, false);
  update();
});
addEventListener("hashchange", () => attempt(restore, restore));
listenToNewGame();
chooseTheme();
attempt(restore, restore);
offerInstalling();

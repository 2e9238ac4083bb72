// Joins the page's parts: what is drawn, and what each control does.

import { advise, review, revisit } from "./advice.js";
import { warmUp } from "./backend.js";
import { Board } from "./board/board.js";
import { currentMistake, reveal, setMistake } from "./drill.js";
import { finishEditing, redraft, setDraftToMove, startEditing } from "./editor.js";
import { attempt } from "./faults.js";
import { lastGame } from "./games.js";
import { drop, lift, tap } from "./input.js";
import { offerInstalling } from "./install.js";
import { chooseLanguage, toggleLanguage, word } from "./language.js";
import { LESSON } from "./lesson.js";
import { suggestion } from "./levels.js";
import { notePlace } from "./place.js";
import { begin, changePlayer, resume, show, undo } from "./play.js";
import { nextPuzzle, openPuzzle, playOn, playSolution } from "./puzzles.js";
import { restore } from "./restore.js";
import { copyLink, pasteLink } from "./sharing.js";
import { drawWith, state, update } from "./state.js";
import { chooseTheme, toggleTheme } from "./theme.js";
import { byId, dialog, field, setText } from "./views/elements.js";
import { listenToOtherTabs, openMyGames } from "./views/my-games.js";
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
  notePlace();
});

/** @type {Record<string, () => unknown>} What each button does, once there is a game. */
const BUTTONS = {
  previous: () => show(state.ply - 1),
  next: () => show(state.ply + 1),
  undo,
  hint: () => advise(1),
  candidates: () => advise(CANDIDATES_SHOWN),
  review: () => review(true),
  review_so_far: () => review(true),
  learn: () => setMistake(0, []),
  better: () => reveal(currentMistake()?.best, "better"),
  next_mistake: () => setMistake((state.drill?.index ?? 0) + 1, state.drill?.found ?? []),
  rematch: () => begin({ origin: state.game.origin === "puzzle" ? "puzzle" : "" }),
  suggested() {
    const { rules, player } = suggestion() ?? state.game;
    return begin({ rules, player, position: null });
  },
  my_games: openMyGames,
  new: openNewGame,
  more: () => dialog("more_dialog").showModal(),
  async link() {
    const note = await copyLink(location.hash);
    update({ message: () => word(note) });
  },
  paste: pasteLink,
  resume: () => resume(lastGame() ?? state.game),
  turn: () => update({ isTurned: !state.isTurned }),
  theme: toggleTheme,
  how_to_play() {
    if (state.view) drawRules(byId("instructions"), state.view, picture().isTurned);
    dialog("rules_dialog").showModal();
  },
  lesson: () => begin({ origin: "lesson", rules: LESSON.rules, position: null, side: "children", moves: LESSON.moves }, 0),
  puzzles: () => openPuzzle(nextPuzzle()),
  next_puzzle: () => openPuzzle(nextPuzzle()),
  solution: () => playSolution("puzzle_shown"),
  play_on: playOn,
  set_up: startEditing,
  clear: () => redraft(state.draft?.map(() => 0)),
  from_board: () => redraft(state.view?.cells),
  cancel() {
    update({ draft: undefined });
    return show(state.ply);
  },
  done: finishEditing,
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
  update();
});
byId("level").addEventListener("change", () => attempt(() => changePlayer(field("level").value)));
byId("to_move").addEventListener("change", () => setDraftToMove(field("to_move").value));
addEventListener("popstate", () => attempt(restore, restore));
listenToNewGame();
listenToOtherTabs();
chooseLanguage();
chooseTheme();
attempt(restore, restore);
offerInstalling();

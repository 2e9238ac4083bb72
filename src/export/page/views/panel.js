// The panel beside the board: whose move it is, and the controls that are of use now.

import { describe, playerName } from "../describe.js";
import { currentMistake, ownMistakes } from "../drill.js";
import { draftToMove } from "../editor.js";
import { keptGame, lastGame } from "../games.js";
import { canJudge } from "../judgement.js";
import { sentences, word } from "../language.js";
import { isLesson } from "../lesson.js";
import { opponents, suggestion } from "../levels.js";
import { currentPuzzle, solvedPositions } from "../puzzles.js";
import { isHuman, state } from "../state.js";
import { storageFault } from "../storage.js";
import { buttonsOf, byId, field, fillMenu, setText } from "./elements.js";

/** A key of words.js. */
function status() {
  const { view, game, retry, draft, puzzle } = state;
  if (!view || retry) return retry ? "stalled" : "loading";
  if (draft) return "editing";
  if (state.demonstration) return "watch";
  if (currentMistake()) return "drill";
  if (puzzle) return `puzzle_${currentPuzzle()?.goal}`;
  if (view.ending) return view.ending;
  if (view.moves.length < game.moves.length && !(state.isBusy && state.ply === game.moves.length)) {
    return isHuman(view.to_move) && !isLesson(game) ? "looking_back_yours" : "looking_back";
  }
  if (!isHuman(view.to_move)) return state.isBusy ? "thinking" : "stalled";
  return view.placing ? "place" : game.side === "both" ? "their_move" : "your_move";
}

function drawStatus() {
  const { view, game, puzzle, draft } = state;
  const side = puzzle ? game.side : (view?.to_move ?? "");
  const values = { ply: view?.moves.length, side: word(side), number: ((puzzle ?? state.drill)?.index ?? 0) + 1, count: ownMistakes().length };
  const won = status() === view?.ending && view.outcome === game.side && !puzzle && !draft && !isLesson(game);
  setText(byId("status"), sentences(word(status(), values), won && word("well_done")));
  const [before, now] = [byId("status").dataset.state, view && state.isBusy ? "thinking" : status()];
  byId("status").dataset.state = now;
  // A phone may have been scrolled down to the list of moves, or of puzzles.
  if (now !== before && (now === view?.ending || state.demonstration || puzzle || now === "drill")) byId("banner").scrollIntoView({ block: "nearest" });
  byId("banner").dataset.side = draft ? "" : (view?.outcome ?? side);
  setText(byId("message"), state.message());
  setText(byId("storage"), word(storageFault() || ""));
}

function drawSuggestion() {
  const suggested = suggestion();
  byId("suggestion").hidden = !suggested || byId("ended").hidden;
  if (!suggested) return;
  setText(byId("suggestion_why"), word(suggested.key));
  setText(byId("suggested"), word(suggested.key === "go_fair" ? "try_fair" : "try_level", { player: playerName(suggested.player) }));
}

function drawControls() {
  const { view, game, ply, draft, puzzle, retry, review, setup } = state;
  const canPlayOn = Boolean(puzzle?.isAnswered && !view?.ending && setup?.usual[2]);
  const isDrilling = Boolean(currentMistake());
  const shown = {
    ended: view?.ending && !draft && !puzzle && !state.demonstration,
    drill: isDrilling,
    better: !state.drill?.isAnswered,
    learn: ownMistakes().length > 0,
    hint: canJudge(),
    candidates: canJudge(),
    review: canJudge(),
    review_so_far: canJudge(),
    retry,
    editor: draft,
    puzzle: puzzle && !draft,
    solution: !puzzle?.isAnswered,
    play_on: canPlayOn,
    controls: !draft && !puzzle && !isDrilling,
    judged: review.length > 0 && !draft && !isDrilling,
    elsewhere: !draft,
    puzzles: !puzzle,
    resume: !draft && game.origin && !keptGame(game.id) && ![undefined, game.id].includes(lastGame()?.id),
    level_now: view && game.side !== "both" && !draft && !puzzle && !isDrilling && !isLesson(game),
    moves: !draft && !puzzle,
    puzzle_list: puzzle && !draft,
    lesson: setup?.usual[2],
  };
  Object.entries(shown).forEach(([id, isShown]) => (byId(id).hidden = !isShown));
  const isOpen = view?.ending === null && !draft && !puzzle && !state.demonstration;
  const enabled = {
    previous: ply > 0,
    next: ply < game.moves.length,
    undo: view?.movers.some(isHuman) && !state.demonstration && !isLesson(game),
    hint: isOpen,
    candidates: isOpen,
    review_so_far: game.moves.length > 0 && !draft && !puzzle,
  };
  Object.entries(enabled).forEach(([id, isEnabled]) => byId(id).toggleAttribute("disabled", !isEnabled));
  fillMenu("level", opponents(), game.player, playerName);
  if (draft) field("to_move").value = draftToMove();
  byId("next_puzzle").classList.toggle("main", Boolean(puzzle?.isAnswered));
  byId("next_mistake").classList.toggle("main", Boolean(state.drill?.isAnswered));
  byId("controls").parentElement?.setAttribute("data-mode", isLesson(game) ? "lesson" : review.length > 0 ? "review" : "play");
}

function drawAbout() {
  const { view, setup, puzzle } = state;
  if (!view || !setup) return;
  const solved = solvedPositions();
  const stars = "★".repeat(currentPuzzle()?.difficulty ?? 0).padEnd(5, "☆");
  const progress = { stars, solved: setup.puzzles.filter(({ position }) => solved.has(position)).length, count: setup.puzzles.length };
  const noJudge = !puzzle && !canJudge() && word(setup.own?.judges ? "no_judge_here" : "no_judge");
  setText(byId("about"), sentences(puzzle && word("puzzle_progress", progress), describe(view.options, setup.usual[Number(view.options.tigers)]), noJudge));
  const results = Object.entries(view.ending || puzzle || state.draft ? {} : (view.solved_moves ?? {}));
  const lines = ["children", "draw", "tigers"].map((result) => {
    const moves = results.filter(([, found]) => found === result).map(([move]) => move);
    return moves.length > 0 ? `${word(`after_${result}`)} ${moves.sort().join(" ")}` : "";
  });
  setText(byId("solved"), lines.filter(Boolean).join("\n"));
}

function drawMoves() {
  const [list, { game, ply, review }] = [byId("moves"), state];
  const buttons = buttonsOf(list, game.moves.length);
  buttons.forEach((button, index) => {
    const [move, judged] = [game.moves[index], review[index]];
    setText(button, `${index + 1}. ${move}${judged?.turning_point ? " ??" : judged?.inaccuracy ? " ?" : ""}`);
    Object.assign(button.dataset, { ply: index + 1, move });
    button.className = judged?.turning_point ? "turning" : "";
    button.setAttribute("aria-current", String(index + 1 === ply));
    button.tabIndex = index + 1 === Math.max(ply, 1) ? 0 : -1;
  });
  // Only the list scrolls, and only if the current move is out of sight.
  requestAnimationFrame(() => {
    const top = buttons[ply - 1]?.offsetTop ?? 0;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + 32 - list.clientHeight));
  });
}

function drawPuzzleList() {
  const [puzzles, solved] = [state.puzzle ? (state.setup?.puzzles ?? []) : [], solvedPositions()];
  buttonsOf(byId("puzzle_list"), puzzles.length).forEach((button, index) => {
    const isSolved = solved.has(puzzles[index].position);
    setText(button, `${index + 1}${isSolved ? "✓" : ""}`);
    button.dataset.puzzle = String(index);
    button.className = isSolved ? "solved" : "";
    button.setAttribute("aria-current", String(index === state.puzzle?.index));
  });
}

export function drawPanel() {
  drawStatus();
  drawControls();
  drawSuggestion();
  drawAbout();
  drawMoves();
  drawPuzzleList();
}

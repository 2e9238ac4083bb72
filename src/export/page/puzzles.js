// Puzzles: positions in which only one move keeps the result.

import { demonstrate } from "./demonstration.js";
import { attempt } from "./faults.js";
import { canJudge, judgeMove, whyInWords } from "./judgement.js";
import { moveInWords, sentences, word } from "./language.js";
import { writePuzzleLink } from "./link.js";
import { show } from "./play.js";
import { state, update } from "./state.js";
import { recall, remember } from "./storage.js";

const all = () => state.setup?.puzzles ?? [];

export const currentPuzzle = () => state.puzzle && all()[state.puzzle.index];

/** They are kept by position, so that they stay solved if the list changes. */
export const solvedPositions = () => new Set(recall("puzzles-1")?.split(","));

/** The first that is not solved, from the present one on. */
export function nextPuzzle() {
  const [solved, first] = [solvedPositions(), (state.puzzle?.index ?? -1) + 1];
  const order = all().map((_, step) => (first + step) % all().length);
  return order.find((index) => !solved.has(all()[index].position)) ?? order[0];
}

/**
 * @param {number} index
 * @param {boolean} [isNewEntry] Whether Back is to return to what is on the board now.
 */
export function openPuzzle(index, isNewEntry = true) {
  const { rules, position } = all()[index];
  const game = { ...state.game, rules, position, side: position.endsWith("t") ? "tigers" : "children", moves: [] };
  update({ game, puzzle: { index, isAnswered: false }, review: [], draft: undefined, isTurned: false, isBusy: true });
  writePuzzleLink(index, isNewEntry);
  return show(0, () => word("puzzle_help"));
}

/**
 * @param {string} move
 * @returns {boolean} Whether it is the solution.
 */
export function answerPuzzle(move) {
  const puzzle = currentPuzzle();
  if (!puzzle) return false;
  if (move !== puzzle.solution) {
    attempt(() => refute(move, () => word(`puzzle_wrong_${puzzle.goal}`, { move: moveInWords(move) })));
    return false;
  }
  remember("puzzles-1", [...solvedPositions().add(puzzle.position)].join());
  attempt(() => playSolution("puzzle_right"));
  return true;
}

/**
 * @param {string} move
 * @param {() => string} verdict
 */
async function refute(move, verdict) {
  const { revision } = state;
  update({ selected: "", isBusy: canJudge(), arrows: [{ move, isBad: true }], message: () => sentences(verdict(), word("try_another")) });
  const judged = canJudge() && (await judgeMove(move));
  if (judged && revision === state.revision) await demonstrate(judged, () => sentences(verdict(), whyInWords(judged), word("try_another")));
}

/** @param {string} key What to say first. */
export async function playSolution(key) {
  const puzzle = currentPuzzle();
  if (!puzzle || !state.puzzle) return;
  update({ game: { ...state.game, moves: [puzzle.solution] }, puzzle: { ...state.puzzle, isAnswered: true } });
  const moves = puzzle.plies && Math.ceil(puzzle.plies / 2);
  const outcome = () => word(puzzle.goal === "draw" ? "puzzle_held" : moves === 1 ? "puzzle_won" : "puzzle_wins_in", { moves: moves ?? "" });
  await show(1, () => word(key, { move: moveInWords(puzzle.solution), outcome: outcome() }));
}

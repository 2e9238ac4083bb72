// Puzzles: positions in which only one move keeps the result.

import { demonstrate } from "./demonstration.js";
import { attempt } from "./faults.js";
import { keep, newId } from "./games.js";
import { canJudge, judgeMove, withoutTheAnswer } from "./judgement.js";
import { moveInWords, sentences, word } from "./language.js";
import { newSeed, writeAddress } from "./link.js";
import { enter, resume, show } from "./play.js";
import { interrupt, state, update } from "./state.js";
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
 * @param {string} [id] Given if the address has this puzzle already.
 */
export function openPuzzle(index, id) {
  const { rules, position } = all()[index];
  enter({ ...state.game, id: id ?? newId(), origin: "puzzle", rules, position, side: position.endsWith("t") ? "tigers" : "children", moves: [] });
  update({ puzzle: { index, isAnswered: false } });
  writeAddress(state.game, !id, `#puzzle=${index + 1}`);
  return show(0, () => word("puzzle_help"));
}

/** The puzzle's position and its solution become a game of the player's. */
export const playOn = () => resume(keep({ ...state.game, id: newId(), seed: newSeed() }));

/**
 * @param {string} move
 * @returns {boolean} Whether it is the solution.
 */
export function answerPuzzle(move) {
  const puzzle = currentPuzzle();
  if (!puzzle) return false;
  if (move !== puzzle.solution) {
    attempt(() => refute(move, puzzle));
    return false;
  }
  remember("puzzles-1", [...solvedPositions().add(puzzle.position)].join());
  attempt(() => playSolution("puzzle_right"));
  return true;
}

/**
 * @param {string} move
 * @param {import("./backend.js").Puzzle} puzzle
 */
async function refute(move, { goal, solution }) {
  const verdict = () => word(`puzzle_wrong_${goal}`, { move: moveInWords(move) });
  const revision = interrupt({ isBusy: canJudge(), arrows: [{ move, isBad: true }], message: () => sentences(verdict(), word("try_another")) });
  const judged = canJudge() && (await judgeMove(move, solution));
  if (!judged || revision !== state.revision) return;
  const { shown, why } = withoutTheAnswer(judged);
  await demonstrate(shown, () => sentences(verdict(), why(), word("try_another")));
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

// You against the bare policy of the model that `laohu export` wrote to ./model.

import * as ort from "onnxruntime-web/wasm";
import { after, legalMoves, parse, pointName, winner } from "./rules.js";

/** @import { Move, Position, Rules } from "./rules.js" */

const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const side = /** @type {HTMLSelectElement} */ (document.querySelector("select"));

/** @type {{rules: Rules, start: string}} */
const { rules, start } = await (await fetch("model/manifest.json")).json();
ort.env.wasm.numThreads = 1;
const session = await ort.InferenceSession.create("model/model.onnx");

let positions = [parse(start)];
/** @type {number | null} */
let selected = null;

const current = () => positions[positions.length - 1];
const isYourTurn = () => !ending() && current().tigersToMove === (side.value === "tigers");
/** @param {Position} position */
const timesSeen = (position) => positions.filter((seen) => JSON.stringify(seen) === JSON.stringify(position)).length;
/** The moves of the selected piece, or the placements. */
const offered = () => (isYourTurn() ? legalMoves(current(), rules).filter((move) => move.from === selected) : []);

function ending() {
  const won = winner(current(), rules);
  if (won) return `The ${won} win.`;
  if (timesSeen(current()) >= 3) return "A draw by repetition.";
  return positions.length > rules.max_plies ? "A draw by the move limit." : null;
}

/** @param {Position} position */
async function modelMove(position) {
  const { policy, value } = await session.run({
    board: new ort.Tensor("float32", position.board, [1, 25]),
    tigers_to_move: new ort.Tensor("float32", [Number(position.tigersToMove)], [1, 1]),
  });
  // The network has no memory, so when it is ahead it must be kept from repeating itself.
  const isAhead = Number(value.data[0]) * (position.tigersToMove ? -1 : 1) > 0;
  /** @param {Move} move */
  const merit = (move) => Number(policy.data[move.action]) - (isAhead ? 100 * timesSeen(after(position, move, rules)) : 0);
  return legalMoves(position, rules).reduce((best, move) => (merit(move) > merit(best) ? move : best));
}

async function advance() {
  draw();
  while (!ending() && !isYourTurn()) {
    const position = current();
    const move = await modelMove(position);
    if (position !== current()) return;
    positions.push(after(position, move, rules));
    draw();
  }
}

/** @param {number} point */
function choose(point) {
  if (!isYourTurn()) return;
  const move = offered().find(({ to }) => to === point);
  selected = !move && legalMoves(current(), rules).some(({ from }) => from === point) ? point : null;
  if (move) positions.push(after(current(), move, rules));
  advance();
}

const buttons = Array.from({ length: 25 }, (_, point) => {
  const button = document.createElement("button");
  button.dataset.point = button.title = pointName(point);
  button.style.order = String(4 - Math.floor(point / 5));
  button.addEventListener("click", () => choose(point));
  return button;
});

function draw() {
  const targets = offered().map(({ to }) => to);
  current().board.forEach((cell, point) => {
    const classes = { tiger: cell < 0, child: cell > 0, selected: point === selected, legal: targets.includes(point) };
    Object.entries(classes).forEach(([name, applies]) => buttons[point].classList.toggle(name, applies));
    buttons[point].textContent = cell < 0 ? "T" : String(cell || "");
  });
  status.textContent = ending() ?? (isYourTurn() ? "Your move." : "The model is thinking…");
}

document.getElementById("board")?.append(...buttons);
side.addEventListener("change", () => {
  [positions, selected] = [[parse(start)], null];
  advance();
});
advance();

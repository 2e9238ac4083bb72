// Runs the ONNX file that `laohu export` wrote to ./model, on the manifest's example positions.
// The graph knows no rules, so the legal moves come from the manifest. For whole games, export
// with --web.

import * as ort from "onnxruntime-web/wasm";

/** @typedef {{position: string, board: number[], tigers_to_move: number, legal_moves: Record<string, number>}} Example */

/** @type {{examples: Example[]}} */
const { examples } = await (await fetch("model/manifest.json")).json();
ort.env.wasm.numThreads = 1;
const session = await ort.InferenceSession.create("model/model.onnx");

for (const example of examples) {
  const { policy, value } = await session.run({
    board: new ort.Tensor("float32", example.board, [1, 25]),
    tigers_to_move: new ort.Tensor("float32", [example.tigers_to_move], [1, 1]),
  });
  /** @param {string} move */
  const logit = (move) => Number(policy.data[example.legal_moves[move]]);
  const best = Object.keys(example.legal_moves).reduce((a, b) => (logit(b) > logit(a) ? b : a));
  const row = document.querySelector("tbody")?.insertRow();
  for (const text of [example.position, best, Number(value.data[0]).toFixed(3)]) row?.insertCell().append(text);
}

// The agent in a module worker, for a page of one's own. It answers {id, route, query} as
// `laohu serve` answers its routes, with {id, result} or {id, fault}. After {route: "stop"}, each
// "move" that has been asked for is answered at once, with the best move so far.

import { load } from "./laohu.js";

/** @param {string} name */
async function file(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

async function start() {
  const [{ Game, Agent }, model] = await Promise.all([load(), file("model.safetensors")]);
  return { Game, agent: new Agent(await model.arrayBuffer()) };
}

/** @type {ReturnType<typeof start> | undefined} */
let started;
let stopper = new AbortController();

addEventListener("message", async ({ data: { id, route, query } }) => {
  if (route === "stop") {
    stopper.abort();
    stopper = new AbortController();
    return;
  }
  const { signal } = stopper;
  let engine;
  try {
    engine = await (started ??= start());
  } catch (error) {
    started = undefined;
    return postMessage({ id, fault: error instanceof RangeError ? "bad_model" : "no_engine" });
  }
  try {
    if (route === "setup") return postMessage({ id, result: await (await file("setup.json")).json() });
    const game = new engine.Game(query.rules, query.position, query.moves);
    const options = { player: query.player, seed: query.seed, skip: query.skip, better: query.better };
    if (route === "game") return postMessage({ id, result: game.state });
    if (route === "review") return postMessage({ id, result: engine.agent.review(game, options) });
    postMessage({ id, result: route === "hint" ? engine.agent.hint(game, options) : await engine.agent.think(game, options, signal) });
  } catch (error) {
    postMessage({ id, fault: error instanceof RangeError ? "refused" : "no_engine" });
  }
});

// The agent in a module worker, for a page of one's own. It answers {id, route, query} as
// `laohu serve` answers its routes, with {id, result} or {id, fault}.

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

addEventListener("message", async ({ data: { id, route, query } }) => {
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
    const options = { player: query.player, seed: query.seed, skip: query.skip };
    const method = route === "review" ? "review" : route === "hint" ? "hint" : "choose";
    postMessage({ id, result: route === "game" ? game.state : engine.agent[method](game, options) });
  } catch (error) {
    postMessage({ id, fault: error instanceof RangeError ? "refused" : "no_engine" });
  }
});

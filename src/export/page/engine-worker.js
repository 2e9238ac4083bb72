// Answers the page's queries as `laohu serve` would, off the page's own thread.

import { load } from "../web/laohu.js";

/** @import { Agent, Laohu, State } from "../web/laohu.js" */

/** @type {{wasm: string, models: Record<string, string>}} The first message brings them. */
let files;
/** @type {Promise<Laohu> | undefined} */
let loaded;
/** @type {Record<string, Promise<Agent>>} */
const agents = {};

/** @param {string} base64 */
function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  // WebKit cannot read a blob in a worker of a page from the disk, so this makes none.
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

/** @param {ArrayBuffer} halves Every other byte of a model, and then the rest. */
function interleaved(halves) {
  const source = new Uint8Array(halves);
  const middle = Math.ceil(source.length / 2);
  const bytes = new Uint8Array(source.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = source[(index >> 1) + middle * (index & 1)];
  return bytes;
}

/**
 * A user's own model plays every game. The shipped ones each have theirs.
 * @param {Laohu} laohu
 * @param {State["options"]} options
 */
function agentFor({ Agent }, { tigers, home_win, must_capture, retreat }) {
  const name = files.models.own ? "own" : tigers === 3 ? "three-tigers" : must_capture || retreat ? "house-rules" : home_win ? "two-tigers-home" : "two-tigers";
  return (agents[name] ??= inflate(files.models[name]).then((bytes) => new Agent(interleaved(bytes))));
}

/**
 * @param {string} route
 * @param {import("./backend.js").Query} query
 */
async function answer(route, { rules, position, moves, player, seed, skip, better }) {
  const laohu = await (loaded ??= inflate(files.wasm).then(load));
  const game = new laohu.Game(rules, position, moves);
  if (route === "game") return game.state;
  const agent = await agentFor(laohu, game.state.options).catch(() => Promise.reject(new Error("the model is damaged")));
  if (route === "review") return agent.review(game, { player, seed, skip, better });
  return route === "hint" ? agent.hint(game, { player, seed }) : agent.choose(game, { player, seed });
}

/** @param {unknown} error */
function faultOf(error) {
  if (error instanceof RangeError) return "refused";
  // The engine's SIMD instructions do not compile in an older browser, or a whole API is missing.
  return error instanceof ReferenceError || error instanceof WebAssembly.CompileError ? "old_browser" : "no_engine";
}

addEventListener("message", ({ data }) => {
  if (data.files) return void (files = data.files);
  answer(data.route, data.query).then(
    (result) => postMessage({ id: data.id, result }),
    (error) => postMessage({ id: data.id, fault: faultOf(error) }),
  );
});

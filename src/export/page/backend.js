// Asks the engine: the one that came with the page if there is one, and otherwise the server's.

/** @typedef {import("../web/laohu.js").State & {solved?: string, solved_moves?: Record<string, string>}} View */
/** @typedef {import("../web/laohu.js").Choice} Choice */
/** @typedef {import("../web/laohu.js").Advice} Advice */
/** @typedef {import("../web/laohu.js").JudgedMove & {solved?: string[]}} JudgedMove */
/** @typedef {View["options"]} Options */
/** @typedef {{rules: string, position: string | null, moves: string[], player?: string, seed?: number, skip?: number, better?: string}} Query */
/** @typedef {{rules: string, position: string, solution: string, difficulty: number, goal: string, plies: number | null}} Puzzle */

/**
 * @typedef {object} Setup
 * @property {string[]} rules The games on offer, of which the first is where the page begins.
 * @property {string[]} fair A fair game for each level, or none at all.
 * @property {string[]} lost_for_tigers The games on offer that the children win with best play.
 * @property {Record<string, Options>} usual The usual game's options, for each number of tigers on offer.
 * @property {{judges: string | null} | null} own Set if the model is a user's: the rules under which it may judge.
 * @property {Puzzle[]} puzzles
 * @property {boolean} [perfect] Whether the server has the tables for perfect play.
 */

/**
 * What engine.js holds. The engine and the models are deflated, in base64.
 * @typedef {{setup: Setup, worker: string, wasm: string, models: Record<string, string>}} Engine
 */

/** @type {Engine | "server" | undefined} */
const engine = /** @type {any} */ (globalThis).LAOHU_ENGINE;

/** A server that has not answered by then is taken to be gone. */
const PATIENCE_MS = 30_000;

/** Its message is a key of words.js: "refused" if the query was wrong, and otherwise why no answer came. */
export class Fault extends Error {}

/** @param {unknown} error */
export const isRefusal = (error) => error instanceof Fault && error.message === "refused";

/**
 * @param {string} route
 * @param {Query} [query]
 */
async function askServer(route, query) {
  const post = query && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(query) };
  try {
    const response = await fetch(`api/${route}`, { ...post, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.ok) return await response.json();
    throw new Fault([400, 413].includes(response.status) ? "refused" : "no_answer");
  } catch (error) {
    throw error instanceof Fault ? error : new Fault("no_answer");
  }
}

/** @type {Map<string, Worker>} One for each kind of work, so that a long review holds nothing else up. */
const workers = new Map();
/** @type {Map<number, {resolve(result: any): void, reject(fault: Fault): void}>} */
const waiting = new Map();
let asked = 0;

/**
 * A page from the disk may start a worker only from a blob.
 * @param {string} job
 * @param {Engine} engine
 */
function workerFor(job, { worker: source, wasm, models }) {
  let worker = workers.get(job);
  if (worker) return worker;
  worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  worker.addEventListener("message", ({ data: { id, result, fault } }) => {
    if (fault) waiting.get(id)?.reject(new Fault(fault));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  });
  worker.addEventListener("error", () => {
    workers.delete(job);
    waiting.forEach(({ reject }) => reject(new Fault("no_engine")));
    waiting.clear();
  });
  worker.postMessage({ files: job === "game" ? { wasm } : { wasm, models } });
  workers.set(job, worker);
  return worker;
}

/**
 * @param {"setup" | "game" | "move" | "hint" | "review"} route
 * @param {Query} [query]
 * @returns {Promise<any>}
 */
export async function ask(route, query) {
  if (engine === "server") return askServer(route, query);
  if (!engine) throw new Fault("no_engine");
  if (route === "setup") return engine.setup;
  return new Promise((resolve, reject) => {
    waiting.set(++asked, { resolve, reject });
    workerFor(route === "hint" ? "review" : route, engine).postMessage({ id: asked, route, query });
  });
}

/** Has the engine load while the page is first drawn. A fault will show when it is really asked. */
export function warmUp() {
  if (typeof engine !== "object") return;
  const query = { rules: engine.setup.rules[0], position: null, moves: [], player: "random" };
  for (const route of /** @type {const} */ (["game", "move"])) ask(route, query).catch(() => {});
}

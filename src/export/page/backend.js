// Asks the engine: the server's if there is one, and otherwise the one in a worker.

/** @typedef {import("../export/web/laohu.js").State & {solved?: string, solved_moves?: Record<string, string>}} State */
/** @typedef {import("../export/web/laohu.js").Choice} Choice */
/** @typedef {import("../export/web/laohu.js").JudgedMove} JudgedMove */
/** @typedef {{rules: string, position: string | null, moves: string[], player?: string, seed?: number}} Query */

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

/** @type {Worker | undefined} */
let worker;
/** @type {Map<number, {resolve(result: any): void, reject(fault: Fault): void}>} */
const waiting = new Map();
let asked = 0;

function startWorker() {
  const started = new Worker("worker.js", { type: "module" });
  started.addEventListener("message", ({ data: { id, result, fault } }) => {
    if (fault) waiting.get(id)?.reject(new Fault(fault));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  });
  started.addEventListener("error", () => {
    worker = undefined;
    waiting.forEach(({ reject }) => reject(new Fault("no_engine")));
    waiting.clear();
  });
  return started;
}

/**
 * @param {"setup" | "game" | "move" | "review"} route
 * @param {Query} [query]
 * @returns {Promise<any>}
 */
export function ask(route, query) {
  if (document.body.dataset.engine === "server") return askServer(route, query);
  return new Promise((resolve, reject) => {
    waiting.set(++asked, { resolve, reject });
    (worker ??= startWorker()).postMessage({ id: asked, route, query });
  });
}

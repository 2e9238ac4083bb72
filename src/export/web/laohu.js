// Tigers Eat Children for browsers, workers and Node. laohu.d.ts describes what it gives.

/** @import * as Types from "./laohu.js" */

/** In the order that the engine numbers them. */
const ROUTES = ["load", "game", "move", "review", "hint", "think"];

/** @param {ArrayBuffer | ArrayBufferView} data */
function bytesOf(data) {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new TypeError("give a file's bytes, as an ArrayBuffer or a Uint8Array");
}

/**
 * The engine leaves full-width letters and the like to JavaScript, which has the tables.
 * @param {string} _key
 * @param {unknown} value
 */
const normalised = (_key, value) => (typeof value === "string" ? value.normalize("NFKC") : value);

/**
 * @param {URL} url Spelt out where it is made, so that bundlers take the file along.
 * @returns {Promise<ArrayBuffer | ArrayBufferView>}
 */
async function read(url) {
  // The name is a variable so that bundlers for the browser do not look for Node's module.
  const files = "node:fs/promises";
  if (url.protocol === "file:") return (await import(/* @vite-ignore */ files)).readFile(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: ${response.status}`);
  return response.arrayBuffer();
}

/**
 * A new instance of the engine, as a function. Each agent has its own, so that its memory is freed
 * with it.
 * @param {WebAssembly.Module} module
 * @returns {(route: string, request: object) => any}
 */
function engineOf(module) {
  /** @type {{memory: WebAssembly.Memory, buffer(length: number): number, answer(route: number): number}} */
  const engine = /** @type {any} */ (new WebAssembly.Instance(module, { host: { milliseconds: () => performance.now() } }).exports);
  /** @param {number} length */
  const buffer = (length) => {
    // The address comes first, since making room may move the memory.
    const address = engine.buffer(length) >>> 0;
    return new Uint8Array(engine.memory.buffer, address, length);
  };
  let lastNote = "";
  return (route, request) => {
    const bytes = request instanceof Uint8Array ? request : new TextEncoder().encode(JSON.stringify(request, normalised));
    buffer(bytes.length).set(bytes);
    const { result, error, note } = JSON.parse(new TextDecoder().decode(buffer(engine.answer(ROUTES.indexOf(route)))));
    if (error !== undefined) throw new RangeError(error);
    if (note && note !== lastNote) console.warn(`laohu: ${(lastNote = note)}`);
    return result;
  };
}

/**
 * @param {Types.Game} game
 * @param {Types.Options} options
 */
function query({ state }, { seed = 1, skip = 0, better, player, ...options }) {
  for (const [name, value] of Object.entries({ seed, skip })) {
    if (!Number.isSafeInteger(value) || value < 0) throw new RangeError(`${name} is ${value}, but must be a whole number from 0`);
  }
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const spelling = player ?? (given.length ? `trained:${given.map((pair) => pair.join("=")).join()}` : "trained");
  return { rules: state.rules_name, position: state.start, moves: state.moves, player: spelling, seed, skip, better };
}

/** @type {typeof Types.loadModel} */
export function loadModel() {
  return read(new URL("./model.safetensors", import.meta.url));
}

/** @type {typeof Types.load} */
export async function load(wasm) {
  const module = await WebAssembly.compile(/** @type {BufferSource} */ (bytesOf(wasm ?? (await read(new URL("./laohu.wasm", import.meta.url))))));
  const referee = engineOf(module);

  class Game {
    /** @type {Types.State} */
    #state;

    /**
     * @param {string | null} [position]
     * @param {string[]} [moves]
     */
    constructor(rules = "two-tigers", position = null, moves = []) {
      this.#state = referee("game", { rules, position, moves });
    }

    get state() { return structuredClone(this.#state); }
    get rules() { return this.#state.rules_name; }
    get position() { return this.#state.position; }
    get outcome() { return this.#state.outcome; }
    get moves() { return [...this.#state.moves]; }
    legalMoves() { return [...this.#state.legal]; }

    /** @param {string} move */
    play(move) { this.#replay([...this.#state.moves, move]); }

    undo() {
      const last = this.#state.moves.at(-1);
      this.#replay(this.#state.moves.slice(0, -1));
      return last;
    }

    /** @param {string[]} moves */
    #replay(moves) {
      this.#state = referee("game", { rules: this.rules, position: this.#state.start, moves });
    }
  }

  class Agent {
    #engine = engineOf(module);
    /** @type {Promise<unknown>} Searches take turns, since each would drop the other's graph. */
    #thinking = Promise.resolve();

    /** @param {ArrayBuffer | ArrayBufferView} model */
    constructor(model) {
      /** @type {string} */
      this.rules = this.#engine("load", bytesOf(model));
    }

    /** @type {Types.Agent["choose"]} */
    choose(game, options = {}) { return this.#engine("move", query(game, options)); }

    /** @type {Types.Agent["think"]} */
    think(game, options = {}, signal = undefined) {
      const request = query(game, options);
      const choice = this.#thinking.then(async () => {
        for (;;) {
          const { choice, is_paused } = this.#engine("think", request);
          if (is_paused) await new Promise((resolve) => setTimeout(resolve));
          if (!is_paused || signal?.aborted) return choice;
        }
      });
      this.#thinking = Promise.allSettled([choice]);
      return choice;
    }

    /** @type {Types.Agent["hint"]} */
    hint(game, options = {}) { return this.#engine("hint", query(game, options)); }

    /** @type {Types.Agent["review"]} */
    review(game, options = {}) { return this.#engine("review", query(game, options)); }
  }

  return { Game, Agent };
}

// What the browser keeps between visits. What it refuses to keep lasts for this visit, and the page says so.

const PREFIX = "laohu-";

/** Names this export among those of its origin. Its index.html and its play.html are one. */
export const EXPORT = location.pathname.replace(/\/(index|play)(\.html)?$/, "/");

/** @type {Map<string, string>} */
const refused = new Map();
let isFull = false;

/** A key of words.js, while anything is not kept. */
export const storageFault = () => refused.size > 0 && (isFull ? "storage_full" : "storage_blocked");

/**
 * A browser that blocks its storage throws at the mere mention of it.
 * @template T
 * @param {() => T} use
 */
export function unlessBlocked(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} key */
export const recall = (key) => refused.get(key) ?? unlessBlocked(() => localStorage.getItem(PREFIX + key)) ?? null;

/** @param {string} start */
export function keysThatBegin(start) {
  const stored = unlessBlocked(() => Object.keys(localStorage)) ?? [];
  const own = stored.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return [...new Set([...own, ...refused.keys()])].filter((key) => key.startsWith(start));
}

/**
 * @param {string} key
 * @param {string} value
 */
export function remember(key, value) {
  refused.set(key, value);
  storeWhatWasRefused();
}

/** @param {string} key */
export function forget(key) {
  refused.delete(key);
  unlessBlocked(() => localStorage.removeItem(PREFIX + key));
  storeWhatWasRefused();
}

function storeWhatWasRefused() {
  for (const [key, value] of refused) {
    try {
      localStorage.setItem(PREFIX + key, value);
      refused.delete(key);
    } catch (error) {
      isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    }
  }
}

// The page's language, and its texts in that language.

import { recall, remember } from "./storage.js";
import { WORDS } from "./words.js";

const isChinese = () => document.documentElement.lang === "zh";

/**
 * A key with no text, such as an unusual player's spelling, stands for itself.
 * @param {string} key
 * @param {Record<string, string | number | undefined>} [values]
 */
export function word(key, values = {}) {
  if (!Object.hasOwn(WORDS, key)) return key;
  return WORDS[key][isChinese() ? 1 : 0].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * Chinese has no space between sentences.
 * @param {(string | false | null | undefined)[]} all
 */
export const sentences = (...all) => all.filter(Boolean).join(isChinese() ? "" : " ");

/** @param {string} move */
export const moveInWords = (move) => word(move.startsWith("T@") ? "placement" : "step", { from: move.slice(0, 2), to: move.slice(2) });

/** Takes the language that was last chosen here, else the browser's. An address can choose one, though no copied link does. */
export function chooseLanguage() {
  const asked = new URLSearchParams(location.hash.slice(1)).get("language");
  if (asked) remember("language", asked);
  document.documentElement.lang = (recall("language") ?? navigator.language).startsWith("zh") ? "zh" : "en";
}

export function toggleLanguage() {
  document.documentElement.lang = isChinese() ? "en" : "zh";
  remember("language", document.documentElement.lang);
}

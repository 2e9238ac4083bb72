// Passing a game on, and opening one that was passed on.

import { word } from "./language.js";
import { isOnTheDisk, linkToSend, openLink } from "./link.js";
import { update } from "./state.js";

/**
 * @param {string} fragment
 * @returns {Promise<string>} A key of words.js that says what was done, unless the player had to do it.
 */
export async function copyLink(fragment) {
  const link = linkToSend(fragment);
  // Browsers offer the clipboard only to pages that they trust, and may refuse it there too.
  const note = await navigator.clipboard?.writeText(link).then(() => (isOnTheDisk() ? "copied_code" : "copied"), () => undefined);
  if (!note) prompt(word("copy_by_hand"), link);
  return note ?? "";
}

export function pasteLink() {
  const text = prompt(word("paste_here"));
  if (text && !openLink(text)) update({ message: () => word("no_game_there") });
}

// What the page does when the engine does not answer.

import { Fault, isRefusal } from "./backend.js";
import { word } from "./language.js";
import { show } from "./play.js";
import { interrupt, state } from "./state.js";

/**
 * Runs an action. If it fails, the page says why, and offers to go on.
 * @param {() => unknown} action
 * @param {() => Promise<void>} [retry]
 */
export async function attempt(action, retry = () => show(state.ply)) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    interrupt({ message: () => word(error.message), retry: isRefusal(error) ? undefined : retry });
  }
}

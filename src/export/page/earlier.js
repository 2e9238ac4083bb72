// The one game that releases 0.1 and 0.2 kept, for a whole origin, as the fields of its link.

import { ask, isRefusal } from "./backend.js";
import { keep, lastGame, newId, noteAsLast, noteOutcome } from "./games.js";
import { readLink } from "./link.js";
import { EXPORT, recall, remember } from "./storage.js";

/** @import { Setup, View } from "./backend.js" */
/** @import { Link } from "./link.js" */

const CARRIED_OVER = `${EXPORT} carried over`;

/**
 * Copies it into "My games", once, if this page has a model for it. An older export may still use it.
 * @param {Setup} setup
 * @param {Link} usual
 */
export async function carryOver(setup, usual) {
  const fields = recall("game-1");
  if (!fields) return;
  const game = { ...readLink(fields, usual), id: newId(), origin: /** @type {const} */ ("") };
  /** @type {View | undefined} */
  const view = await ask("game", game).catch((error) => (isRefusal(error) ? undefined : Promise.reject(error)));
  if (!view || !setup.usual[Number(view.options.tigers)] || recall(CARRIED_OVER) === fields) return;
  if (view.movers.some((side) => [side, "both"].includes(game.side))) keep(game);
  if (view.outcome) noteOutcome(game, view.outcome);
  if (!lastGame()) noteAsLast(game);
  remember(CARRIED_OVER, fields);
}

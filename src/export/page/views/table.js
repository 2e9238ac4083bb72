// What the board and the tray of eaten children show.

import { POINTS, cellsOf, pointsOf } from "../board/geometry.js";
import { face } from "../board/pictures.js";
import { movers } from "../input.js";
import { word } from "../language.js";
import { repeatingMoves } from "../news.js";
import { mayMove, state } from "../state.js";

/** @import { View } from "../backend.js" */
/** @import { Picture } from "../board/board.js" */

/**
 * @param {View} view
 * @returns {Picture["marks"]}
 */
function marksOf(view) {
  const origin = view.placing ? "T@" : state.selected || "none";
  const targets = (/** @type {string[]} */ moves) => moves.filter((move) => mayMove() && move.startsWith(origin)).map((move) => move.slice(2));
  return {
    movable: mayMove() ? movers(view) : [],
    selected: [state.selected],
    legal: targets(view.legal),
    repeating: state.selected ? targets(repeatingMoves(view)) : repeatingMoves(view).filter(mayMove).map((move) => move.slice(2)),
    forbidden: state.forbidden,
    last: pointsOf(view.moves.at(-1)),
    eaten: view.eaten ? [view.eaten] : [],
    // In a puzzle they would give the answer away.
    threatened: state.puzzle || view.ending ? [] : view.threatened,
  };
}

/** @returns {Picture} */
export function picture() {
  const [{ draft, game, arrows }, view] = [state, state.demonstration ?? state.view];
  const marks = view && !draft ? marksOf(view) : {};
  const spoken = /** @type {const} */ (["selected", "threatened", "legal", "repeating", "forbidden"]);
  return {
    cells: draft ?? view?.cells ?? POINTS.map(() => 0),
    isTurned: (game.side === "tigers") !== state.isTurned,
    marks,
    arrows,
    describe(point, cell) {
      const content = word(["tiger", "empty", "child"][cell + 1] ?? "stack", { count: cell });
      return [content, ...spoken.filter((mark) => marks[mark]?.includes(point)).map((mark) => word(`is_${mark}`))].join(word("comma"));
    },
  };
}

/**
 * A face for each child that was eaten, and a ring for each more that the tigers need.
 * @param {HTMLElement} tray
 */
export function drawTray(tray) {
  const [{ draft }, view] = [state, state.demonstration ?? state.view];
  const atFirst = view ? cellsOf(view.start).reduce((sum, cell) => sum + Math.max(cell, 0), 0) : 0;
  const [eaten, needed] = view && !draft ? [atFirst - view.children, Math.max(view.children - view.resign_below + 1, 0)] : [0, 0];
  const ring = `<svg viewBox="0 0 100 100" aria-hidden="true"><circle cx="50" cy="52" r="30"/></svg>`;
  const label = word("tray", { eaten, needed });
  if (tray.title === label) return;
  tray.innerHTML = face("child").repeat(eaten) + ring.repeat(needed);
  tray.title = label;
  tray.setAttribute("aria-label", label);
}

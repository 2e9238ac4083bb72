// The pieces on the board, and how they are seen to get from one position to the next.

import { POINTS, placeOf } from "./geometry.js";
import { face } from "./pictures.js";

const SLIDE_MS = 200;
const CAPTURE_MS = 450;
/** How far each child of a stack stands above the one below, in points. */
const STACKING = 0.06;

export const wantsMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * @param {HTMLElement} element
 * @param {number[]} place
 */
export function put(element, [column, row]) {
  element.style.setProperty("--x", String(column));
  element.style.setProperty("--y", String(row));
}

export class Pieces {
  element = document.createElement("div");
  #cells = POINTS.map(() => 0);
  #isTurned = false;
  /** @type {Map<string, HTMLElement>} The uppermost piece on each point. */
  #tops = new Map();

  /** @param {string} point */
  top(point) {
    return this.#tops.get(point);
  }

  /**
   * @param {number[]} cells
   * @param {boolean} isTurned
   * @param {string} [dropped] Where a piece was dragged to, which therefore need not slide.
   * @returns {boolean} Whether anything changed.
   */
  render(cells, isTurned, dropped) {
    const [before, wasTurned] = [this.#cells, this.#isTurned];
    if (before.join() === cells.join() && wasTurned === isTurned) return false;
    [this.#cells, this.#isTurned] = [[...cells], isTurned];
    this.#tops.clear();
    this.element.replaceChildren();
    POINTS.forEach((point, index) => this.#addStack(point, cells[index]));
    if (wantsMotion() && wasTurned === isTurned) this.#animate(before, dropped);
    return true;
  }

  /**
   * @param {string} point
   * @param {number} cell
   */
  #addStack(point, cell) {
    const count = Math.abs(cell);
    for (let level = 0; level < count; level++) {
      const piece = this.#add(cell < 0 ? "tiger" : "child", point, STACKING * (level - (count - 1) / 2));
      this.#tops.set(point, piece);
    }
    if (count > 1) this.top(point)?.insertAdjacentHTML("beforeend", `<b>${count}</b>`);
  }

  /**
   * @param {"tiger" | "child"} kind
   * @param {string} point
   */
  #add(kind, point, raised = 0) {
    const [piece, [column, row]] = [document.createElement("div"), placeOf(point, this.#isTurned)];
    piece.className = "piece";
    piece.innerHTML = face(kind);
    put(piece, [column, row - raised]);
    return this.element.appendChild(piece);
  }

  /**
   * Reads the move from the difference, so that a move taken back slides too.
   * @param {number[]} before
   * @param {string} [dropped]
   */
  #animate(before, dropped) {
    /** The points with more of one kind in the first position than in the second; -1 is the tigers. */
    const more = (/** @type {number} */ kind, /** @type {number[]} */ one, /** @type {number[]} */ other) =>
      POINTS.filter((_, index) => kind * one[index] > Math.max(kind * other[index], 0));
    const [tigers, children] = [-1, 1].map((kind) => ({ left: more(kind, before, this.#cells), came: more(kind, this.#cells, before) }));
    const mover = [tigers, children].find(({ left, came }) => left.length === 1 && came.length === 1);
    if (!mover || [tigers, children].flatMap(({ left, came }) => [...left, ...came]).length > 3) return;
    const [from, to] = [mover.left[0], mover.came[0]].map((point) => placeOf(point, this.#isTurned));
    if (mover.came[0] !== dropped) {
      const start = { translate: `${100 * (from[0] - to[0])}% ${100 * (from[1] - to[1])}%`, zIndex: 5 };
      this.top(mover.came[0])?.animate([start, { translate: "0 0", zIndex: 5 }], { duration: SLIDE_MS, easing: "ease-out" });
    }
    if (mover === tigers && children.left.length === 1) {
      const eaten = this.#add("child", children.left[0]);
      const vanishing = [{ scale: 1 }, { scale: 1.25, opacity: 1 }, { scale: 0.2, opacity: 0, rotate: "120deg" }];
      eaten.animate(vanishing, CAPTURE_MS).onfinish = () => eaten.remove();
    }
  }
}

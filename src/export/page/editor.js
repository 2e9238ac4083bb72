// Setting up a position by hand. Whether the rules allow it is for the engine to say.

/** @import { State } from "./backend.js" */

export class Editor {
  /** @param {State} state The position to begin from. */
  constructor({ cells, to_move, home_capacity }) {
    this.cells = [...cells];
    this.toMove = /** @type {string} */ (to_move);
    this.capacity = home_capacity;
  }

  /**
   * Changes a point to the next of: empty, a child, more children in a home, a tiger.
   * @param {number} index
   */
  cycle(index) {
    const most = index < 5 ? this.capacity : 1;
    this.cells[index] = this.cells[index] < most ? this.cells[index] + 1 : -1;
  }

  position() {
    const symbols = this.cells.map((cell) => (cell < 0 ? "T" : cell || "."));
    const ranks = [20, 15, 10, 5, 0].map((first) => symbols.slice(first, first + 5).join(""));
    return `${ranks.join("/")} ${this.toMove[0]}`;
  }
}

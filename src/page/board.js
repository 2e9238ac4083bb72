// The board: 25 buttons that the pointer or the arrow keys choose among.

import { word } from "./words.js";

/** @param {number} index a1 is 0 */
const nameOf = (index) => "abcde"[index % 5] + (Math.floor(index / 5) + 1);

/** @param {string} point such as b4 */
export const indexOf = (point) => "abcde".indexOf(point[0]) + 5 * (Number(point[1]) - 1);

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @param {number} cell -1 a tiger, 0 empty, k children */
function picture(cell) {
  if (cell === 0) return "";
  if (cell < 0) return `<svg viewBox="0 0 100 100"><use href="#tiger"/></svg>`;
  const pile = Array.from({ length: cell }, (_, level) => `<use href="#child" y="${3 * (cell - 1) - 6 * level}"/>`);
  const badge = `<circle cx="84" cy="82" r="16" fill="#fff" stroke="#06344f" stroke-width="2"/>
    <text class="count" x="84" y="90">${cell}</text>`;
  return `<svg viewBox="0 0 100 100">${pile.join("")}${cell > 1 ? badge : ""}</svg>`;
}

export class Board {
  /**
   * @param {HTMLElement} element
   * @param {(point: string) => void} choose
   */
  constructor(element, choose) {
    this.element = element;
    this.buttons = Array.from({ length: 25 }, (_, index) => {
      const button = document.createElement("button");
      button.dataset.point = nameOf(index);
      button.tabIndex = index === 2 ? 0 : -1;
      button.style.gridArea = `${5 - Math.floor(index / 5)} / ${(index % 5) + 1}`;
      button.addEventListener("click", () => choose(nameOf(index)));
      button.addEventListener("keydown", (event) => this.followArrow(index, event));
      return button;
    });
    element.append(...this.buttons);
  }

  /**
   * @param {number} index
   * @param {KeyboardEvent} event
   */
  followArrow(index, event) {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const [file, rank] = [(index % 5) + arrow[0], Math.floor(index / 5) + arrow[1]];
    if (Math.min(file, rank) < 0 || Math.max(file, rank) > 4) return;
    this.buttons.forEach((button, other) => (button.tabIndex = other === 5 * rank + file ? 0 : -1));
    this.buttons[5 * rank + file].focus();
  }

  /**
   * @param {number[]} cells
   * @param {Record<"legal" | "selected" | "last" | "hinted", string[]>} marks the points with each
   */
  draw(cells, marks) {
    this.element.ariaLabel = word("board");
    this.buttons.forEach((button, index) => {
      const [point, count] = [nameOf(index), cells[index]];
      const marked = Object.entries(marks).filter(([, points]) => points.includes(point));
      const content = word(["tiger", "empty", "child"][count + 1] ?? "stack", { count });
      button.className = ["point", ...marked.map(([mark]) => mark)].join(" ");
      button.ariaLabel = `${point}: ${content}${marks.legal.includes(point) ? word("can_go") : ""}`;
      button.innerHTML = picture(count);
    });
  }
}

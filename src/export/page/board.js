// The board: 25 buttons that the pointer or the arrow keys choose among, and small pictures of it.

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

/** @param {string} [move] */
export const pointsOf = (move) => move?.match(/[a-e][1-5]/g) ?? [];

/**
 * Where a point is, on a board of 500 by 500.
 * @param {number} index
 */
const centre = (index) => [50 + 100 * (index % 5), 450 - 100 * Math.floor(index / 5)];

/**
 * An arrow for a step or a jump, or a ring for a placement.
 * @param {string} move
 * @param {number} [width]
 */
function arrow(move, width = 12) {
  const [[x, y], to] = pointsOf(move).map((point) => centre(indexOf(point)));
  if (!to) return `<circle class="arrow" cx="${x}" cy="${y}" r="26" stroke-width="${width}"/>`;
  const [dx, dy] = [Math.sign(to[0] - x), Math.sign(to[1] - y)];
  const [tipX, tipY] = [to[0] - 12 * dx, to[1] - 12 * dy];
  const head = `M${tipX - 18 * (dx + dy)} ${tipY - 18 * (dy + dx)}L${tipX} ${tipY}L${tipX - 18 * (dx - dy)} ${tipY - 18 * (dy - dx)}`;
  return `<path class="arrow" d="M${x + 30 * dx} ${y + 30 * dy}L${tipX} ${tipY}${head}" stroke-width="${width}"/>`;
}

/**
 * A small picture of five ranks, with arrows for some moves.
 * @param {string} ranks
 * @param {string[]} moves
 */
export function diagram(ranks, moves) {
  const lines = [50, 150, 250, 350, 450].map((at) => `M50 ${at}H450M${at} 50V450`).join("");
  const pieces = [...ranks.split("/").reverse().join("")].map((symbol, index) => {
    const [x, y] = centre(index);
    return picture(symbol === "T" ? -1 : Number(symbol) || 0).replace("<svg", `<svg x="${x - 48}" y="${y - 48}" width="96" height="96"`);
  });
  return `<svg viewBox="0 0 500 500" aria-hidden="true"><rect width="500" height="500" rx="20" fill="#efdcb0"/>
    <rect y="400" width="500" height="100" rx="20" fill="#cfe3ee"/><path d="${lines}" stroke="#6b5634" stroke-width="4"/>
    ${pieces.join("")}${moves.map((move) => arrow(move)).join("")}</svg>`;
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
    this.arrows = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.arrows.setAttribute("viewBox", "0 0 500 500");
    this.arrows.classList.add("arrows");
    element.append(...this.buttons, this.arrows);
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
   * @param {Partial<Record<"legal" | "repeating" | "selected" | "last" | "eaten" | "hinted", string[]>>} marks The points with each.
   * @param {string[]} [suggested] Moves to draw as arrows, best first.
   */
  draw(cells, marks, suggested = []) {
    this.arrows.innerHTML = suggested.map((move, place) => arrow(move, Math.max(12 - 4 * place, 4))).join("");
    this.element.ariaLabel = word("board");
    this.buttons.forEach((button, index) => {
      const [point, count] = [nameOf(index), cells[index]];
      const marked = Object.entries(marks).filter(([, points]) => points.includes(point));
      const content = word(["tiger", "empty", "child"][count + 1] ?? "stack", { count });
      button.className = ["point", ...marked.map(([mark]) => mark)].join(" ");
      button.ariaLabel = `${point}: ${content}${marks.legal?.includes(point) ? word("can_go") : ""}`;
      button.innerHTML = picture(count);
    });
  }
}

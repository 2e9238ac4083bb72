// The board as a component. It draws one picture, and reports taps and drags. It knows no rules.

import { POINTS, placeOf, pointAt } from "./geometry.js";
import { arrow, ground } from "./pictures.js";
import { Pieces, put } from "./pieces.js";

/**
 * @typedef {object} Picture
 * @property {number[]} cells From a1 to e5: -1 a tiger, 0 empty, k children.
 * @property {boolean} isTurned Whether the homes are at the top.
 * @property {Partial<Record<"movable" | "selected" | "legal" | "repeating" | "forbidden" | "last" | "eaten" | "threatened", string[]>>} marks The points with each.
 * @property {import("./pictures.js").Arrow[]} arrows
 * @property {(point: string, cell: number) => string} describe What a screen reader says after a point's name.
 */

/**
 * @typedef {object} Listeners
 * @property {(point: string) => void} tap By pointer or by keyboard.
 * @property {(point: string) => void} lift A drag begins.
 * @property {(point: string) => boolean} drop Returns whether the piece may stay there.
 */

/** A pointer that moves less than this many pixels is tapping. */
const DRAG_DISTANCE = 6;
/** How long a dropped piece waits for the picture that has it on its new point. */
const LANDING_MS = 600;
/** @type {Record<string, number[] | undefined>} */
const KEYS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} name */
function layer(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 500 500");
  svg.classList.add(name);
  svg.ariaHidden = "true";
  return svg;
}

/**
 * The letters and numbers stand beside the board, where no piece can cover them.
 * @param {boolean} isTurned
 */
function coordinates(isTurned) {
  return ["a1", "b2", "c3", "d4", "e5"].flatMap((point) =>
    ["file", "rank"].map((className, part) => {
      const label = Object.assign(document.createElement("span"), { className, textContent: point[part] });
      put(label, placeOf(point, isTurned));
      return label;
    }),
  );
}

export class Board {
  #ground = layer("ground");
  #arrows = layer("arrows");
  #coordinates = document.createElement("div");
  #pieces = new Pieces();
  #buttons = new Map(POINTS.map((point) => [point, document.createElement("button")]));
  /** @type {Picture} */
  #picture = { cells: [], isTurned: false, marks: {}, arrows: [], describe: () => "" };
  /** @type {{from: string, x: number, y: number, pointer: number, piece?: HTMLElement} | undefined} */
  #drag;
  /** @type {string | undefined} */
  #dropped;
  /** The click that ends a drag is no tap. */
  #wasDragged = false;

  /**
   * @param {HTMLElement} element
   * @param {Listeners} listeners
   */
  constructor(element, listeners) {
    this.element = element;
    this.listeners = listeners;
    for (const [point, button] of this.#buttons) {
      button.dataset.point = point;
      button.tabIndex = point === "c1" ? 0 : -1;
      button.addEventListener("click", ({ detail }) => (this.#wasDragged && detail > 0) || listeners.tap(point));
      button.addEventListener("keydown", (event) => this.#moveFocus(point, event));
      button.addEventListener("focus", () => this.#buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1)));
      button.addEventListener("pointerdown", (event) => this.#press(point, event));
      // The arrow keys stay the page's unless the keyboard itself came here.
      button.addEventListener("mousedown", (event) => event.preventDefault());
    }
    addEventListener("pointermove", (event) => this.#follow(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", (event) => this.#release(event));
    this.#pieces.element.ariaHidden = this.#coordinates.ariaHidden = "true";
    element.classList.add("board");
    element.append(this.#ground, this.#coordinates, ...this.#buttons.values(), this.#pieces.element, this.#arrows);
    this.#layOut(false);
  }

  /** @param {boolean} isTurned */
  #layOut(isTurned) {
    this.#ground.innerHTML = ground(isTurned);
    this.#coordinates.replaceChildren(...coordinates(isTurned));
    this.#buttons.forEach((button, point) => put(button, placeOf(point, isTurned)));
  }

  /** @param {Picture} picture */
  render(picture) {
    const { cells, isTurned, marks, arrows, describe } = picture;
    if (isTurned !== this.#picture.isTurned) this.#layOut(isTurned);
    this.#picture = picture;
    this.#arrows.innerHTML = arrows.map((each) => arrow(each, isTurned)).join("");
    for (const [point, button] of this.#buttons) {
      const marked = Object.entries(marks).filter(([, points]) => points.includes(point));
      button.className = ["point", ...marked.map(([mark]) => mark)].join(" ");
      button.setAttribute("aria-label", `${point}: ${describe(point, cells[POINTS.indexOf(point)])}`);
    }
    if (this.#pieces.render(cells, isTurned, this.#dropped)) this.#drag = this.#dropped = undefined;
  }

  /**
   * @param {string} point
   * @param {KeyboardEvent} event
   */
  #moveFocus(point, event) {
    const [step, { isTurned }] = [KEYS[event.key], this.#picture];
    if (!step) return;
    event.preventDefault();
    const [column, row] = placeOf(point, isTurned);
    this.#buttons.get(pointAt(column + step[0], row + step[1], isTurned) ?? point)?.focus();
  }

  /**
   * @param {string} point
   * @param {PointerEvent} event
   */
  #press(point, { clientX, clientY, pointerId, button }) {
    this.#wasDragged = false;
    if (this.#drag || button !== 0 || !this.#picture.marks.movable?.includes(point)) return;
    this.#drag = { from: point, x: clientX, y: clientY, pointer: pointerId };
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    const drag = this.#drag;
    if (drag?.pointer !== event.pointerId) return;
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    if (!drag.piece && Math.hypot(dx, dy) >= DRAG_DISTANCE) {
      drag.piece = this.#pieces.top(drag.from);
      drag.piece?.classList.add("lifted");
      this.listeners.lift(drag.from);
    }
    if (!drag.piece) return;
    drag.piece.style.translate = `${dx}px ${dy}px`;
    const under = this.#pointUnder(event);
    this.#buttons.forEach((button, point) => button.classList.toggle("under", point === under));
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (this.#drag?.pointer !== event.pointerId) return;
    const { from, piece } = this.#drag;
    this.#drag = undefined;
    if (!piece) return;
    this.#wasDragged = true;
    piece.classList.remove("lifted");
    piece.style.translate = "";
    const to = event.type === "pointerup" ? this.#pointUnder(event) : undefined;
    if (!to || to === from || !this.listeners.drop(to)) return;
    this.#dropped = to;
    const [start, end] = [from, to].map((point) => placeOf(point, this.#picture.isTurned));
    const landed = { translate: `${100 * (end[0] - start[0])}% ${100 * (end[1] - start[1])}%` };
    piece.animate([landed, landed], LANDING_MS);
  }

  /** @param {PointerEvent} event */
  #pointUnder({ clientX, clientY }) {
    const { left, top, width } = this.element.getBoundingClientRect();
    const [column, row] = [clientX - left, clientY - top].map((offset) => Math.floor((5 * offset) / width));
    return pointAt(column, row, this.#picture.isTurned);
  }
}

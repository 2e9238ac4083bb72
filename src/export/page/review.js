// The list of moves, and a review's graph and turning points.

import { moveInWords, signed, word } from "./words.js";

/** @import { JudgedMove } from "./backend.js" */

/**
 * @param {string} text
 * @param {Record<string, string>} data What a click on it is to do.
 */
function button(text, data) {
  const element = document.createElement("button");
  element.type = "button";
  element.textContent = text;
  Object.assign(element.dataset, data);
  return element;
}

/**
 * @param {HTMLElement} list
 * @param {string[]} moves
 * @param {number} ply How many of them the board shows.
 * @param {JudgedMove[]} review
 */
export function drawMoves(list, moves, ply, review) {
  const buttons = moves.map((move, index) => {
    const element = button(`${index + 1}. ${move}`, { ply: String(index + 1), move });
    element.classList.toggle("turning", review[index]?.turning_point === true);
    element.ariaCurrent = String(index + 1 === ply);
    return element;
  });
  const scrolled = list.scrollTop;
  list.replaceChildren(...buttons);
  // Only the list scrolls, and only if the current move is out of sight: the board must stay put.
  const top = buttons[ply - 1]?.offsetTop ?? 0;
  list.scrollTop = Math.min(top, Math.max(scrolled, top + 40 - list.clientHeight));
}

/**
 * @param {HTMLElement} element
 * @param {JudgedMove[]} review
 * @param {number} ply
 */
export function drawGraph(element, review, ply) {
  if (review.length === 0) return element.replaceChildren();
  const x = (/** @type {number} */ at) => 6 + (288 * Math.min(at, review.length)) / review.length;
  const y = (/** @type {number} */ value) => 55 - 48 * value;
  const values = [review[0].value_before, ...review.map((judged) => judged.value)];
  const marks = review.filter((judged) => judged.turning_point);
  element.innerHTML = `<svg viewBox="0 0 300 110" role="img" aria-label="${word("graph")}">
    <rect width="300" height="55" fill="#dcebf4"/><rect y="55" width="300" height="55" fill="#fbeccb"/>
    <text x="6" y="14">${word("children_ahead")}</text><text x="6" y="104">${word("tigers_ahead")}</text>
    <path d="M${x(ply)} 0V110" stroke="#6b5634" stroke-dasharray="3 3"/>
    <polyline points="${values.map((value, at) => `${x(at)},${y(value)}`).join(" ")}" fill="none" stroke="#26211a" stroke-width="2"/>
    ${marks.map((judged) => `<circle cx="${x(judged.ply)}" cy="${y(judged.value)}" r="4" fill="#c0392b"/>`).join("")}
  </svg>`;
}

/**
 * @param {HTMLElement} list
 * @param {JudgedMove[]} review
 */
export function drawTurningPoints(list, review) {
  const items = review.filter((judged) => judged.turning_point).map(({ ply, side, move, best, value_before, value }) => {
    const item = document.createElement("li");
    const values = { ply, side: word(side), move: moveInWords(move), best: moveInWords(best), before: signed(value_before), after: signed(value) };
    item.append(word("turning_point", values), " ", button(word("try_again"), { ply: String(ply - 1), better: best }));
    return item;
  });
  list.replaceChildren(...(items.length > 0 || review.length === 0 ? items : [word("no_turning_points")]));
}

// A review: the move that decided the game, the graph, and the other marks.

import { moveInWords, sentences, word } from "../language.js";
import { isHuman, state } from "../state.js";
import { byId, element } from "./elements.js";

/** @import { JudgedMove } from "../backend.js" */

/** @param {JudgedMove} judged */
function explanation({ ply, side, move, best, reason, solved, turning_point }) {
  const hasChanged = solved && solved[0] !== solved[1];
  const change = hasChanged && word("result_changed", { before: word(`result_${solved[0]}`), after: word(`result_${solved[1]}`) });
  const text = sentences(
    word("played", { ply, side: word(side), move: moveInWords(move) }),
    reason && word(`reason_${reason.kind}`, reason),
    change || (!reason && word(turning_point ? "reason_deep" : "reason_harder")),
    word("better", { move: moveInWords(best) }),
  );
  // Only one's own move can be played again. The opponent's is there to be looked at.
  const button = element("button", word(isHuman(side) ? "try_again" : "show"));
  button.dataset.judged = String(ply - 1);
  return [element("p", text), button];
}

/** @param {JudgedMove[]} review */
function graph(review) {
  const x = (/** @type {number} */ at) => 6 + (288 * Math.min(at, review.length)) / review.length;
  const y = (/** @type {number} */ value) => 35 - 31 * value;
  const values = [review[0].value_before, ...review.map((judged) => judged.value)];
  const marks = review.filter((judged) => judged.turning_point);
  return `<svg viewBox="0 0 300 70" role="img" aria-label="${word("graph")}">
    <rect class="children" width="300" height="35"/><rect class="tigers" y="35" width="300" height="35"/>
    <text x="6" y="12">${word("children_ahead")}</text><text x="6" y="65">${word("tigers_ahead")}</text>
    <path d="M${x(state.ply)} 0V70" stroke-dasharray="2 3"/>
    <polyline points="${values.map((value, at) => `${x(at)},${y(value)}`).join(" ")}"/>
    ${marks.map((judged) => `<circle cx="${x(judged.ply)}" cy="${y(judged.value)}" r="${judged.decisive ? 4.5 : 2.5}"/>`).join("")}
  </svg>`;
}

/** @type {unknown[]} What the lists were last made for. Making them again would lose the focus. */
let drawnFor = [];

export function drawReview() {
  const { review } = state;
  if (review.length === 0) return;
  byId("graph").innerHTML = graph(review);
  if (drawnFor[0] === review && drawnFor[1] === document.documentElement.lang) return;
  drawnFor = [review, document.documentElement.lang];
  const decisive = review.find((judged) => judged.decisive);
  const lead = decisive ? [element("h2", word("decisive")), element("div", ...explanation(decisive))] : [word("no_decisive")];
  byId("decisive").replaceChildren(...lead);
  const turning = review.filter((judged) => judged.turning_point && !judged.decisive);
  const inaccurate = review.filter((judged) => judged.inaccuracy);
  byId("others").hidden = turning.length + inaccurate.length === 0;
  byId("others").firstElementChild?.replaceChildren(word("other_marks", { turning: turning.length, inaccurate: inaccurate.length }));
  const item = (/** @type {JudgedMove} */ judged) => element("li", element("b", judged.turning_point ? "??" : "?"), ...explanation(judged));
  byId("turning_points").replaceChildren(...[...turning, ...inaccurate].map(item));
}

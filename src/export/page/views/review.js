// A review: the move that decided the game, the graph, and the other marks.

import { leadingMove } from "../advice.js";
import { whyInWords } from "../judgement.js";
import { moveInWords, sentences, word } from "../language.js";
import { state } from "../state.js";
import { byId, element, field } from "./elements.js";

/** @import { JudgedMove } from "../backend.js" */

/** @param {JudgedMove} judged */
function explanation(judged) {
  const { ply, side, move, best, outlook_before: before, outlook: after, solved } = judged;
  const hasChanged = before !== after && before !== "not_sure" && after !== "not_sure";
  const text = sentences(
    word("played", { ply, side: word(side), move: moveInWords(move) }),
    whyInWords(judged),
    hasChanged && word(solved ? "solved_result_changed" : "result_changed", { before: word(`result_${before}`), after: word(`result_${after}`) }),
    word("better", { move: moveInWords(best) }),
  );
  const button = element("button", word("show"));
  button.dataset.judged = String(ply - 1);
  return [element("p", text), button];
}

/** @param {JudgedMove[]} review */
function graph(review) {
  const x = (/** @type {number} */ at) => 6 + (288 * Math.min(at, review.length)) / review.length;
  const y = (/** @type {JudgedMove["chances"]} */ { tigers, children }) => 35 - 31 * (children - tigers);
  const all = [review[0].chances_before, ...review.map((judged) => judged.chances)];
  const marks = review.filter((judged) => judged.turning_point);
  return `<svg viewBox="0 0 300 70" role="img" aria-label="${word("graph")}">
    <rect class="children" width="300" height="35"/><rect class="tigers" y="35" width="300" height="35"/>
    <text x="6" y="22">${word("children_ahead")}</text><text x="6" y="55">${word("tigers_ahead")}</text>
    <path d="M${x(state.ply)} 0V70" stroke-dasharray="2 3"/>
    <polyline points="${all.map((chances, at) => `${x(at)},${y(chances)}`).join(" ")}"/>
    ${marks.map((judged) => `<circle cx="${x(judged.ply)}" cy="${y(judged.chances)}" r="${judged.decisive ? 4.5 : 2.5}"/>`).join("")}
  </svg>`;
}

/**
 * What to say where no one move stands out, as a key of words.js.
 * @param {JudgedMove[]} review
 */
function withoutALead(review) {
  const [first, last] = [review[0].outlook_before, review.at(-1)?.outlook];
  if (review.some((judged) => judged.turning_point) || first !== last) return state.isReviewedGameOver ? "no_decisive" : "no_turning_point";
  return first === "tigers" || first === "children" ? `won_from_the_start_${first}` : "no_turning_point";
}

/** @type {unknown[]} What the lists were last made for. Making them again would lose the focus. */
let drawnFor = [];

export function drawReview() {
  const { review } = state;
  if (review.length === 0) return;
  byId("graph").innerHTML = graph(review);
  Object.assign(field("graph_ply"), { max: review.length, value: state.ply });
  if (drawnFor[0] === review && drawnFor[1] === document.documentElement.lang) return;
  drawnFor = [review, document.documentElement.lang];
  const leading = leadingMove(review, state.isReviewedGameOver);
  const heading = element("h2", word(state.isReviewedGameOver ? "decisive" : "last_turning_point"));
  byId("decisive").replaceChildren(...(leading ? [heading, element("div", ...explanation(leading))] : [word(withoutALead(review))]));
  byId("judge").replaceChildren(word(review[0].solved ? "judged_by_tables" : state.setup?.own ? "judged_by_own" : "judged_by_shipped"));
  const turning = review.filter((judged) => judged.turning_point && judged !== leading);
  const inaccurate = review.filter((judged) => judged.inaccuracy);
  byId("others").hidden = turning.length + inaccurate.length === 0;
  byId("others").firstElementChild?.replaceChildren(word("other_marks", { turning: turning.length, inaccurate: inaccurate.length }));
  const item = (/** @type {JudgedMove} */ judged) => element("li", element("b", judged.turning_point ? "??" : "?"), ...explanation(judged));
  byId("turning_points").replaceChildren(...[...turning, ...inaccurate].map(item));
}

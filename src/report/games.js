// Steps through the sample games of a report.

/** @param {number[]} cells a1 first: -1 a tiger, 0 empty, k children */
function drawing(cells) {
  const lines = [25, 75, 125, 175, 225].map((at) => `M25 ${at}H225M${at} 25V225`).join("");
  const pieces = cells.map((cell, index) => {
    if (cell === 0) return "";
    const [x, y] = [25 + 50 * (index % 5), 225 - 50 * Math.floor(index / 5)];
    const [fill, ink, label] = cell < 0 ? ["#e69f00", "#222", "T"] : ["#0072b2", "#fff", cell];
    return `<circle cx="${x}" cy="${y}" r="17" fill="${fill}"/>
      <text x="${x}" y="${y + 6}" text-anchor="middle" fill="${ink}">${label}</text>`;
  });
  return `<path d="${lines}" stroke="#969696"/>${pieces.join("")}`;
}

for (const game of document.querySelectorAll(".game")) {
  /** @type {number[][]} */
  const boards = JSON.parse(game.getAttribute("data-boards") ?? "[]");
  /** @type {string[]} */
  const moves = JSON.parse(game.getAttribute("data-moves") ?? "[]");
  const board = game.querySelector("svg");
  const slider = game.querySelector("input");
  const label = game.querySelector("output");
  if (!board || !slider || !label) continue;
  const show = () => {
    const ply = slider.valueAsNumber;
    board.innerHTML = drawing(boards[ply]);
    label.value = ply === 0 ? "the start" : `ply ${ply}: ${moves[ply - 1]}`;
  };
  slider.addEventListener("input", show);
  game.querySelectorAll("button").forEach((button, index) => {
    button.addEventListener("click", () => {
      slider.stepUp(index === 0 ? -1 : 1);
      show();
    });
  });
  show();
}

// A report that is made to be sent: its two languages, and the game that it holds.

const page = document.documentElement;
page.lang = navigator.language.startsWith("zh") ? "zh" : "en";
for (const button of document.querySelectorAll("button.language")) {
  button.addEventListener("click", () => (page.lang = page.lang === "en" ? "zh" : "en"));
}

/** The game takes the report's place, and reads its rules from the address. */
function openGame() {
  if (!location.hash) return;
  const game = JSON.parse(document.getElementById("game")?.textContent ?? "");
  document.open();
  document.write(game);
  document.close();
}

addEventListener("load", openGame);
addEventListener("hashchange", openGame);

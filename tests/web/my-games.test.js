// No game that the player has moved in is ever lost.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DESKTOP, ROOT, clickAMove, fromMenu, hurry, laohu, look, move, moves, open, said, scratch, serveFiles, settled } from "./harness.js";

laohu("export", "trained", "--out", "model", "--web");
const OPENING = "#rules=two-tigers&seed=1&moves=T@b4+T@d4+c1c2+d4e4";
const ABOUT_TO_LOSE = "#rules=two-tigers,resign_below=15&player=trained:level=7&moves=T@b4+T@e5+b1b2+e5d5";

/** The host has the one export in any folder. */
async function visit(t, hash = "", options = {}) {
  const host = await serveFiles(t, (path) => join(scratch, "model", path.split("/").at(-1)));
  const url = new URL("model/index.html", host).href;
  const page = await open(t, url + hash, { ...DESKTOP, serviceWorkers: "block", ...options });
  await settled(page);
  return { page, url };
}

async function goTo(page, url) {
  await page.goto("about:blank");
  await page.goto(url);
  await settled(page);
}

async function secondTab(page, url) {
  const tab = await page.context().newPage();
  await goTo(tab, url);
  return tab;
}

async function playMove(page, text) {
  await move(page, text);
  await settled(page);
}

const stored = (page) => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes(" game ")).map((key) => JSON.parse(localStorage[key])));

async function listed(page) {
  await page.click("#my_games");
  await page.waitForSelector("#games_dialog[open]");
  const rows = await page.locator("#games li").allTextContents();
  await page.keyboard.press("Escape");
  return rows;
}

async function fromList(page, place, action) {
  await page.click("#my_games");
  await page.waitForSelector("#games_dialog[open]");
  await page.locator("#games li").nth(place).locator(`[data-action="${action}"]`).click();
}

test("the list says what each game is, and resumes, reviews, copies, deletes and puts back", async (t) => {
  const { page, url } = await visit(t, OPENING, { initScript: hurry });
  assert.deepEqual(await listed(page), []);
  await playMove(page, "a1a2");
  const unfinished = await moves(page);
  await goTo(page, url + ABOUT_TO_LOSE);
  await playMove(page, "b2b3");
  const [lost, other] = await listed(page);
  assert.match(lost, /^You lost at move 6 · \w+ \d+, \d{4}.*children.*7\. An expert.*2 tigers face 15 children.*fewer than 15/);
  assert.match(other, /^Not finished at move 6/);

  await fromList(page, 1, "resume_game");
  await page.waitForURL(/a1a2/);
  assert.deepEqual([await settled(page), await moves(page)], ["your_move", unfinished]);
  await fromList(page, 0, "review");
  await said(page, "Move 5: the children played b2 to b3", "#decisive");
  await page.evaluate(() => void (navigator.clipboard.writeText = async (text) => void (globalThis.copied = text)));
  await fromList(page, 1, "copy_link");
  await said(page, "is copied", "#games_note");
  assert.match(await page.evaluate(() => globalThis.copied), /index\.html#rules=two-tigers&.*a1a2/);
  await look(page, "my-games");
  for (const [action, count] of [["delete", 1], ["put_back", 2], ["delete", 1]]) {
    await page.locator(`#games [data-action="${action}"]`).last().click();
    assert.equal((await stored(page)).length, count);
  }
  await page.reload();
  await settled(page);
  assert.equal((await listed(page)).length, 1);
});

test("two tabs that go different ways with one game keep both", async (t) => {
  const { page, url } = await visit(t, OPENING);
  await playMove(page, "a1a2");
  const tab = await secondTab(page, url);
  await playMove(page, "e1e2");
  await playMove(tab, "b1b2");
  const lines = (await stored(page)).map((game) => game.moves.join());
  assert.deepEqual(lines.sort(), [(await moves(page)).join(), (await moves(tab)).join()].sort());
});

test("each export on an origin has its own list, which its play.html shares", async (t) => {
  const { page, url } = await visit(t, OPENING);
  await playMove(page, "a1a2");
  for (const [path, count] of [["../other/index.html", 0], ["play.html", 1]]) {
    await goTo(page, new URL(path, url).href);
    assert.deepEqual([(await listed(page)).length, (await moves(page)).includes("a1a2")], [count, count > 0]);
  }
});

for (const version of ["v4", "v5"]) {
  test(`what the page of format ${version} kept is there, once`, async (t) => {
    const { page, url } = await visit(t, "#puzzle=2");
    await page.evaluate((kept) => void Object.assign(localStorage, JSON.parse(kept)), readFileSync(join(ROOT, "tests/data", version, "page/storage.json"), "utf8"));
    await goTo(page, url);
    await goTo(page, url);
    assert.deepEqual([await moves(page), await page.inputValue("#level"), (await listed(page)).length], [["T@b4", "T@d4", "c1c2", "d4e4"], "trained:level=4", 1]);
    await page.click("#puzzles");
    await said(page, "1✓", "#puzzle_list");
  });
}

test("blocked or full storage is said, and the games last for the visit", async (t) => {
  const blocked = () => Object.defineProperty(globalThis, "localStorage", { get() { throw new DOMException("", "SecurityError"); } });
  function full() {
    for (let size = 1 << 22; size > 0 && location.host; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // A smaller one may still fit.
      }
    }
  }
  for (const [initScript, words] of [[blocked, "does not let the page keep"], [full, "storage is full"]]) {
    const { page } = await visit(t, OPENING, { initScript });
    await playMove(page, "a1a2");
    await said(page, words, "#storage");
    assert.equal((await listed(page)).length, 1);
  }
});

test("a reload keeps the place in the lesson, a review and the editor, and a new game is the player's own", async (t) => {
  const { page } = await visit(t, ABOUT_TO_LOSE, { initScript: hurry });
  await playMove(page, "b2b3");
  await page.click("#review");
  await said(page, "Red was played");
  await page.reload();
  await page.waitForSelector("#decisive h2");
  assert.equal(await page.getAttribute('#moves [aria-current="true"]', "data-ply"), "4");
  await fromMenu(page, "#set_up");
  await page.selectOption("#to_move", "tigers");
  await page.reload();
  await page.waitForSelector('#status[data-state="editing"]');
  assert.equal(await page.inputValue("#to_move"), "tigers");
  await page.click("#cancel");
  for (const button of ["#how_to_play", "#lesson", '#moves [data-ply="33"]']) await page.click(button);
  await said(page, "a wall stands");
  await page.reload();
  await said(page, "a wall stands");
  await page.click("#new");
  await said(page, "fewer than 15", "#described");
  await page.keyboard.press("Escape");
  await page.click("#resume");
  await page.waitForSelector('#status[data-state="too_few_children"]');
});

test("the level changes from the game, and three losses bring an easier one", async (t) => {
  const { page, url } = await visit(t, OPENING);
  await page.selectOption("#level", "trained:level=5");
  await page.waitForURL(/level%3D5.*d4e4/);
  for (const seed of [1, 2, 3]) {
    await goTo(page, `${url}${ABOUT_TO_LOSE}&seed=${seed}`);
    await playMove(page, "b2b3");
    assert.equal(await page.isVisible("#suggested"), seed === 3);
  }
  await look(page, "suggestion");
  await page.click("#suggested");
  await page.waitForURL(/level%3D6/);
});

test("three wins bring a stronger level, and three losses as the tigers the fair game", async (t) => {
  const [won, lost] = ["position=TT11./11.../1..../.1.../.1111 c", "side=tigers&position=T.T11/111../111../...../....1 t"];
  for (const [start, text, words] of [[won, "b2b3", "Play level 4"], [lost, "a5b5", "Play a fair game"]]) {
    const { page, url } = await visit(t);
    for (const seed of [1, 2, 3]) {
      await goTo(page, `${url}#${start}&seed=${seed}`);
      await playMove(page, text);
      await page.waitForSelector("#rematch");
    }
    await said(page, words, "#suggestion");
  }
});

test("a link leaves its receiver's language alone, and reads the same when it is broken across lines", async (t) => {
  const { page, url } = await visit(t, `${OPENING}&lang=zh`);
  assert.equal(await page.getAttribute("html", "lang"), "en");
  const link = `${url}#rules=two-tigers%2Cplacement%3Db4%2Bd4&position=.....%2F.T.T.%2F.....%2F.....%2F33333+c&side=both&seed=1&moves=c1c2+b4b5`;
  for (let cut = link.indexOf("#") + 1; cut < link.length; cut += 11) {
    await goTo(page, url);
    page.once("dialog", (dialog) => dialog.accept(`${link.slice(0, cut)} ${link.slice(cut)} See you!`));
    await fromMenu(page, "#paste");
    await page.waitForSelector('#status[data-state="their_move"]');
    assert.deepEqual(await moves(page), ["c1c2", "b4b5"]);
  }
});

test("random actions in two tabs never lose a game", async (t) => {
  let seed = Number(process.env.SEED ?? 1);
  const below = (count) => (seed = (48271 * seed) % 2147483647) % count;
  const { page: first, url } = await visit(t, OPENING, { initScript: hurry });
  const tabs = [first, await secondTab(first, url)];
  /** The moves of each game, after each move of the player's in it. */
  const played = [];
  const pressIfThere = async (page, selector) => (await page.isVisible(selector)) && (await page.isEnabled(selector)) && page.click(selector);
  async function play(page) {
    if (!["your_move", "place", "looking_back_yours"].includes(await settled(page))) return;
    await clickAMove(page, page.locator(".movable"), below(100));
    await settled(page);
    played.push((await moves(page)).join());
  }
  async function variation(page) {
    for (let steps = 0; steps < 2; steps++) await pressIfThere(page, "#previous").then(() => settled(page));
    await play(page);
  }
  const ACTIONS = [
    play,
    play,
    play,
    variation,
    async function lesson(page) {
      for (const button of ["#how_to_play", "#lesson"]) await page.click(button);
      await page.waitForSelector('.panel[data-mode="lesson"]');
      await settled(page);
      await playMove(page, "a1a2");
      played.push((await moves(page)).join());
    },
    async function puzzle(page) {
      await page.goto(`${url}#puzzle=${[40, 69, 101][below(3)]}`);
      for (const button of ["#solution", "#play_on"]) await settled(page).then(() => pressIfThere(page, button));
    },
    async function link(page) {
      await page.goto(url + [OPENING, ABOUT_TO_LOSE, new URL(tabs[below(2)].url()).hash][below(3)]);
      await play(page);
    },
    async function review(page) {
      if (!(await page.isEnabled("#review_so_far")) || (await moves(page)).length > 20) return;
      await fromMenu(page, "#review_so_far");
      await page.waitForSelector("#judged");
      await play(page);
    },
    async (page) => (await page.isVisible("#level")) && page.selectOption("#level", `trained:level=${1 + below(5)}`),
    (page) => page.reload(),
    (page) => goTo(page, url),
    (page) => pressIfThere(page, "#resume"),
    async (page) => played.length > 0 && fromList(page, below((await stored(page)).length), "resume_game"),
    async function newGame(page) {
      for (const button of ["#new", "#start"]) await page.click(button);
    },
  ];
  for (let step = 0; step < Number(process.env.STEPS ?? 120); step++) {
    const [page, action] = [tabs[below(2)], ACTIONS[below(ACTIONS.length)]];
    await page.bringToFront();
    await action(page);
    await page.waitForTimeout(30);
    await settled(page);
    const kept = (await stored(page)).map((game) => game.moves.join());
    assert.deepEqual(played.filter((line) => !kept.some((game) => game.startsWith(line))), [], `step ${step}: ${action}`);
  }
  assert.ok(played.length > 20 && (await listed(first)).length > 10);
});

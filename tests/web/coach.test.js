// What the page says of a game is what its board shows.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { WORDS } from "../../src/export/page/words.js";
import { DESKTOP, PHONE, fromMenu, hurry, laohu, move, open, point, said, scratch, settled } from "./harness.js";

laohu("export", "trained", "--out", "model", "--web");
const FILE = pathToFileURL(join(scratch, "model/play.html")).href;
const LOST = "#rules=two-tigers,resign_below=15&moves=T@b4+T@e5+c1c2+e5d5+a1a2+d5e5+b1b2+e5d5+b2b3+b4b2";

async function game(t, hash, options = { initScript: hurry }) {
  const page = await open(t, FILE + hash, { ...DESKTOP, ...options });
  await settled(page);
  return page;
}

async function drill(t, options) {
  const page = await game(t, LOST, options);
  await page.click("#review");
  await page.click("#learn");
  await said(page, "In the game you played b2 to b3. The child on b3 can now be eaten.");
  return page;
}

test("a mistake comes with its reason, and only a move that cures it is praised", async (t) => {
  const page = await drill(t);
  const address = page.url();
  assert.equal(await settled(page), "drill");
  await move(page, "b2b3");
  await said(page, "The child on b3 can now be eaten. Try another move.");
  await settled(page);
  await move(page, "b2b1");
  await said(page, "is a good move");
  await page.click("#next_mistake");
  await said(page, "Well done!");
  assert.deepEqual([await settled(page), page.url()], ["too_few_children", address]);
});

test("a move that leaves the same child in danger is refused, and skipping earns no praise", async (t) => {
  const page = await game(t, "#rules=two-tigers,resign_below=15&position=....T/.T.../.1.../...../33332 c&moves=a1a2+b4b2");
  await page.click("#review");
  await page.click("#learn");
  await said(page, "The child on b3 can now be eaten");
  await settled(page);
  await move(page, "e1e2");
  await said(page, "The child on b3 can now be eaten. Try another move.");
  await page.click("#next_mistake");
  await said(page, "You found 0 of 1");
  assert.doesNotMatch(await page.textContent("#message"), /Well done/);
});

test("the answer and the editor, asked for while a line is played out, have the game's own state", async (t) => {
  const page = await drill(t, {});
  await page.waitForSelector('.eaten[data-point="b3"]');
  await page.click("#better");
  await page.waitForTimeout(2000);
  assert.match(await page.textContent("#message"), /^Better: /);
  assert.match(await point(page, "b2").getAttribute("aria-label"), /a child/);
  await move(page, "b2b3");
  await page.waitForSelector('.eaten[data-point="b3"]');
  await fromMenu(page, "#set_up");
  assert.match(await point(page, "b2").getAttribute("aria-label"), /a child/);
});

test("the child that a wrong try's sentence names is the one that is eaten", async (t) => {
  for (const [puzzle, tried] of [[3, "e3d3"], [37, "a3a4"]]) {
    const page = await game(t, `#puzzle=${puzzle}`, {});
    await move(page, tried);
    const eaten = await page.getAttribute(".eaten", "data-point");
    assert.match(await page.textContent("#message"), new RegExp(`on ${eaten}`));
  }
});

test("a wrong try whose fault is not a simple one is still explained", async (t) => {
  const page = await game(t, "#puzzle=61");
  await move(page, "c2d2");
  await said(page, /^After c2 to d2 [^.]+\. .+\. Try another move/);
});

test("each control that a text names is one of the page's, in both languages", () => {
  for (const language of [0, 1]) {
    const texts = Object.values(WORDS).map((pair) => pair[language]);
    const named = texts.flatMap((text) => [...text.matchAll(/“(.+?)”/g)].map((found) => found[1]));
    assert.ok(named.length > 4);
    assert.deepEqual(named.filter((name) => !texts.some((text) => text.startsWith(name))), []);
  }
});

test("a review names a win that was thrown away in a game that goes on, and a game that was lost from the start", async (t) => {
  const thrown = await game(t, "#side=both&position=.111./.11../11T.T/1..11/..11. c&moves=d2c2");
  await fromMenu(thrown, "#review_so_far");
  await said(thrown, /Move 1: the children played d2 to c2.*I think it was a win for the children/, "#decisive");
  assert.match(await thrown.textContent("#judge"), /the computer's opinion/);
  assert.doesNotMatch(await thrown.textContent("#judged"), /best play/);
  const hopeless = await game(t, "#side=tigers&position=T.T11/111../111../...../....1 t&moves=a5b5+a4a5+c5b5");
  await fromMenu(hopeless, "#review_so_far");
  await said(hopeless, "The children were winning from the very start", "#decisive");
});

test("a hint after a puzzle agrees with the puzzle", async (t) => {
  const page = await game(t, "#puzzle=69");
  await page.click("#solution");
  await said(page, "That wins in");
  await page.click("#play_on");
  await page.waitForSelector('#status[data-state="your_move"]');
  await page.click("#hint");
  await said(page, "With best play the children win");
});

test("the move limit is told in good time", async (t) => {
  await said(await game(t, "#rules=two-tigers-fixed,max_plies=50&side=both&moves=c1c2+b4b5+a1a2"), "Moves left before it is a draw: 47");
});

test("no level's fair game is called a lost one", async (t) => {
  const page = await game(t, "");
  await page.click("#new");
  await page.check('[name="side"][value="tigers"]');
  await page.selectOption("#rules", "fair");
  for (let level = 1; level <= 8; level++) {
    await page.selectOption("#player", `trained:level=${level}`);
    await page.waitForTimeout(100);
    assert.doesNotMatch(await page.textContent("#described"), /tigers lose/);
  }
});

test("on a phone no stack covers a letter", async (t) => {
  const page = await game(t, "#rules=three-tigers", PHONE);
  const edges = (selector, edge) => page.locator(selector).evaluateAll((all, edge) => all.map((each) => each.getBoundingClientRect()[edge]), edge);
  assert.ok(Math.max(...(await edges(".piece svg", "bottom"))) <= Math.min(...(await edges(".file", "top"))) + 3);
});

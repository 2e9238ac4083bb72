import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, clickAMove, look, open, point, serve } from "./harness.js";

async function settled(page) {
  await page.waitForSelector('#status[data-state]:not([data-state="thinking"])');
  return page.getAttribute("#status", "data-state");
}
const moves = async (page) => (await page.textContent("#moves")).split(" ").filter(Boolean);

test("a whole game is played by clicking, and its link restores it", async (t) => {
  const page = await open(t, `${await serve(t)}#side=tigers&player=trained:sims=16&moves=`);
  let turn = 0;
  for (; ["place", "your_move"].includes(await settled(page)); turn++) {
    await clickAMove(page, page.locator('.point:has(use[href="#tiger"])'), turn);
  }
  assert.ok(turn > 10);
  assert.match(await page.textContent("#status"), /The children win|The tigers win|A draw/);
  await look(page, "serve-end");

  const again = await open(t, page.url());
  assert.equal(await settled(again), await settled(page));
  assert.deepEqual(await moves(again), await moves(page));
});

test("hints, refusals, the keyboard and undo work", async (t) => {
  const opening = "T@b4 T@d4 c1c2 d4d3 b1b2 b4c4 d1d2 c4c3 a1a2 d3e3";
  const page = await open(t, `${await serve(t)}#player=heuristic&moves=${opening.replaceAll(" ", "+")}`);
  await settled(page);
  await point(page, "b2").click();
  await point(page, "b4").click();
  assert.match(await page.textContent("#message"), /one step along a line/);
  await page.click("#hint");
  await page.waitForSelector(".hinted");
  assert.match(await page.textContent("#message"), /^Try [a-e1-5]{4}\. The agent rates it/);
  await look(page, "serve");

  await page.keyboard.press("Escape");
  await point(page, "c1").focus();
  for (const key of ["ArrowRight", "ArrowRight", "Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await settled(page);
  assert.deepEqual([(await moves(page))[10], (await moves(page)).length], ["e1e2", 12]);
  await page.click("#undo");
  await settled(page);
  assert.equal((await moves(page)).join(" "), opening);
});

test("it works by touch on a phone, in Chinese, and names the forbidden triangle", async (t) => {
  const page = await open(t, await serve(t), { ...PHONE, locale: "zh-CN" });
  for (const [menu, choice] of [["#rules", "three-tigers"], ["#side", "tigers"]]) {
    await settled(page);
    await page.selectOption(menu, choice);
  }
  for (const name of ["b4", "a4", "a5"]) {
    await settled(page);
    await point(page, name).tap();
  }
  assert.match(await page.textContent("#message"), /定子三角阵/);
  await look(page, "serve-phone");
  await page.tap("#language");
  assert.match(await page.textContent("#message"), /fixed triangle/);
});

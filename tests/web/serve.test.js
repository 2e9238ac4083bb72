import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, fromMenu, laohu, look, moves, open, playOut, point, serve, settled } from "./harness.js";

const OPENING = "T@b4 T@d4 c1c2 d4d3 b1b2 b4c4 d1d2 c4c3 a1a2 d3e3";
const link = (url, played) => `${url}#player=heuristic&moves=${played.replaceAll(" ", "+")}`;

test("a whole game is played by clicking, and its link restores it", async (t) => {
  const page = await open(t, `${await serve(t)}#side=tigers&player=trained:sims=16&moves=`);
  await playOut(page);
  assert.ok((await moves(page)).length > 20);
  assert.match(await page.textContent("#status"), /The children win|The tigers win|A draw/);
  await look(page, "serve-end");

  const again = await open(t, page.url());
  assert.equal(await settled(again), await settled(page));
  assert.deepEqual(await moves(again), await moves(page));
});

test("hints, refusals, the keyboard and undo work", async (t) => {
  const page = await open(t, link(await serve(t), OPENING));
  await settled(page);
  await point(page, "b2").click();
  await point(page, "b4").click();
  assert.match(await page.textContent("#message"), /one step along a line/);
  await page.click("#hint");
  await page.waitForSelector(".arrows .good", { state: "attached" });
  assert.match(await page.textContent("#message"), /^Try [a-e][1-5] to [a-e][1-5]\. (I think the children can win|I am not sure)/);
  await look(page, "serve");

  await page.keyboard.press("Escape");
  await point(page, "c1").focus();
  for (const key of ["ArrowRight", "ArrowRight", "Enter", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await settled(page);
  assert.deepEqual([(await moves(page))[10], (await moves(page)).length], ["e1e2", 12]);
  await page.evaluate(() => document.activeElement.blur());
  await page.keyboard.press("ArrowLeft");
  await settled(page);
  assert.equal(await page.textContent('#moves [aria-current="true"]'), "11. e1e2");
  await page.keyboard.press("End");
  await settled(page);
  await page.click("#undo");
  await settled(page);
  await page.reload();
  await settled(page);
  assert.equal((await moves(page)).join(" "), OPENING);
});

test("it works by touch on a phone, in Chinese, and names the forbidden triangle", async (t) => {
  const page = await open(t, await serve(t), { ...PHONE, locale: "zh-CN" });
  await settled(page);
  await page.tap("#new");
  await page.check('[name="side"][value="tigers"]');
  await page.selectOption("#rules", "three-tigers");
  await page.tap("#start");
  await page.waitForURL(/three-tigers/);
  for (const name of ["b4", "a4", "a5"]) {
    await settled(page);
    await point(page, name).tap();
  }
  assert.match(await page.textContent("#message"), /定子三角阵/);
  assert.deepEqual(await page.locator(".forbidden").evaluateAll((all) => all.map((each) => each.dataset.point)), ["a4", "b4", "a5"]);
  await look(page, "serve-phone");
  await page.tap("#language");
  assert.match(await page.textContent("#message"), /fixed triangle/);
  await page.goto(new URL("/", page.url()).href);
  await settled(page);
  assert.equal(await page.title(), "Tigers Eat Children");
});

test("Back returns to a game that was left, and a stray character does not spoil its link", async (t) => {
  const page = await open(t, link(await serve(t), `${OPENING}).`));
  await settled(page);
  await page.click("#new");
  await page.click("#start");
  await page.waitForURL((url) => !url.hash.includes("d3e3"));
  await page.goBack();
  await page.getByText("10. d3e3").waitFor();
  assert.equal((await moves(page)).join(" "), OPENING);
});

test("a tap on a home with a dot moves there", async (t) => {
  const page = await open(t, link(await serve(t), OPENING));
  await settled(page);
  for (const name of ["e1", "d1"]) await point(page, name).click();
  await settled(page);
  assert.equal((await moves(page))[10], "e1d1");
});

test("a lost answer pauses the game, and it goes on from there", async (t) => {
  const page = await open(t, link(await serve(t), OPENING));
  await settled(page);
  await page.route("**/api/move", (route) => route.fulfill({ body: "cut o" }), { times: 1 });
  for (const name of ["e1", "e2"]) await point(page, name).click();
  await page.click("#retry");
  assert.deepEqual([await settled(page), (await moves(page)).length], ["your_move", 12]);
});

test("with tables, a position that is set up shows each move's solved result", async (t) => {
  const rules = "two-tigers,children=5,resign_below=5";
  laohu("solve", "--rules", rules, "--out", "tables");
  const page = await open(t, await serve(t, "--rules", rules, "--tables", "tables"));
  await settled(page);
  await fromMenu(page, "#set_up");
  await page.click("#clear");
  for (const name of ["a5", "a5", "e5", "e5", "a2", "b2", "c2", "d2", "e2"]) await point(page, name).click();
  await page.click("#done");
  await page.waitForURL(/position=T\.\.\.T/);
  await settled(page);
  assert.match(await page.textContent("#solved"), /With best play.*a2a3/);
});

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DESKTOP, PHONE, laohu, look, open, point, scratch, settled } from "./harness.js";

const STUDY = `
[study]
players = ["random", "heuristic:depth=2", "trained:sims=4"]
games = 12
[[rule_sets]]
name = "<script>alert(1)</script>"
[[rule_sets]]
name = "=1+1"
children = "11..13"
[[rule_sets]]
placement = ["a3 b3", "b4 d4", "a5 e5"]
`;
const report = (folder) => pathToFileURL(join(scratch, folder, "report.html")).href;

writeFileSync(join(scratch, "study.toml"), STUDY);
laohu("balance", "study.toml", "--out", "study");
laohu("balance", "--out", "verdict");
laohu("balance", "--compare", "must_capture=true", "--out", "comparison");
laohu("train", "smoke", "--out", "run");
laohu("sweep", "smoke", "--vary", "network.width=16,32", "--vary", "learner.learning_rate=0.004,0.007", "--seeds", "2", "--out", "sweep");
laohu("ladder", "run:sims=4", "random", "--out", "ladder");

for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: { ...PHONE, viewport: { width: 360, height: 740 } } })) {
  test(`every report opens offline on a ${name}`, async (t) => {
    for (const folder of ["study", "verdict", "comparison", "run", "ladder", "sweep"]) {
      const page = await open(t, report(folder), { ...device, offline: true });
      assert.ok(await page.locator("figure:visible").first().isVisible());
      await look(page, `${folder}-${name}`);
    }
  });

  test(`no name or column of a ladder or a sweep is off the screen of a ${name}`, async (t) => {
    for (const folder of ["ladder", "sweep"]) {
      const page = await open(t, report(folder), device);
      assert.ok(await page.locator(".headline").isVisible());
      const isOffScreen = (cells) => cells.filter((cell) => cell.getBoundingClientRect().right > innerWidth).map((cell) => cell.textContent);
      assert.deepEqual(await page.locator("td, th").evaluateAll(isOffScreen), []);
    }
  });

  for (const [folder, locale, start, play] of [["verdict", "en", "2 tigers face 15 children", "Play this game"], ["comparison", "zh-CN", "2 只老虎对 15 个小孩", "这样下一局"]]) {
    test(`from a ${folder} in ${locale} on a ${name}, a reader sees the rules and plays the fair game`, async (t) => {
      const page = await open(t, report(folder), { ...device, locale });
      assert.ok((await page.getByText(start).isVisible()) && (await page.locator(".start svg:visible").count()) === 1);
      await look(page, `${folder}-${name}-${locale}`);
      const offer = page.getByRole("link", { name: play }).first();
      const rules = await offer.locator("+ code").textContent();
      const [game] = await Promise.all([page.waitForEvent("popup"), offer.click()]);
      assert.equal(await settled(game), "your_move");
      for (const name of ["c1", "c2"]) await point(game, name).click();
      await game.waitForSelector('#moves [data-ply="4"]');
      assert.deepEqual([new URLSearchParams(new URL(game.url()).hash.slice(1)).get("rules"), await game.getAttribute("html", "lang")], [rules, locale.slice(0, 2)]);
      await look(game, `${folder}-${name}-${locale}-game`);
      await page.locator("button.language:visible").click();
      assert.equal(await page.getByText(start).isVisible(), false);
      await look(page, `${folder}-${name}-other-language`);
    });
  }
}

test("a study's names stay text, and its games can be stepped through", async (t) => {
  const page = await open(t, report("study"));
  const text = await page.textContent("body");
  assert.ok(text.includes("<script>alert(1)</script>") && text.includes("=1+1"));
  await page.locator("details").evaluateAll((all) => all.forEach((each) => (each.open = true)));
  const game = page.locator(".game").first();
  assert.equal(await game.locator("circle").count(), 5);
  await game.getByLabel("next move").click();
  assert.match(await game.locator("output").textContent(), /^ply 1: T@/);
  assert.equal(await game.locator("circle").count(), 6);
});

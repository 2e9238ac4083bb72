import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DESKTOP, PHONE, laohu, look, open, scratch } from "./harness.js";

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
laohu("balance", "--minutes", "0.5", "--out", "verdict");
laohu("balance", "--minutes", "0.5", "--compare", "must_capture=true", "--out", "comparison");
laohu("train", "smoke", "--out", "run");
laohu("sweep", "smoke", "--vary", "network.width=16,32", "--vary", "learner.learning_rate=0.004,0.007", "--seeds", "2", "--out", "sweep");
laohu("ladder", "run:sims=4", "random", "--out", "ladder");

for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`every report opens offline on a ${name}`, async (t) => {
    for (const folder of ["study", "verdict", "comparison", "run", "ladder", "sweep"]) {
      const page = await open(t, report(folder), { ...device, offline: true });
      assert.ok(await page.locator("figure").first().isVisible());
      await look(page, `${folder}-${name}`);
    }
  });

  test(`a verdict's three answers are on the first screen of a ${name}`, async (t) => {
    const page = await open(t, report("verdict"), device);
    for (const words of ["With best play the children win", /^At level/, "between casual players"]) {
      const { y, height } = await page.getByText(words).boundingBox();
      assert.ok(y + height <= device.viewport.height, String(words));
    }
  });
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

// What `laohu export` writes, on a plain file server.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DESKTOP, PHONE, ROOT, SIDEWAYS, laohu, look, moves, open, playOut, scratch, serveFiles, settled } from "./harness.js";

laohu("export", "trained", "--out", "model", "--web");
const exported = (t) => serveFiles(t, (path) => join(scratch, "model", path));

test("a whole game is played and reviewed", async (t) => {
  const page = await open(t, `${await exported(t)}#side=tigers&player=trained:level=7&seed=1`);
  await playOut(page);
  assert.match(await page.textContent("#status"), /^The children win/);
  const played = await moves(page);
  await page.click("#review");
  await page.waitForSelector("#graph polyline");
  assert.equal((await page.getAttribute("#graph polyline", "points")).split(" ").length, played.length + 1);
  await page.click("#first");
  assert.deepEqual([await settled(page), await moves(page)], ["looking_back_yours", played]);
});

test("a turning point can be tried again", async (t) => {
  const page = await open(t, `${await exported(t)}#rules=two-tigers,resign_below=15&moves=T@b4+T@e5+c1c2+e5d5+c2c3+b4c4+a1a2+c4c2`);
  await settled(page);
  await page.click("#review");
  await page.locator("#turning_points button").first().click();
  await page.waitForSelector(".hinted");
  assert.match(await page.textContent("#message"), /^Try .* this time/);
  await look(page, "review");
});

for (const [name, device] of Object.entries({ desktop: DESKTOP, phone: PHONE, sideways: SIDEWAYS })) {
  test(`the lesson is stepped through, and the board fits: ${name}`, async (t) => {
    for (const locale of ["en", "zh-CN"]) {
      const page = await open(t, await exported(t), { ...device, locale });
      await settled(page);
      await page.click("#lesson");
      await page.click('#moves [data-ply="33"]');
      await page.getByText(/a wall stands|人墙/).waitFor();
      assert.ok((await page.locator(".frame").boundingBox()).height <= device.viewport.height);
      await look(page, `page-${name}-${locale}`);
    }
  });
}

test("a damaged link or model is said to be so", async (t) => {
  const page = await open(t, `${await exported(t)}#moves=T@b4+T@d4+c1c5`);
  await page.getByText("That link is damaged after move 2").waitFor();
  writeFileSync(join(scratch, "short"), readFileSync(join(scratch, "model/model.safetensors")).subarray(0, 9999));
  const url = await serveFiles(t, (path) => join(scratch, path.endsWith("safetensors") ? "short" : `model/${path}`));
  await (await open(t, url)).getByText("model.safetensors is damaged").waitFor();
});

test("the ONNX example chooses the manifest's moves", async (t) => {
  const url = await serveFiles(t, (path) => join(path.startsWith("/model/") ? scratch : join(ROOT, "examples/web"), path));
  const { examples } = JSON.parse(readFileSync(join(scratch, "model/manifest.json"), "utf8"));
  const page = await open(t, url);
  const chosen = page.locator("td:nth-child(2)");
  await chosen.nth(examples.length - 1).waitFor();
  assert.deepEqual(await chosen.allTextContents(), examples.map((example) => example.move));
  await look(page, "onnx");
});

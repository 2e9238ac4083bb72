// docs/play.html from the disk, in Chromium and in Firefox. Only Puppeteer drives Debian's Firefox.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { CHROMIUM, ROOT, which } from "./harness.js";

const FILE = pathToFileURL(join(ROOT, "docs/play.html")).href;
const PUZZLES = readFileSync(join(ROOT, "src/export/page/puzzles.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
const BROWSERS = {
  Chromium: CHROMIUM,
  Firefox: { browser: "firefox", executablePath: process.env.FIREFOX ?? which("firefox-esr"), extraPrefsFirefox: { "network.dns.disabled": true } },
};

for (const [name, options] of Object.entries(BROWSERS)) {
  test(`${name} plays a whole game by dragging, reviews it and solves a puzzle`, async (t) => {
    const browser = await puppeteer.launch({ ...options, defaultViewport: { width: 1100, height: 720 } });
    t.after(() => browser.close());
    const [page, faults] = [await browser.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => /^(blob|data):/.test(request.url()) || request.url().startsWith(FILE) || faults.push(request.url()));

    const text = (selector) => page.$eval(selector, (element) => element.textContent);
    const points = (selector) => page.$$eval(selector, (all) => all.map((each) => each.dataset.point));
    async function settled() {
      await page.waitForSelector('#status:not([data-state="thinking"], [data-state="loading"])');
      return page.$eval("#status", (element) => element.dataset.state);
    }
    async function moveTo(point, nudge = 0) {
      const { x, y, width } = await (await page.$(`[data-point="${point}"]`)).boundingBox();
      await page.mouse.move(x + width / 2 + nudge, y + width / 2, { steps: 2 });
    }
    /** `choose` picks among the dots that appear once the piece is lifted. */
    async function drag(from, choose) {
      await moveTo(from);
      await page.mouse.down();
      await moveTo(from, 12);
      await page.waitForSelector(`.selected[data-point="${from}"]`);
      await moveTo(choose(await points(".legal")) ?? from);
      await page.mouse.up();
    }

    await page.goto(`${FILE}#rules=two-tigers,resign_below=15&player=trained:level=7&seed=1&lang=en`);
    let turn = 0;
    for (; (await settled()) === "your_move"; turn++) {
      const movable = await points(".movable");
      // A blocked child can be lifted too, so each is tried in turn.
      await drag(movable[turn % movable.length], (dots) => dots.at(-1));
      assert.ok(turn < 100, "the game does not end");
    }
    assert.ok(turn >= 3);
    assert.match(await text("#status"), /^The tigers win/);
    await page.click("#review");
    await page.waitForSelector("#decisive h2");
    assert.match(await text("#decisive"), /the children played .* Better: /);

    await settled();
    await page.click("#puzzles");
    await page.waitForSelector('#status[data-state^="puzzle"]');
    await drag(PUZZLES[0].solution.slice(0, 2), () => PUZZLES[0].solution.slice(2));
    await page.waitForFunction(() => document.querySelector("#message").textContent.startsWith("Right!"));
    await page.reload();
    await settled();
    assert.match(await text("#about"), /Solved: 1 of/);
    assert.deepEqual(faults, []);
  });
}

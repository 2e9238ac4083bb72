// docs/play.html as a new player meets it: in each browser, from the disk and from a server. The opponent
// needs no model, and the game is lost at the first capture, which any judge sees.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { WORDS } from "../../src/export/page/words.js";
import { BROWSERS } from "./drivers.js";
import { ROOT, serveFiles } from "./harness.js";

const PAGE = join(ROOT, "docs/play.html");
const PUZZLE = JSON.parse(readFileSync(join(ROOT, "src/export/page/puzzles.jsonl"), "utf8").split("\n")[0]);
const VISITS = [
  { viewport: { width: 1024, height: 720 }, lang: "en", open: () => pathToFileURL(PAGE).href },
  { viewport: { width: 320, height: 640 }, lang: "zh", open: (t) => serveFiles(t, () => PAGE) },
];
// With SWAP_LANGUAGES set, each size is seen in the other language.
if (process.env.SWAP_LANGUAGES) [VISITS[0].lang, VISITS[1].lang] = ["zh", "en"];

for (const [name, launch] of Object.entries(BROWSERS)) {
  for (const { viewport, lang, open } of VISITS) {
    test(`${name}, ${viewport.width} wide, ${lang}: a game by dragging, a hint, a review, a puzzle and the list of games`, async (t) => {
      const browser = await launch(t, viewport);
      const said = (key) => WORDS[key][lang === "zh" ? 1 : 0].split("{")[0];
      const text = (selector) => browser.run((selector) => document.querySelector(selector).textContent, selector);
      const points = (selector) => browser.run((selector) => [...document.querySelectorAll(selector)].map((each) => each.dataset.point), selector);
      async function until(selector) {
        for (let tries = 0; !(await browser.run((selector) => Boolean(document.querySelector(selector)), selector)); tries++) {
          assert.ok(tries < 1200, `${selector} never came`);
          await sleep(50);
        }
      }
      async function settled() {
        await until('#status:not([data-state="thinking"], [data-state="loading"])');
        return browser.run(() => document.querySelector("#status").dataset.state);
      }
      async function look(view) {
        assert.ok(await browser.run(() => document.documentElement.scrollWidth <= innerWidth), `${view} is too wide`);
        if (process.env.SCREENSHOTS) await browser.screenshot(join(process.env.SCREENSHOTS, `${name}-${viewport.width}-${lang}-${view}.png`));
      }
      async function moveTo(point, nudge = 0) {
        const { x, y, width } = await browser.run((point) => document.querySelector(`[data-point="${point}"]`).getBoundingClientRect().toJSON(), point);
        await browser.moveTo(x + width / 2 + nudge, y + width / 2);
      }
      /** `choose` picks among the dots that appear once the piece is lifted. */
      async function drag(from, choose) {
        await moveTo(from);
        await browser.press();
        await moveTo(from, 12);
        await until(`.selected[data-point="${from}"]`);
        await moveTo(choose(await points(".legal")) ?? from);
        await browser.release();
      }

      await browser.goto(`${await open(t)}#rules=two-tigers,resign_below=15&player=heuristic&seed=1&language=${lang}`);
      await settled();
      assert.equal(await browser.run(() => innerWidth), viewport.width);
      await browser.click("#hint");
      await until(".arrows .good");
      assert.ok((await text("#message")).startsWith(said("advice")));
      await look("hint");
      let turn = 0;
      for (; (await settled()) === "your_move"; turn++) {
        const movable = await points(".movable");
        // A blocked child can be lifted too, so each is tried in turn.
        await drag(movable[turn % movable.length], (dots) => dots.at(-1));
        assert.ok(turn < 100, "the game does not end");
      }
      assert.deepEqual([turn >= 2, await settled()], [true, "too_few_children"]);
      await browser.click("#review");
      await until("#decisive h2");
      await settled();
      await look("review");

      await browser.click("#puzzles");
      await until('#status[data-state^="puzzle"]');
      const [from, to] = [PUZZLE.solution.slice(0, 2), PUZZLE.solution.slice(2)];
      await drag(from, (dots) => dots.find((dot) => dot !== to));
      await until(".arrows .bad");
      await settled();
      await look("wrong");
      await drag(from, () => to);
      await until("#next_puzzle.main");
      await settled();
      assert.ok((await text("#message")).startsWith(said("puzzle_right")));
      await browser.reload();
      await settled();
      assert.equal(await text("#puzzle_list .solved"), "1✓");
      await browser.click("#my_games");
      await until("#games li");
      assert.ok((await text("#games h3")).startsWith(said("you_lost")));
      await look("games");
      await browser.click('#games [data-action="resume_game"]');
      await until('#status[data-state="too_few_children"]');
      assert.deepEqual(browser.faults, []);
    });
  }
}

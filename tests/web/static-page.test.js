// What `laohu export` writes, from the disk and on a plain file server.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { DESKTOP, PHONE, ROOT, SIDEWAYS, fromMenu, hurry, laohu, look, move, moves, open, playOut, point, scratch, serveFiles, settled } from "./harness.js";

laohu("export", "trained", "--out", "model", "--web");
const FILE = pathToFileURL(join(scratch, "model/play.html")).href;
const LOST = "#rules=two-tigers,resign_below=15&moves=T@b4+T@e5+c1c2+e5d5+a1a2+d5e5+b1b2+e5d5+b2b3+b4b2";

async function game(t, hash = "", device = DESKTOP) {
  const page = await open(t, FILE + hash, device);
  await settled(page);
  return page;
}

test("index.html works from the disk, and from a host that knows no type but HTML", async (t) => {
  const hosted = await serveFiles(t, (path) => join(scratch, "model", path), { ".html": "text/html", ".css": "text/css" });
  for (const url of [hosted, FILE.replace("play.html", "index.html")]) assert.equal(await settled(await open(t, url)), "your_move");
});

test("each game's search chooses as the binary does", async (t) => {
  for (const rules of ["two-tigers", "two-tigers-home", "two-tigers,retreat=never", "three-tigers"]) {
    laohu("eval", "trained:level=4", "--against", "trained:level=4", "--rules", rules, "--games", "1", "--save", rules);
    const { positions } = JSON.parse(laohu("replay", rules, "--game", "1", "--json"));
    writeFileSync(join(scratch, "positions"), positions.slice(10, 16).join("\n"));
    const page = await game(t);
    for (const line of laohu("analyse", "trained:sims=64", "--rules", rules, "--positions", "positions", "--json").trim().split("\n")) {
      const { position, move } = JSON.parse(line);
      const side = position.endsWith("t") ? "children" : "tigers";
      await page.goto(`${FILE}#${new URLSearchParams({ rules, position, side, player: "trained:sims=64" })}`);
      await page.waitForURL(/moves=./);
      assert.equal(new URL(page.url()).hash.split("moves=")[1], move, position);
    }
  }
});

test("a review leads with the move that decided the game, and leaves the game as it is", async (t) => {
  for (const side of ["children", "tigers"]) {
    const page = await game(t, `${LOST}&side=${side}`);
    const address = page.url();
    await page.click("#review");
    await page.waitForSelector(".arrows .bad", { state: "attached" });
    assert.match(await page.textContent("#decisive"), /Move 9: the children played b2 to b3. The child on b3 can now be eaten/);
    await page.locator("#decisive").getByText("Show").click();
    await page.waitForSelector('.eaten[data-point="b3"]');
    await settled(page);
    assert.match(await point(page, "b2").getAttribute("aria-label"), /a child/);
    assert.equal(await page.locator("#learn").isVisible(), side === "children");
    assert.equal(page.url(), address);
  }
});

async function reviewed(t, device) {
  const page = await game(t, LOST, device);
  await page.click("#review");
  await page.waitForSelector("#decisive h2");
  await settled(page);
  return page;
}

test("a tap on the graph goes to that move, and no mark is clipped", async (t) => {
  const page = await reviewed(t, PHONE);
  await page.locator("#graph_ply").scrollIntoViewIfNeeded();
  const { width } = await page.locator("#graph_ply").boundingBox();
  await page.tap("#graph_ply", { position: { x: 0.31 * width, y: 20 } });
  await page.waitForSelector('#moves [data-ply="3"][aria-current="true"]');
  assert.ok(await page.locator("#moves .turning").evaluate((mark) => {
    mark.textContent = "599. b2b3 ??";
    return mark.scrollWidth <= mark.clientWidth;
  }));
});

test("a wrong try at a puzzle is played out with the reply that refutes it", async (t) => {
  const page = await game(t, "#puzzle=3");
  for (const name of ["b4", "a4"]) await point(page, name).click();
  await page.waitForSelector(".eaten");
  assert.match(await page.textContent("#message"), /the game is lost\. The .+\. Try another move/);
  assert.deepEqual([await settled(page), await moves(page)], ["puzzle_draw", []]);
  await fromMenu(page, "#set_up");
  await page.click("#done");
  await page.getByText("With best play it is a draw").waitFor();
});

test("the rules' pictures are turned as the board is, and a mistake in one's own rules is told plainly", async (t) => {
  const page = await game(t, "#side=tigers");
  await page.click("#how_to_play");
  assert.equal(await page.locator("#instructions .homes").first().getAttribute("y"), await page.locator("#board .homes").getAttribute("y"));
  await page.keyboard.press("Escape");
  await page.click("#new");
  await page.selectOption("#rules", "own");
  for (const [children, words] of [["3", "There can be 5 to 25 children"], ["5", "With 5 children they would lose before the first move"]]) {
    await page.fill("#own_children", children);
    await page.locator("#described").getByText(words).waitFor();
  }
});

test("a weak model's page names no levels, offers no fair games, and does not judge", async (t) => {
  laohu("export", join(ROOT, "tests/data/v3/model.safetensors"), "--out", "weak", "--web");
  const page = await open(t, pathToFileURL(join(scratch, "weak/play.html")).href + LOST);
  await settled(page);
  assert.deepEqual([await page.locator("#review").isVisible(), await page.locator("#hint").isVisible()], [false, false]);
  await page.click("#new");
  assert.deepEqual(await page.locator("#player option").allTextContents(), [..."12345678"]);
  assert.equal(await page.locator('#rules [value="fair"]').count(), 0);
  await page.check('[name="side"][value="tigers"]');
  await page.selectOption("#rules", "two-tigers");
  await page.locator("#described").getByText("the tigers lose this game").waitFor();
  assert.doesNotMatch(await page.textContent("#described"), /fair/);
  assert.match(await page.textContent("#about"), /gives no hints or reviews/);
});

test("a move after which the reply can repeat a third time is marked", async (t) => {
  const position = "...../.T.T./...../1..../23333 c";
  const page = await game(t, `#side=both&position=${position}&moves=a2b2+b4b5+b2a2+b5b4+a2b2+b4b5`);
  assert.match(await page.textContent("#message"), /lets the reply do so/);
  const squares = () => page.locator(".repeating").evaluateAll((all) => all.map((each) => each.dataset.point));
  assert.deepEqual(await squares(), ["a2"]);
  await point(page, "b2").click();
  assert.deepEqual(await squares(), ["a2"]);
  await page.click("#hint");
  await page.waitForSelector(".arrows *", { state: "attached" });
  assert.match(await page.textContent("#message"), /lets the reply do so/);
});

test("two people take turns, and see the threat, the capture and the tray", async (t) => {
  const page = await game(t, "#side=both&moves=T@b4+T@e5+b1b2+e5d5+b2b3");
  assert.match(await point(page, "b3").getAttribute("aria-label"), /^b3: a child, in danger/);
  for (const name of ["b4", "b2"]) await point(page, name).click();
  assert.deepEqual([await settled(page), (await moves(page)).length], ["their_move", 6]);
  assert.equal(await page.locator("#tray use").count(), 1);
});

test("the dialog says in words what each game is, and the board turns to the tigers", async (t) => {
  const page = await game(t);
  await page.click("#new");
  await page.check('[name="side"][value="tigers"]');
  await page.locator("#described").getByText("the tigers lose this game").waitFor();
  await page.selectOption("#rules", "own");
  await page.fill("#own_children", "13");
  await page.check("#never");
  await page.locator("#described").getByText(/face 13 children.*never steps back/).waitFor();
  await page.click("#start");
  await page.waitForURL(/children%3D13/);
  await settled(page);
  assert.ok((await point(page, "a1").boundingBox()).y < (await point(page, "a5").boundingBox()).y);
  await page.click("#new");
  await page.selectOption("#rules", "own");
  assert.deepEqual([await page.isChecked("#never"), await page.isChecked("#must_capture")], [true, false]);
});

test("a position that is set up waits for its maker, and a refused one says why", async (t) => {
  const page = await game(t, "#rules=two-tigers-fixed");
  await fromMenu(page, "#set_up");
  for (const [name, words] of [["a5", "That is 16 children"], ["a5", "That is 3 tigers"]]) {
    await point(page, name).click();
    await page.click("#done");
    await page.getByText(words).waitFor();
  }
  await point(page, "b4").click();
  await page.selectOption("#to_move", "tigers");
  await page.click("#done");
  await page.waitForURL(/position=/);
  assert.deepEqual([await settled(page), await moves(page)], ["your_move", []]);
});

test("a game is passed on from the disk without the sender's folders", async (t) => {
  const [sender, receiver] = [await game(t, "#side=both&moves=T@b4+T@e5+b1b2"), await game(t)];
  await sender.evaluate(() => {
    navigator.clipboard.writeText = async (text) => void (globalThis.copied = text);
  });
  await fromMenu(sender, "#link");
  const copied = await sender.evaluate(() => globalThis.copied);
  assert.match(copied, /^play\.html#rules=/);
  receiver.once("dialog", (dialog) => dialog.accept(`Look: ${copied}`));
  await fromMenu(receiver, "#paste");
  await receiver.waitForSelector('#status[data-state="their_move"]');
  assert.deepEqual(await moves(receiver), ["T@b4", "T@e5", "b1b2"]);
});

test("a draft outlives leaving the editor and a reload, and one that is over is refused", async (t) => {
  const page = await game(t, "#rules=two-tigers-fixed");
  await fromMenu(page, "#set_up");
  await page.click("#clear");
  for (const name of ["a5", "a5", "e5", "e5", "c3"]) await point(page, name).click();
  await page.click("#cancel");
  await page.reload();
  await settled(page);
  await fromMenu(page, "#set_up");
  assert.match(await point(page, "c3").getAttribute("aria-label"), /a child/);
  await page.click("#done");
  await page.getByText("That game is over already").waitFor();
  await look(page, "editor");
});

test("a review that is asked for during the opponent's turn runs", async (t) => {
  const page = await game(t, "#rules=two-tigers-fixed&player=trained:sims=20000");
  for (const name of ["c1", "c2"]) await point(page, name).click();
  await page.evaluate(() => document.querySelector("#review_so_far").click());
  await page.waitForSelector("#judged");
});

test("the result comes into sight on a phone that was scrolled down", async (t) => {
  const page = await game(t, `${LOST.replace("+b4b2", "")}&side=both`, { ...PHONE, viewport: { width: 360, height: 300 } });
  await page.evaluate(() => scrollTo(0, 1e4));
  for (const name of ["b4", "b2"]) await point(page, name).dispatchEvent("click");
  await page.waitForSelector("#rematch");
  const { y, height } = await page.locator("#status").boundingBox();
  assert.ok(y >= 0 && y + height <= 300);
});

test("the worker answers a hint with a move", async (t) => {
  const page = await open(t, await serveFiles(t, (path) => join(scratch, "model", path)));
  const { result } = await page.evaluate(() => {
    const worker = new Worker("worker.js", { type: "module" });
    worker.postMessage({ id: 1, route: "hint", query: { rules: "two-tigers-fixed", moves: [], player: "trained:sims=8" } });
    return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
  });
  assert.match(result.move, /^.1.2$/);
});

test("the worker can be told to stop, and then answers with its best move so far", async (t) => {
  const page = await open(t, await serveFiles(t, (path) => join(scratch, "model", path)));
  const { id, result } = await page.evaluate(() => {
    const worker = new Worker("worker.js", { type: "module" });
    worker.postMessage({ id: 1, route: "move", query: { rules: "two-tigers-fixed", moves: [], player: "trained:movetime=86400000" } });
    setTimeout(() => worker.postMessage({ route: "stop" }), 500);
    return new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
  });
  assert.equal(id, 1);
  assert.match(result.move, /^.1.2$/);
});

test("a whole game is played by keyboard alone", async (t) => {
  const page = await game(t, "#rules=two-tigers-fixed,max_plies=12&player=random&seed=2");
  const focused = () => page.evaluate(() => document.activeElement.dataset.point);
  async function choose(name) {
    for (let at = await focused(); at !== name; at = await focused()) {
      await page.keyboard.press(at[0] !== name[0] ? (at[0] < name[0] ? "ArrowRight" : "ArrowLeft") : at[1] < name[1] ? "ArrowUp" : "ArrowDown");
    }
    await page.keyboard.press("Enter");
  }
  while (!(await focused())) await page.keyboard.press("Tab");
  while ((await settled(page)) === "your_move") {
    await choose(await page.locator(".movable").last().getAttribute("data-point"));
    await choose(await page.locator('[aria-label*="can move here"]').first().getAttribute("data-point"));
  }
  assert.equal(await settled(page), "move_limit");
});

const devices = { desktop: DESKTOP, phone: PHONE, sideways: SIDEWAYS };
for (const [name, device] of Object.entries(devices)) {
  for (const [locale, colorScheme] of [["en", "light"], ["zh-CN", "dark"], ["en", "dark"], ["zh-CN", "light"]]) {
    test(`every view fits, and is accessible: ${name}, ${locale}, ${colorScheme}`, async (t) => {
      const page = await game(t, "#moves=T@b4+T@d4+c1c2+d4d3+b1b2+b4c4+c2c3+c4c2+d1d2+d3e3", { ...device, locale, colorScheme, initScript: hurry });
      await page.evaluate(axe.source);
      async function check(view, ...inSight) {
        await settled(page);
        await look(page, `${view}-${name}-${locale}-${colorScheme}`);
        for (const selector of ["#board", ...inSight]) {
          const { y, height } = await page.locator(selector).boundingBox();
          assert.ok(y >= 0 && y + height <= device.viewport.height, `${selector} is out of sight in ${view}`);
        }
        const { violations } = await page.evaluate(() => globalThis.axe.run());
        const cutOff = await page.locator("button:visible").evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.outerHTML));
        assert.deepEqual(cutOff, []);
        assert.deepEqual(violations.map(({ id, nodes }) => `${view}: ${id} ${nodes[0].html}`), []);
      }
      await move(page, "e1e2");
      await page.waitForSelector('#moves [data-ply="12"]');
      await settled(page);
      await point(page, "b2").click();
      await check("game", "#undo");
      await page.click("#new");
      await page.selectOption("#rules", "own");
      await check("new", "#start");
      await page.keyboard.press("Escape");
      await page.click("#how_to_play");
      await check("rules", "#lesson");
      await page.click("#lesson");
      await page.click('#moves [data-ply="33"]');
      await page.getByText(/a wall stands|人墙/).waitFor();
      await check("lesson", "#next");
      await page.click("#puzzles");
      await check("puzzle");
      await page.goto(FILE + LOST);
      await page.click("#review");
      await page.waitForSelector(".arrows .bad", { state: "attached" });
      await check("review");
      await page.click("#learn");
      await check("drill", "#next_mistake");
      await page.click("#my_games");
      await page.waitForSelector("#games li");
      await check("games");
    });
  }
}

test("a game's end offers a rematch", async (t) => {
  const page = await game(t, "#player=heuristic:depth=2&rules=two-tigers,resign_below=12&seed=1");
  await playOut(page);
  await page.click("#rematch");
  await page.waitForURL((url) => !url.hash.includes("seed=1&"));
  assert.equal(await settled(page), "your_move");
});

test("a damaged link, a missing engine and an old browser are each said to be so", async (t) => {
  await (await game(t, "#moves=T@b4+T@d4+c1c5")).getByText("That link is damaged after move 2").waitFor();
  await (await game(t, "#position=TTT../...../...../...../33333 c")).getByText("That is 3 tigers").waitFor();
  const whole = readFileSync(join(scratch, "model/play.html"), "utf8");
  const withoutSimd = "WebAssembly.compile(new Uint8Array(8), ";
  for (const [from, to, words] of [["globalThis.LAOHU_ENGINE =", "", "missing or damaged"], ["WebAssembly.compile(", withoutSimd, "too old"]]) {
    writeFileSync(join(scratch, "changed.html"), whole.replace(from, `${to}${to ? "" : "void"}`));
    await (await open(t, pathToFileURL(join(scratch, "changed.html")).href)).getByText(words).waitFor();
  }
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

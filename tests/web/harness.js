// A browser that can reach nothing but the servers that the tests start.
// With SCREENSHOTS set to a folder, pictures of the pages are left there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFile, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const LAOHU = process.env.LAOHU ?? join(ROOT, "target/release/laohu");
export const DESKTOP = { viewport: { width: 1100, height: 720 } };
export const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true };

export const SIDEWAYS = { viewport: { width: 740, height: 360 }, hasTouch: true };
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm" };

export const scratch = mkdtempSync(join(tmpdir(), "laohu-"));
export const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();
export const CHROMIUM = {
  executablePath: process.env.CHROMIUM ?? which("chromium"),
  args: ["--no-sandbox", "--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
};
const browser = await chromium.launch(CHROMIUM);
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export const laohu = (...words) => execFileSync(LAOHU, words, { cwd: scratch, encoding: "utf8", stdio: "pipe", maxBuffer: 1e8 });

/** The pages close first, since one that is still waiting for an answer would log the loss of its server. */
function stopAfterPages(t, stop) {
  t.after(() => Promise.all(browser.contexts().map((context) => context.close())).finally(stop));
}

export async function serve(t, ...flags) {
  const server = spawn(LAOHU, ["serve", "--port", "0", "--json", ...flags], { cwd: scratch });
  stopAfterPages(t, () => server.kill());
  return JSON.parse(await once(server.stdout, "data")).url;
}

/** A server on loopback, until the test ends. Gives the address of its index.html. */
export async function serveWith(t, answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  stopAfterPages(t, () => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}/index.html`;
}

export function sendFile(response, file, types = TYPES) {
  readFile(file, (error, contents) => {
    response.writeHead(error ? 404 : 200, { "Content-Type": types[extname(file)] ?? "application/octet-stream" }).end(contents);
  });
}

/** A plain file server. `locate` gives the file for a path. */
export const serveFiles = (t, locate, types) => serveWith(t, ({ url }, response) => sendFile(response, locate(url), types));

/** Opens a page in a browser of its own, and fails the test if a tab logs an error or asks for anything from elsewhere. */
export async function open(t, url, { initScript, ...options } = DESKTOP) {
  const context = await browser.newContext({ locale: "en", reducedMotion: "reduce", ...options });
  const faults = [];
  context.on("weberror", (thrown) => faults.push(thrown.error().stack));
  context.on("console", (entry) => entry.type() === "error" && entry.page() && faults.push(entry.text()));
  context.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (initScript) await context.addInitScript(initScript);
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

export async function look(page, name) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
}

export const point = (page, name) => page.locator(`[data-point="${name}"]`);

/** Makes some legal move by clicking, knowing only what the page shows. */
export async function clickAMove(page, pieces, turn) {
  const [legal, mine] = [page.locator(".legal"), await pieces.all()];
  for (let tried = 0; (await legal.count()) === 0; tried++) {
    assert.ok(tried < mine.length, "no piece can move");
    await mine[(7 * turn + tried) % mine.length].dispatchEvent("click");
  }
  await legal.nth(turn % (await legal.count())).click();
}

/** Waits until the page is no longer busy, and gives its state. */
export async function settled(page) {
  await page.waitForSelector('#status[data-state]:not([data-state="thinking"], [data-state="loading"])');
  return page.getAttribute("#status", "data-state");
}

export const moves = (page) => page.locator("#moves button").evaluateAll((all) => all.map((each) => each.dataset.move));

/** Plays as the tigers until the game ends. */
export async function playOut(page) {
  for (let turn = 0; ["place", "your_move"].includes(await settled(page)); turn++) {
    await clickAMove(page, page.locator(".movable"), turn);
  }
}

/** Presses a button of the menu. */
export async function fromMenu(page, id) {
  await page.click("#more");
  await page.click(id);
}

/** Makes a move by tapping its points. */
export async function move(page, text) {
  for (const name of text.match(/[a-e][1-5]/g)) await point(page, name).click();
}

/** Waits until the page's message, or another part, has these words. */
export const said = (page, words, part = "#message") => page.locator(part).getByText(words).waitFor();

/** Shortens the pauses of a line that is played out. */
export function hurry() {
  const wait = setTimeout;
  globalThis.setTimeout = (action, delay, ...values) => wait(action, delay === 900 ? 30 : delay, ...values);
}

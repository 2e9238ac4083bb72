// A browser that can reach nothing but the servers that the tests start.
// With SCREENSHOTS set to a folder, pictures of the pages are left there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const LAOHU = process.env.LAOHU ?? join(ROOT, "target/release/laohu");
export const DESKTOP = { viewport: { width: 1100, height: 720 } };
export const PHONE = { viewport: { width: 375, height: 740 }, hasTouch: true };

export const scratch = mkdtempSync(join(tmpdir(), "laohu-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export const laohu = (...words) => execFileSync(LAOHU, words, { cwd: scratch, encoding: "utf8", stdio: "pipe" });

export async function serve(t) {
  const server = spawn(LAOHU, ["serve", "--port", "0", "--json"]);
  t.after(() => server.kill());
  return JSON.parse(await once(server.stdout, "data")).url;
}

/** Opens a page, and fails the test if it logs an error or asks for anything from elsewhere. */
export async function open(t, url, options = DESKTOP) {
  const page = await browser.newPage({ locale: "en", ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (entry) => entry.type() === "error" && faults.push(entry.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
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

// A page that was installed from a static host, whatever that host does next.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DESKTOP, laohu, move, open, scratch, sendFile, serveWith, settled } from "./harness.js";

/** Two exports, each of whose parts can be told from the other's in the page. */
for (const [name, rules] of [["old", "two-tigers"], ["new", "two-tigers,children=13"]]) {
  laohu("export", "trained", "--rules", rules, "--out", name, "--web");
  const style = join(scratch, name, "style.css");
  writeFileSync(style, `:root { --export: ${name}; }\n${readFileSync(style, "utf8")}`);
}

const from = (name) => ({ url }, response) => {
  response.setHeader("Cache-Control", "max-age=600");
  sendFile(response, join(scratch, name, url));
};

async function installed(t) {
  const host = { answer: from("old") };
  const page = await open(t, await serveWith(t, (...request) => host.answer(...request)), DESKTOP);
  await page.evaluate(() => navigator.serviceWorker.ready);
  /** Opens the page again, lets it look for a newer export, and says whose style and whose engine it has. */
  async function reopen() {
    await page.reload();
    await settled(page);
    await page.waitForTimeout(700);
    return page.evaluate(() => [getComputedStyle(document.body).getPropertyValue("--export"), globalThis.LAOHU_ENGINE.setup.rules[0].includes("13") ? "new" : "old"]);
  }
  return { page, host, reopen };
}

test("it can be installed, and plays with a host that hangs, that has another page, or that is gone", async (t) => {
  const { page, host, reopen } = await installed(t);
  await reopen();
  const { errors, data } = await (await page.context().newCDPSession(page)).send("Page.getAppManifest");
  assert.deepEqual([errors, JSON.parse(data).display], [[], "standalone"]);
  const portal = (_, response) => response.writeHead(200, { "Content-Type": "text/html" }).end("<h1>Sign in to this network</h1>");
  for (host.answer of [portal, portal, () => {}, ({ socket }) => socket.destroy()]) assert.deepEqual(await reopen(), ["old", "old"]);
  await move(page, "c1c2");
  await page.waitForSelector('#moves [data-ply="4"]');
});

test("it moves to a new export whole or not at all, and stays there", async (t) => {
  const { host, reopen } = await installed(t);
  for (const [file, answer] of [["/engine.js", from("nowhere")], ["/style.css", from("old")]]) {
    host.answer = (request, response) => (request.url === file ? answer : from("new"))(request, response);
    for (let visit = 0; visit < 2; visit++) assert.deepEqual(await reopen(), ["old", "old"]);
  }
  host.answer = from("new");
  let parts;
  for (let visit = 0; parts?.[0] !== "new"; visit++) {
    parts = await reopen();
    assert.ok(parts[0] === parts[1] && visit < 10, String(parts));
  }
  for (let visit = 0; visit < 2; visit++) assert.deepEqual(await reopen(), ["new", "new"]);
});

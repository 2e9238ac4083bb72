import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { legalMoves, moveName, parse, winner } from "../../examples/web/rules.js";
import { ROOT, clickAMove, laohu, look, open, scratch } from "./harness.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm" };
const exported = (rules, out) => JSON.parse(laohu("export", "trained", "--rules", rules, "--out", out, "--json"));

test("the page's rules give every reference position its winner and moves", () => {
  const rows = readFileSync(join(ROOT, "tests/data/moves.tsv"), "utf8").trim().split("\n").slice(1);
  const rulesOf = {};
  assert.equal(rows.length, 1134);
  for (const [name, text, expectedWinner, expectedMoves] of rows.map((row) => row.split("\t"))) {
    const [rules, position] = [(rulesOf[name] ??= exported(name, name).rules), parse(text)];
    assert.equal(winner(position, rules) ?? "-", expectedWinner, text);
    assert.equal(legalMoves(position, rules).map(moveName).sort().join(" ") || "-", expectedMoves, text);
  }
});

test("a whole game is played by clicking, with nothing but files served", async (t) => {
  exported("two-tigers", "model");
  const server = createServer(({ url }, response) => {
    readFile(join(url.startsWith("/model/") ? scratch : join(ROOT, "examples/web"), url), (error, contents) => {
      response.writeHead(error ? 404 : 200, { "Content-Type": TYPES[extname(url)] ?? "application/octet-stream" }).end(contents);
    });
  }).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");

  const page = await open(t, `http://127.0.0.1:${server.address().port}/index.html`);
  const settled = () => page.locator("#status", { hasNotText: "…" }).textContent();
  await settled();
  await page.selectOption("select", "tigers");
  for (let turn = 0; (await settled()) === "Your move."; turn++) await clickAMove(page, page.locator(".tiger"), turn);
  assert.equal(await settled(), "The children win.");
  await look(page, "static-page");
});

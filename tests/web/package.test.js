// The export as an npm package: what it packs, in Node and under Vite.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, createServer, preview } from "vite";
import { ROOT, laohu, open, scratch } from "./harness.js";

laohu("export", "trained", "--out", "exported", "--web");
const root = join(scratch, "app");
mkdirSync(root);
const run = (program, ...words) => execFileSync(program, words, { cwd: root, encoding: "utf8" });
const [packed] = JSON.parse(run("npm", "pack", "../exported", "--json"));
writeFileSync(join(root, "package.json"), '{"type": "module"}');
run("npm", "install", packed.filename, "--offline", "--no-audit", "--no-fund");

/** The manual's program that has these words. */
function snippet(words) {
  const blocks = readFileSync(join(ROOT, "docs/export.md"), "utf8").split("\n\n");
  return blocks.find((block) => block.startsWith("    import") && block.includes(words));
}

test("it packs only what a program needs", () => {
  const names = packed.files.map(({ path }) => path).sort();
  assert.deepEqual(names, ["LICENSE", "laohu.d.ts", "laohu.js", "laohu.wasm", "model.safetensors", "package.json", "setup.json", "worker.js"]);
});

test("the manual's program runs in Node", () => {
  writeFileSync(join(root, "main.js"), snippet("loadModel()"));
  assert.match(run("node", "main.js"), /T.*33333 t/);
});

test("it runs under Vite's dev server, and in its build", async (t) => {
  writeFileSync(join(root, "index.html"), '<link rel="icon" href="data:,"><script type="module" src="/page.js"></script>');
  writeFileSync(join(root, "page.js"), snippet("loadModel()").replace("console.log", "document.body.append"));
  const settings = { root, logLevel: "error", server: { host: "127.0.0.1", port: 0 }, preview: { host: "127.0.0.1", port: 0 } };
  await build(settings);
  for (const server of [await (await createServer(settings)).listen(), await preview(settings)]) {
    const page = await open(t, server.resolvedUrls.local[0]);
    t.after(() => server.close());
    await page.getByText("33333 t").waitFor();
  }
});

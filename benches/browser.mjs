// Measures the whole search in Chromium beside onnxruntime-web's single passes of the same network,
// and how soon and how smoothly play.html can be played.
// After .ci/run has installed the packages: node benches/browser.mjs

import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { PHONE, ROOT, clickAMove, laohu, open, scratch, serveFiles, settled } from "../tests/web/harness.js";

/** Runs in the page. Each search is a fresh one of 200 simulations, in a game that it plays. */
async function measure() {
  const [{ load }, ort] = await Promise.all([import("./model/laohu.js"), import("onnxruntime-web/wasm")]);
  const { Game, Agent } = await load();
  const agent = new Agent(await (await fetch("model/model.safetensors")).arrayBuffer());
  const session = await ort.InferenceSession.create("model/model.onnx");
  let game = new Game("two-tigers-fixed");
  const inputs = {
    board: new ort.Tensor("float32", game.state.cells, [1, 25]),
    tigers_to_move: new ort.Tensor("float32", [0], [1, 1]),
  };

  /** @param {() => Promise<number>} work Returns how much it did. */
  async function perSecond(work) {
    let done = 0;
    const began = performance.now();
    while (performance.now() - began < 1500) done += await work();
    return (1000 * done) / (performance.now() - began);
  }
  async function search() {
    const { move, candidates } = agent.choose(game, { sims: 200 });
    game.play(move);
    if (game.outcome) game = new Game("two-tigers-fixed");
    return candidates.reduce((sum, { visits }) => sum + visits, 0);
  }
  const rounds = [];
  for (let round = 0; round < 5; round++) {
    rounds.push([await perSecond(search), await perSecond(() => session.run(inputs).then(() => 1))]);
  }
  return [0, 1].map((column) => Math.round(rounds.map((row) => row[column]).sort((a, b) => a - b)[2]));
}

/** Runs in the page. The mean times of the top level and of the page's hint, over the start of a game. */
async function longestThoughts() {
  const { load, loadModel } = await import("./model/laohu.js");
  const { Game, Agent } = await load();
  const agent = new Agent(await loadModel());
  return [(game) => agent.choose(game, { level: 8 }), (game) => agent.hint(game, { sims: 400 })].map((choose) => {
    const [game, began] = [new Game("two-tigers-fixed"), performance.now()];
    for (let ply = 0; ply < 20; ply++) game.play(choose(game).move);
    return Math.round((performance.now() - began) / 20);
  });
}

test("the search in Chromium", async (t) => {
  laohu("export", "trained", "--out", "model", "--web");
  const url = await serveFiles(t, (path) => join(path.startsWith("/model/") ? scratch : join(ROOT, "examples/web"), path));
  const page = await open(t, url);
  await page.locator("td").first().waitFor();
  const [simulations, passes] = await page.evaluate(measure);
  const milliseconds = await page.evaluate(longestThoughts);
  console.log(`level 8 takes ${milliseconds[0]} ms a move, and a hint ${milliseconds[1]} ms`);
  console.log(`${simulations} simulations a second, ${(simulations / passes).toFixed(1)} x onnxruntime-web's ${passes} passes`);
});

test("play.html, on a processor four times as slow", async (t) => {
  laohu("export", "trained", "--out", "page", "--web");
  const url = pathToFileURL(join(scratch, "page/play.html")).href;
  const page = await open(t, "file:///dev/null", { ...PHONE, reducedMotion: "no-preference" });
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.goto(`${url}#player=trained:level=8&seed=1`, { waitUntil: "commit" });
  const ready = await page.waitForFunction(() => document.querySelector(".movable") && performance.now());
  await page.evaluate(() => {
    globalThis.longestTask = 0;
    const note = ({ duration }) => (globalThis.longestTask = Math.max(globalThis.longestTask, duration));
    new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({ type: "longtask" });
  });
  for (let turn = 0; turn < 20 && (await settled(page)) === "your_move"; turn++) await clickAMove(page, page.locator(".movable"), turn);
  const longest = await page.evaluate(() => globalThis.longestTask);
  console.log(`playable after ${Math.round(await ready.jsonValue())} ms; the longest task took ${longest ? Math.round(longest) : "under 50"} ms`);
});

// laohu.js in Node, with the engine that the binary has built in. With REBUILT_WASM set to a file,
// that engine takes the same tests.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT, laohu, scratch } from "./harness.js";

laohu("export", "trained", "--out", "model", "--web");
const { load } = await import(pathToFileURL(join(scratch, "model/laohu.js")));
const model = readFileSync(join(scratch, "model/model.safetensors"));
const rows = (path) => readFileSync(join(ROOT, path), "utf8").trim().split("\n").slice(1).map((row) => row.split("\t"));
const HARD = "src/arena/hard-two-tigers.tsv";
const analyse = (player) => laohu("analyse", player, "--positions", join(ROOT, HARD), "--json").trim().split("\n").map(JSON.parse);
const analysed = analyse("trained:sims=200");
laohu("train", "smoke", "--out", "run");
// A new network, and stored ones with the other activations.
const stored = ["v2/model", "v3/networks/tanh-after-policy-layers"].map((name) => join(ROOT, `tests/data/${name}.safetensors`));
const activations = [join(scratch, "run/latest.safetensors"), ...stored].map((path) => ({
  bytes: readFileSync(path),
  choices: analyse(`${path}:sims=8`).slice(0, 200),
}));

test("the engine is at most 500 kB", () => assert.ok(statSync(join(scratch, "model/laohu.wasm")).size <= 500_000));

const engines = { kept: await load() };
if (process.env.REBUILT_WASM) engines.rebuilt = await load(readFileSync(process.env.REBUILT_WASM));

for (const [name, { Game, Agent }] of Object.entries(engines)) {
  test(`the ${name} engine gives every reference position its winner and moves`, () => {
    const reference = [...rows("tests/data/moves.tsv"), ...rows("tests/data/house-rules.tsv")];
    assert.ok(reference.length > 1134);
    for (const [rules, position, winner, moves] of reference) {
      const game = new Game(rules, position);
      assert.deepEqual([game.outcome ?? "-", game.legalMoves().sort().join(" ") || "-"], [winner, moves], position);
    }
  });

  test(`the ${name} engine chooses as the binary does in the hard positions`, () => {
    const agent = new Agent(model);
    assert.equal(analysed.length, 2000);
    for (const { position, move } of analysed) {
      assert.equal(agent.choose(new Game("two-tigers", position), { sims: 200 }).move, move, position);
    }
  });

  test(`the ${name} engine runs each activation as the binary does`, () => {
    for (const { bytes, choices } of activations) {
      const agent = new Agent(bytes);
      for (const { position, move, value } of choices) {
        const choice = agent.choose(new Game("two-tigers", position), { sims: 8 });
        assert.ok(choice.move === move && Math.abs(choice.value - value) < 1e-6, position);
      }
    }
  });

  test(`the ${name} engine keeps its graph while a game goes on`, () => {
    const [game, agent] = [new Game("two-tigers-fixed"), new Agent(model)];
    agent.choose(game).line.slice(0, 2).forEach((move) => game.play(move));
    assert.ok(agent.choose(game).candidates.reduce((sum, { visits }) => sum + visits, 0) > 200);
  });

  test(`the ${name} engine searches for a time, or for its simulations if those end first`, () => {
    const simulations = (options) => new Agent(model).choose(new Game("two-tigers-fixed"), options).candidates.reduce((sum, { visits }) => sum + visits, 0);
    const began = performance.now();
    assert.ok(simulations({ movetime: 100 }) > 0 && performance.now() - began >= 100);
    assert.equal(simulations({ movetime: 600_000, sims: 50 }), 50);
  });

  test(`the ${name} engine thinks in slices to the same choice, and can be stopped`, async () => {
    const game = new Game("two-tigers-fixed");
    assert.deepEqual(await new Agent(model).think(game, { level: 8 }), new Agent(model).choose(game, { level: 8 }));
    const stopper = new AbortController();
    setTimeout(() => stopper.abort(), 100);
    const { move } = await new Agent(model).think(game, { movetime: 86_400_000 }, stopper.signal);
    assert.ok(game.legalMoves().includes(move));
  });

  test(`the ${name} engine says once that its model was trained for other rules`, (t) => {
    const [warn, agent] = [t.mock.method(console, "warn", () => {}), new Agent(model)];
    agent.choose(new Game("two-tigers,children=13"));
    agent.choose(new Game("three-tigers"), { player: "random" });
    assert.equal(warn.mock.callCount(), 0);
    agent.choose(new Game("three-tigers"));
    agent.hint(new Game("three-tigers"), { sims: 8 });
    assert.equal(warn.mock.callCount(), 1);
    assert.match(warn.mock.calls[0].arguments[0], /was trained for two-tigers.*other rules/);
  });

  test(`the ${name} engine refuses bad input, and goes on working`, () => {
    const [game, agent] = [new Game("two-tigers-fixed"), new Agent(model)];
    for (const wrong of [() => new Game("tigers"), () => game.play("a1a5"), () => new Agent(model.subarray(9)), () => agent.choose(game, { level: 9 })]) {
      assert.throws(wrong, RangeError);
    }
    assert.throws(() => agent.choose(game, { seed: 0.5 }), /seed is 0.5, but must be a whole number/);
    assert.throws(() => new Agent(new Uint8Array(64)), /this is not a laohu model/);
    assert.throws(() => new Agent(model.subarray(0, 9999)), /cut off or altered \(its header does not match its size/);
    assert.throws(() => agent.review(game, { player: "heuristic" }), /gives no values/);
    game.play("Ｃ１Ｃ２");
    assert.ok(game.legalMoves().includes(agent.choose(game, { level: 3, seed: 5 }).move));
    assert.equal(game.undo(), "c1c2");
  });
}

test("the rebuilt engine plays every level as the kept one does", { skip: !engines.rebuilt }, () => {
  const [kept, rebuilt] = Object.values(engines).map(({ Game, Agent }) => {
    const [game, agent] = [new Game("two-tigers,must_capture=true"), new Agent(model)];
    for (let ply = 0; ply < 64 && !game.outcome; ply++) game.play(agent.choose(game, { level: 1 + (ply % 8), seed: ply }).move);
    return [game.state, agent.review(game)];
  });
  assert.deepEqual(rebuilt, kept);
});

// A program against all of the second release's JavaScript API. It must go on passing, unchanged.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { ROOT, laohu, scratch } from "./harness.js";

laohu("export", "trained", "--out", "model", "--web");
const { load } = await import(pathToFileURL(join(scratch, "model/laohu.js")));
const { Game, Agent } = await load(readFileSync(join(scratch, "model/laohu.wasm")));
const START = "...../.T.T./...../...../33333 c";

const hasKeys = (object, keys) => assert.deepEqual(keys.split(" ").filter((key) => !(key in object)), []);

test("a game is played and read as it was", () => {
  const game = new Game("two-tigers,must_capture=true", START, ["c1c2"]);
  game.play("b4b5");
  assert.equal(game.undo(), "b4b5");
  assert.deepEqual([game.rules, game.moves, game.outcome], ["two-tigers,must_capture=true", ["c1c2"], null]);
  assert.equal(game.position, "...../.T.T./...../..1../33233 t");
  assert.equal(new Game().legalMoves().length, 15);
  hasKeys(game.state, "rules_name options home_capacity start position cells to_move placing children resign_below");
  hasKeys(game.state, "moves movers legal repeating objections ending outcome eaten");
  assert.throws(() => game.play("a1a5"), RangeError);
});

test("an agent with that release's model chooses and reviews as it did", () => {
  const agent = new Agent(readFileSync(join(ROOT, "tests/data/v2/model.safetensors")));
  const game = new Game(agent.rules, START, ["c1c2", "b4b5"]);
  for (const options of [undefined, { sims: 0, temperature: 1, seed: 3 }, { level: 2 }, { hope: 0 }, { player: "heuristic:depth=2" }]) {
    assert.ok(game.legalMoves().includes(agent.choose(game, options).move));
  }
  hasKeys(agent.choose(game), "move value candidates line");
  hasKeys(agent.choose(game).candidates[0], "move visits prior value");
  hasKeys(agent.review(game, { sims: 8 })[1], "ply move side value_before value best loss turning_point");
});

"""A program against all of the second release's Python API. It must go on passing, unchanged."""

import numpy as np
import pyspiel

import laohu
import laohu.openspiel

START = "...../.T.T./...../...../33333 c"


def blind(board, _tigers_to_move):
    return np.zeros((len(board), 125)), np.zeros(len(board))


def test_a_game():
    game = laohu.Game(rules="two-tigers", position=START)
    assert (game.rules, game.position, game.to_move) == ("two-tigers", START, "children")
    assert game.legal_moves()[0] == game.legal_actions()[2] == "a1a2"
    assert (game.board().shape, game.observation().shape) == ((25,), (26,))
    assert game.action_mask().sum() == 5
    game.play(move="c1c2")
    game.play(next(iter(game.legal_actions())))
    assert game.undo() is not None and game.moves == ["c1c2"] and game.outcome is None


def test_players_and_their_measures(root):
    model = laohu.Player(player=root / "tests/data/v2/model.safetensors", rules=None, sims=8)
    game = laohu.Game(model.rules, START)
    analysis = model.analyse(game=game, seed=2)
    assert {"move", "value", "candidates", "line"} <= set(analysis)
    assert {"move", "visits", "prior", "value"} <= set(analysis["candidates"][0])
    assert model.choose(game=game, seed=2) == analysis["move"]
    network: laohu.Network = blind
    assert laohu.Player(network, sims=0).choose(game) in game.legal_moves()
    result = laohu.evaluate(
        player="heuristic:depth=2", opponent="random", rules=None, games=4, seed=1, threads=1
    )
    assert result["as_tigers"]["wins"] == 4 and {"as_children", "verdict", "pairs"} <= set(result)
    mistakes = laohu.mistakes(player="random", seed=1, threads=1)
    assert mistakes["mistakes"]["as_tigers"]["positions"] == 1000 and "hard_mistakes" in mistakes


def test_tables(root):
    tables = laohu.Tables(folder=root / "tests/data/v1/tables")
    game = laohu.Game(tables.rules, "T1.../...../1..../...../....T t")
    assert tables.result(game) == tables.move_results(game)["a5c5"] == "tigers"
    assert "a5c5" in tables.best_moves(game)


def test_training(tmp_path):
    overrides = {"train.iterations": 2, "targets.prior": 0.5}
    with laohu.Trainer(config="smoke", out=tmp_path, overrides=overrides, threads=1) as trainer:
        metrics = trainer.step()
        assert {"samples", "policy_loss", "value_loss", "evaluation", "prior"} <= set(metrics)
        assert len(list(trainer)) == 1 and len(trainer.history) == 2
    trainer.close()
    games = laohu.SelfPlay(config="smoke", overrides=["search.hope=0"], threads=1)
    samples = games.play(network=blind, progress=0.5)
    columns = {name: array.shape[1] for name, array in samples.items()}
    assert columns == {"board": 25, "tigers_to_move": 1, "policy": 125, "value": 1}


def test_environments():
    one = laohu.envs.Env(rules="two-tigers", side="children", opponent="random")
    observation, _ = one.reset(seed=1)
    assert observation["observation"].shape == (26,) and one.game.to_move == "children"
    assert len(one.step(int(one.action_masks().argmax()))) == 5
    many = laohu.envs.VectorEnv(3, rules="two-tigers", side="tigers", opponent="random")
    observations, _ = many.reset(seed=1)
    assert observations["action_mask"].shape == many.action_masks().shape == (3, 125)
    assert len(many.step(many.action_masks().argmax(axis=1))) == 5 and many.game(0).moves
    both = laohu.envs.aec(rules="two-tigers", render_mode=None)
    both.reset(seed=1)
    assert both.agent_selection == "tigers"
    assert pyspiel.load_game("laohu", {"rules": "three-tigers"}).num_distinct_actions() == 125

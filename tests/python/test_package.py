"""The Python package, as it is installed from its wheel."""

import copy
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import textwrap
import threading
from importlib import metadata

import numpy as np
import onnxruntime
import pytest

import laohu


def rows(path):
    return [line.split("\t") for line in path.read_text().splitlines()[1:]]


def blind(board, _tigers_to_move):
    return np.zeros((len(board), 125)), np.zeros(len(board))


def test_the_reference_moves(root):
    reference = rows(root / "tests/data/moves.tsv")
    assert len(reference) == 1134
    for rules, position, winner, moves in reference:
        game = laohu.Game(rules, position)
        assert (game.outcome or "-", " ".join(game.legal_moves()) or "-") == (winner, moves)


def test_a_player_keeps_its_tree_while_a_game_goes_on():
    game, player = laohu.Game("two-tigers-fixed"), laohu.Player("trained:sims=200")
    for move in player.analyse(game)["line"][:2]:
        game.play(move)
    assert sum(each["visits"] for each in player.analyse(game)["candidates"]) > 200


def test_objects_copy_and_pickle():
    game = laohu.Game("two-tigers-fixed")
    game.play("c1c2")
    for twin in (copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert twin == game and twin.undo() == "c1c2" and game.moves == ["c1c2"]
    player = laohu.Player("trained", sims=8)
    assert pickle.loads(pickle.dumps(player)).analyse(game) == player.analyse(game)
    assert game._repr_svg_().startswith("<svg")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: laohu.Game("tigers"), "no rules called"),
        (lambda: laohu.Game(position="nonsense"), "five ranks"),
        (lambda: laohu.Game().play("a1a5"), "a1a5"),
        (lambda: laohu.Game().play(-1), "action"),
        (lambda: laohu.Player("trained:sim=3"), "sims"),
        (lambda: laohu.evaluate("random", games=-1), "games"),
        (lambda: laohu.Player(lambda board, side: (board, side)).choose(laohu.Game()), "shape"),
        (lambda: laohu.envs.VectorEnv(0), "number of games"),
    ],
)
def test_bad_input_is_a_value_error(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_an_exception_in_a_network_comes_back_as_itself():
    def broken(_board, _tigers_to_move):
        raise ZeroDivisionError("mine")

    with pytest.raises(ZeroDivisionError, match="mine"):
        laohu.evaluate(broken, "random", games=2)
    with pytest.raises(ZeroDivisionError, match="mine"):
        laohu.SelfPlay("smoke").play(broken)


def test_a_long_call_lets_other_threads_run_and_stops_on_ctrl_c():
    # A shell starts its background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        laohu.evaluate("trained:sims=100000", games=1000)


def test_the_exported_graph_as_a_network_chooses_as_the_bare_policy_does(command, root, tmp_path):
    command("export", "trained", "--out", tmp_path)
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    ours, theirs = (
        laohu.Player("trained:sims=0"),
        laohu.Player(
            lambda board, side: session.run(None, {"board": board, "tigers_to_move": side}), sims=0
        ),
    )
    for name, position, *_ in rows(root / "tests/data/moves.tsv"):
        if name == "two-tigers":
            game = laohu.Game(name, position)
            assert theirs.choose(game) == ours.choose(game), position


def test_self_play_returns_samples_for_ones_own_network():
    samples = laohu.SelfPlay("smoke").play(blind)
    assert len(samples["board"]) > 100
    np.testing.assert_allclose(samples["policy"].sum(axis=1), 1, atol=1e-5)


def test_the_trainer_makes_the_run_that_the_command_does(command, tmp_path):
    with laohu.Trainer("smoke", tmp_path / "ours") as trainer:
        assert [metrics["iteration"] for metrics in trainer] == [1, 2, 3, 4]
    command("train", "smoke", "--out", tmp_path / "theirs")
    ours, theirs = (tmp_path / run / "latest.safetensors" for run in ("ours", "theirs"))
    assert ours.read_bytes() == theirs.read_bytes()


def test_tables_answer(root):
    tables = laohu.Tables(root / "tests/data/v1/tables")
    game = laohu.Game(tables.rules, "T1.../...../1..../...../....T t")
    assert tables.result(game) == "tigers" and "a5c5" in tables.best_moves(game)


def in_a_fork(work):
    """Starts the work in a fork, and returns a function that waits for whether it went well."""
    if (child := os.fork()) == 0:
        status = 1
        try:
            work()
            status = 0
        finally:
            os._exit(status)
    return lambda: os.waitpid(child, 0)[1] == 0


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_forks_read_the_same_tables_at_once(command, root, tmp_path):
    command("solve", "--up-to", "7", "--out", tmp_path)
    solved = rows(root / "src/arena/solved-two-tigers.tsv")
    games = [(laohu.Game(position=position), result) for position, result, _ in solved]
    games = [(game, result) for game, result in games if game.board().clip(0).sum() <= 7]

    def probe():
        assert all(tables.result(game) == result for game, result in games)

    for _ in range(5):
        tables = laohu.Tables(tmp_path)
        assert all([finish() for finish in [in_a_fork(probe) for _ in range(4)]])  # noqa: C419


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_closed_trainer_lets_go_although_a_fork_lives(tmp_path):
    trainer, (reader, writer) = laohu.Trainer("smoke", tmp_path), os.pipe()
    finish = in_a_fork(lambda: os.read(reader, 1))
    try:
        trainer.close()
        assert laohu.Trainer("smoke", tmp_path).step()["iteration"] == 1
    finally:
        os.write(writer, b".")
        finish()


def output(root, example):
    return subprocess.check_output([sys.executable, root / f"examples/{example}.py"], text=True)


def test_the_match_example_runs(root):
    assert "verdict: stronger" in output(root, "match")


@pytest.mark.parametrize(
    ("example", "figure", "has_learned"),
    [
        ("outside_learner", r"lose (\d+)%", lambda before, after: after < before / 2),
        # The search sees captures with a blank network too, so only the rest can be learned.
        ("own_network", r"errs in (\d+)", lambda before, after: after < 0.9 * before),
        ("maskable_ppo", r"win (\d+)", lambda before, after: after > before + 30),
    ],
)
def test_each_learner_learns(root, example, figure, has_learned):
    text = output(root, example)
    assert has_learned(*map(int, re.findall(figure, text))), text


def test_a_run_is_trained_evaluated_and_exported_as_the_command_does_it(command, tmp_path):
    run = tmp_path / "run"
    list(laohu.Trainer("smoke", run))
    assert laohu.evaluate(f"{run}:sims=4", "random", games=2)["as_tigers"]["games"] == 2
    manifest = laohu.export(run, tmp_path / "ours", web=True)
    command("export", run, "--out", tmp_path / "theirs", "--web")
    for name in manifest["files"]:
        assert (tmp_path / "ours" / name).read_bytes() == (tmp_path / "theirs" / name).read_bytes()
    assert "play.html" in manifest["files"]


def test_each_step_of_the_trainer_is_saved(command, tmp_path):
    overrides = {"train.save_every": 100, "evaluation.games": 0}
    trainer = laohu.Trainer("smoke", tmp_path, overrides)
    for done in (1, 2, 3):
        trainer.step()
        assert json.loads(command("info", tmp_path, "--json"))["training"]["iterations"] == done


def test_the_manuals_programs_run(root, tmp_path, monkeypatch):
    blocks = (root / "docs/python.md").read_text(encoding="utf-8").split("\n\n")
    programs = [block for block in blocks if block.startswith("    ") and "laohu." in block]
    assert len(programs) == 3
    monkeypatch.chdir(tmp_path)
    # The baseline's default match would take a minute, and so would that verdict.
    program = textwrap.dedent("\n".join(programs)).replace('"heuristic")', '"random", games=2)')
    program = program.replace("children=13", "children=6,max_plies=20")
    names = {"network": blind}
    exec(program, names)  # noqa: S102 (it is our own manual)
    assert (tmp_path / "exported/play.html").exists() and len(names["samples"]["board"]) > 1000


def test_a_match_takes_the_commands_options(command, tmp_path):
    ours, theirs = tmp_path / "ours.jsonl", tmp_path / "theirs.jsonl"
    found = laohu.evaluate("heuristic:depth=2", "random", openings="balanced", sprt=100, save=ours)
    flags = ["--openings", "balanced", "--sprt", "100", "--save", theirs, "--json"]
    assert found == json.loads(command("eval", "heuristic:depth=2", "--against", "random", *flags))
    assert ours.read_bytes() == theirs.read_bytes()
    with pytest.raises(ValueError, match="openings is `fair`"):
        laohu.evaluate("random", openings="fair")


def test_a_model_under_other_rules_says_so(root):
    with pytest.warns(UserWarning, match="used under other rules"):
        laohu.Player(root / "tests/data/v3/model.safetensors", "two-tigers,must_capture=true")


def test_a_ladder_is_the_commands(command, tmp_path):
    run, rules = tmp_path / "run", "three-tigers,max_plies=40"
    command("train", "smoke", "--out", run, "--rules", rules)
    players = [f"{run}:sims=0", "random"]
    found = laohu.ladder(players, games=3, checkpoints=2, out=tmp_path / "ladder")
    flags = ["--games", "3", "--checkpoints", "2", "--json"]
    assert found == json.loads(command("ladder", *players, *flags))
    assert len(found["ratings"]) == 3 and rules in (tmp_path / "ladder/report.html").read_text()
    own = laohu.ladder([laohu.Player(blind, rules, sims=0), "random"], games=1)
    assert [each["player"] for each in own["ratings"]] == ["blind:sims=0", "random"]


def test_a_review_is_the_commands(command, tmp_path):
    saved, judge = tmp_path / "games.jsonl", "trained:sims=8"
    laohu.evaluate("random", "heuristic:depth=2", "two-tigers,children=8", games=1, save=saved)
    theirs = list(map(json.loads, command("review", saved, "--by", judge, "--json").splitlines()))
    assert laohu.review(saved, judge) == theirs and len(theirs) == 2
    game = laohu.Game("two-tigers,children=8")
    for move in json.loads(saved.read_text().splitlines()[1])["moves"]:
        game.play(move)
    own = laohu.review(game, judge)
    assert own == {key: theirs[1][key] for key in ("moves", "decisive", "turning_points")}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_verdict_is_the_commands(command, tmp_path):
    rules = "two-tigers,children=6,max_plies=12"
    found = laohu.balance(rules, tmp_path, minutes=2)
    assert found["best_play"]["result"] == "draw" and (tmp_path / "report.html").exists()
    flags = ["--rules", rules, "--minutes", "2", "--json"]
    assert found == json.loads(command("balance", "--out", tmp_path, *flags))
    assert in_a_fork(lambda: laohu.balance(rules, minutes=2))()
    with pytest.raises(ValueError, match="minutes is `0`"):
        laohu.balance(minutes=0)


def test_an_outside_engine_takes_its_flags_and_its_forfeits_are_told(root):
    engine = f"ugi:{os.environ.get('LAOHU', root / 'target/release/laohu')} ugi trained:sims=4"
    found = laohu.evaluate(engine, "random", "two-tigers,max_plies=10", 1, ugi_go="nodes 2")
    assert found["as_tigers"]["forfeits"] == 0
    with pytest.warns(UserWarning, match="forfeit: ugi:sleep 5 sent no ugiok within 1s"):
        laohu.evaluate("ugi:sleep 5", "random", games=1, ugi_timeout=1)


def test_mistakes_are_counted_in_a_file_as_the_command_does(command, root):
    file = root / "src/arena/hard-two-tigers.tsv"
    theirs = command("eval", "heuristic:depth=1", "--solved", file, "--json")
    assert laohu.mistakes("heuristic:depth=1", solved=file) == json.loads(theirs)


def test_the_wheel_holds_the_licence(root):
    packed = metadata.distribution("laohu").read_text("licenses/LICENSE")
    assert packed == (root / "LICENSE").read_text()

"""Graphs of other makers as players."""

import os
import re
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import laohu

START = "...../.T.T./...../...../33333 c"


def graph(
    path,
    inputs=(("board", ["N", 25]), ("tigers_to_move", ["N", 1])),
    kind=TensorProto.FLOAT,
    policy=("policy", 125),
    last=("Tanh", ""),
    metadata=(),
    **saving,
):
    """Writes a graph whose value is its last operator, of a tenth of the children less 0.75."""
    weights = {
        "to_policy": np.random.default_rng(1).normal(size=(25, policy[1])),
        "to_value": np.full((25, 1), 0.1),
        "bias": np.array([-0.75]),
    }
    nodes = [
        helper.make_node("Cast", [inputs[0][0]], ["cells"], to=TensorProto.FLOAT),
        helper.make_node("Relu", ["cells"], ["children"]),
        helper.make_node("MatMul", ["cells", "to_policy"], [policy[0]]),
        helper.make_node("Gemm", ["children", "to_value", "bias"], ["sum"]),
        helper.make_node(last[0], ["sum"], ["value"], domain=last[1]),
    ]
    model = helper.make_model(
        helper.make_graph(
            nodes,
            "theirs",
            [helper.make_tensor_value_info(name, kind, shape) for name, shape in inputs],
            [helper.make_tensor_value_info(name, 1, None) for name in (policy[0], "value")],
            [numpy_helper.from_array(np.float32(array), name) for name, array in weights.items()],
        ),
        opset_imports=[helper.make_opsetid("", 17)],
    )
    helper.set_model_props(model, dict(metadata))
    onnx.save(model, path, **saving)
    return path


def value(player, position=START):
    return player.analyse(laohu.Game(position=position))["value"]


def test_the_value_is_the_graphs(tmp_path):
    player = laohu.Player(graph(tmp_path / "a.onnx"), sims=0)
    assert value(player) == pytest.approx(np.tanh(0.75), abs=1e-5)


@pytest.mark.parametrize("rows", [1, 3])
def test_a_fixed_batch_plays_as_a_free_one(tmp_path, rows):
    fixed = graph(tmp_path / "a.onnx", [("board", [rows, 25]), ("tigers_to_move", [rows, 1])])
    results = [
        laohu.evaluate(f"{path}:sims=4", "random", "two-tigers,max_plies=30", games=8)
        for path in (fixed, graph(tmp_path / "b.onnx"))
    ]
    assert results[0] == results[1]


def test_weights_may_lie_beside_the_graph(tmp_path):
    path = graph(tmp_path / "a.onnx", save_as_external_data=True, location="a.onnx.data")
    assert value(laohu.Player(path, sims=0)) > 0
    (tmp_path / "a.onnx.data").unlink()
    with pytest.raises(ValueError, match="weights are in another file"):
        laohu.Player(path)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"inputs": [("x", ["N", 25])]}, "no input called board, and its inputs are [x]"),
        ({"inputs": [("board", ["N", 25])]}, "no input called tigers_to_move"),
        (
            {"inputs": [("board", ["N", 25]), ("tigers_to_move", ["N", 1]), ("mask", ["N", 125])]},
            "also needs the input mask",
        ),
        (
            {"inputs": [("board", ["N", 5, 5]), ("tigers_to_move", ["N", 1])]},
            "input board has the shape [N, 5, 5]",
        ),
        ({"kind": TensorProto.INT64}, "input board takes whole numbers"),
        ({"policy": ("logits", 125)}, "no output called policy"),
        ({"policy": ("policy", 100)}, "output policy has the shape [2, 100]"),
        ({"last": ("Mystery", "com.example")}, "Mystery"),
        ({"last": ("Acosh", "")}, "is not a number"),
        ({"metadata": {"rules": "two-tiger"}}, "`rules` in its metadata"),
        ({"metadata": {"discount": "2"}}, "discount"),
    ],
)
def test_a_faulty_graph_is_refused_with_its_cause(tmp_path, fault, words):
    with pytest.raises(ValueError, match=r"a\.onnx: .*" + re.escape(words)):
        laohu.Player(graph(tmp_path / "a.onnx", **fault))


def test_a_value_that_fails_later_ends_the_work(tmp_path):
    # It has a square root only while there are eight children.
    path = graph(tmp_path / "a.onnx", last=("Sqrt", ""))
    for work in (
        lambda: laohu.evaluate(f"{path}:sims=4", "random", games=4, openings="balanced"),
        lambda: laohu.SelfPlay("smoke").play(path),
    ):
        with pytest.raises(ValueError, match=r"its value for `.* [tc]` is not a number"):
            work()


def test_the_metadata_gives_the_rules_and_the_discount(tmp_path):
    path = graph(tmp_path / "a.onnx", metadata={"rules": "two-tigers-home", "discount": "0.5"})
    assert laohu.Player(path).rules == "two-tigers-home"
    with pytest.warns(UserWarning, match="used under other rules"):
        stated = laohu.Player(path, "two-tigers", sims=16)
    plain = graph(tmp_path / "b.onnx")
    assert value(stated) == value(laohu.Player(plain, sims=16, discount=0.5))
    assert value(stated) != value(laohu.Player(plain, sims=16))


def test_an_export_that_states_no_meaning_has_that_of_its_models_version(tmp_path):
    plain, earlier = graph(tmp_path / "a.onnx"), onnx.load(tmp_path / "a.onnx")
    earlier.producer_name = "laohu"
    onnx.save(earlier, tmp_path / "b.onnx")
    expected = value(laohu.Player(plain, sims=16, discount=0.99, capture_cost=0))
    assert value(laohu.Player(tmp_path / "b.onnx", sims=16)) == expected


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_fork_plays_on_and_loads_again(tmp_path):
    path, game = graph(tmp_path / "a.onnx"), laohu.Game("two-tigers-fixed")
    player = laohu.Player(path, sims=8)
    for move in player.analyse(game)["line"][:2]:
        game.play(move)
    if (child := os.fork()) == 0:
        os._exit(not all(each.choose(game) for each in (player, laohu.Player(path, sims=8))))
    assert os.waitpid(child, 0)[1] == 0


def test_the_round_trip_through_pytorch(command, root, tmp_path, monkeypatch):
    example = root / "examples/round_trip.py"
    monkeypatch.chdir(tmp_path)
    for line in re.findall(r"^    laohu (.*)", example.read_text(encoding="utf-8"), re.MULTILINE):
        command(*line.split())
    text = subprocess.check_output([sys.executable, example, "samples.npz", "a.onnx"], text=True)
    print(text)
    assert "against heuristic:depth=2: stronger" in text
    tigers, children = re.search(
        r"^mistakes: (\d+) as tigers and (\d+)", text, re.MULTILINE
    ).groups()
    assert int(tigers) + int(children) < 200

"""The exported models, run by the real onnxruntime."""

import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime
import pytest

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "examples"))


GAMES = ["two-tigers", "two-tigers-home", "three-tigers"]
STORED = ["v1/model", "v2/model", "v3/networks/tanh-after-policy-layers", "v4/model"]
NEW = {"new": "rules.must_capture=true", "deep": "network.layers=[24, 16]"}


@pytest.fixture(scope="module", params=[*GAMES, *STORED, *NEW])
def exported(command, request, tmp_path_factory):
    """Each shipped model, stored ones with each activation and value head, and new ones."""
    folder, model = tmp_path_factory.mktemp("export"), ["trained", "--rules", request.param]
    if request.param in STORED:
        model = [ROOT / f"tests/data/{request.param}.safetensors"]
    elif request.param in NEW:
        model = [tmp_path_factory.mktemp("run")]
        command("train", "smoke", "--out", *model, "--set", NEW[request.param])
    command("export", *model, "--out", folder, "--examples", "1000")
    return folder, json.loads((folder / "manifest.json").read_text(encoding="utf-8"))


def test_the_checker_passes(exported):
    onnx.checker.check_model(exported[0] / "model.onnx", full_check=True)


@pytest.mark.parametrize("batch", [1, 1000])
def test_the_graph_gives_the_trainers_numbers(command, exported, batch):
    folder, manifest = exported
    examples = manifest["examples"]
    assert len(examples) == 1000
    boards = np.array([example["board"] for example in examples], np.float32)
    sides = np.array([[example["tigers_to_move"]] for example in examples], np.float32)
    session = onnxruntime.InferenceSession(folder / "model.onnx")
    batches = [
        {"board": boards[at : at + batch], "tigers_to_move": sides[at : at + batch]}
        for at in range(0, len(examples), batch)
    ]
    outputs = [session.run(["policy", "value"], inputs) for inputs in batches]
    policy, value = (np.concatenate(parts) for parts in zip(*outputs, strict=True))

    positions = "\n".join(example["position"] for example in examples)
    player = f"{folder / 'model.safetensors'}:sims=0"
    lines = command("analyse", player, "--positions", "-", "--json", text=positions)
    analysed = [[json.loads(line)["value"]] for line in lines.splitlines()]
    np.testing.assert_allclose(value, analysed, rtol=0, atol=1e-4)
    np.testing.assert_allclose(policy, [one["policy"] for one in examples], rtol=0, atol=1e-4)


def test_the_example_script_encodes_and_chooses_as_the_trainer_does(exported):
    import pick_move

    folder, manifest = exported
    for example in manifest["examples"]:
        board, tigers_to_move = pick_move.parse(example["position"])
        assert (board, tigers_to_move) == (example["board"], example["tigers_to_move"])
        assert (
            dict(pick_move.legal_moves(board, tigers_to_move, manifest)) == example["legal_moves"]
        )
    example = manifest["examples"][3]
    script = [sys.executable, ROOT / "examples/pick_move.py", folder, example["position"]]
    picked = subprocess.check_output(script, text=True)
    assert picked.split()[0] == example["move"]


def test_opencv_runs_the_graph(exported):
    folder, manifest = exported
    network, example = cv2.dnn.readNetFromONNX(str(folder / "model.onnx")), manifest["examples"][3]
    network.setInput(np.array([example["board"]], np.float32), "board")
    network.setInput(np.array([[example["tigers_to_move"]]], np.float32), "tigers_to_move")
    policy, value = network.forward(["policy", "value"])
    np.testing.assert_allclose(policy.ravel(), example["policy"], rtol=0, atol=1e-3)
    np.testing.assert_allclose(value.ravel(), [example["value"]], rtol=0, atol=1e-4)


def test_the_graph_names_its_maker_and_its_rules(exported):
    model = onnx.load(exported[0] / "model.onnx")
    assert model.producer_version
    assert any("rules" in entry.key for entry in model.metadata_props)

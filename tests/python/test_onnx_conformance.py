"""Graphs play as their makers meant: with onnxruntime's numbers, and by their own conventions."""

import json
import os
import subprocess

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

INPUTS = ["board", "tigers_to_move"]
OUTPUTS = ["policy", "value"]
node = helper.make_node


@pytest.fixture(scope="module")
def positions(root):
    rows = (root / "src/arena/solved-two-tigers.tsv").read_text().splitlines()[1::50]
    return [row.split("\t")[0] for row in rows]


def action(move):
    origin, target = ("abcde".index(move[at]) + 5 * (int(move[at + 1]) - 1) for at in (0, 2))
    step = target - origin
    return 4 * origin + (0 if abs(step) < 5 else 2) + (step < 0)


def outputs(session, position):
    ranks = reversed(position[:-2].split("/"))
    board = ["T.12345".index(cell) - 1 for cell in "".join(ranks)]
    given = [np.float32([board]), np.float32([[position.endswith("t")]])]
    logits, value = session.run(OUTPUTS, dict(zip(INPUTS, given, strict=True)))
    return logits.ravel(), value.item()


@pytest.fixture
def agrees(command, positions):
    """Checks that a graph plays with the numbers that onnxruntime gives for it, or for another."""

    def check(path, reference=None):
        asked = ["analyse", f"{path}:sims=0", "--positions", "-", "--json"]
        lines = command(*asked, text="\n".join(positions)).splitlines()
        assert len(lines) == len(positions)
        session = onnxruntime.InferenceSession(reference or path)
        for found in map(json.loads, lines):
            logits, value = outputs(session, found["position"])
            assert found["value"] == pytest.approx(value, abs=1e-4)
            priors = np.array([each["prior"] for each in found["candidates"]])
            odds = np.exp(logits[[action(each["move"]) for each in found["candidates"]]])
            assert priors / priors.sum() == pytest.approx(odds / odds.sum(), abs=1e-4)

    return check


def stating(path, **metadata):
    """An untrained network shows no side in its values, so it says whose they are."""
    model = onnx.load(path, load_external_data=False)
    helper.set_model_props(model, metadata or {"value_perspective": "children"})
    path.write_bytes(model.SerializeToString())
    return path


class Tower(nn.Module):
    def __init__(self):
        super().__init__()
        self.trunk = nn.Sequential(
            nn.Conv2d(3, 8, 3, padding="same"),
            nn.BatchNorm2d(8),
            nn.Mish(),
            nn.Conv2d(8, 8, 2, padding="same"),
            nn.GroupNorm(2, 8),
            nn.SiLU(),
            nn.MaxPool2d(2, stride=1),
            nn.Flatten(),
            nn.Dropout(),
            nn.Linear(128, 32),
            nn.LayerNorm(32),
            nn.GELU(),
        )
        self.policy, self.value = nn.Linear(32, 125), nn.Linear(32, 1)

    def forward(self, board, tigers_to_move):
        planes = [board.bool().float(), (board < 0).float(), board.relu() * tigers_to_move]
        hidden = self.trunk(torch.stack(planes, 1).reshape(-1, 3, 5, 5))
        return self.policy(hidden).log_softmax(1), self.value(hidden).tanh().squeeze()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("dynamo", "opset"), [(True, None), (False, 11), (False, 18)])
def test_what_pytorch_writes(agrees, tmp_path, dynamo, opset):
    torch.manual_seed(1)
    batch = {0: torch.export.Dim.DYNAMIC}
    free = {"dynamic_shapes": (batch, batch)}
    torch.onnx.export(
        Tower().eval(),
        (torch.zeros(2, 25), torch.zeros(2, 1)),
        tmp_path / "a.onnx",
        input_names=INPUTS,
        output_names=OUTPUTS,
        dynamo=dynamo,
        opset_version=opset,
        **(free if dynamo else {"dynamic_axes": {name: {0: "N"} for name in INPUTS}}),
    )
    agrees(stating(tmp_path / "a.onnx"))


@pytest.mark.filterwarnings("ignore")
def test_what_jax_writes(agrees, tmp_path):
    import jax
    from jax import numpy as jnp
    from jax2onnx import to_onnx

    random = np.random.default_rng(1)
    kernel, dense = (np.float32(random.normal(0, 0.1, size)) for size in [(4, 2, 2, 2), (100, 126)])

    def network(board, tigers_to_move):
        planes = jnp.stack([(board != 0).astype(jnp.float32), board * tigers_to_move], 1)
        hidden = jax.nn.gelu(jax.lax.conv(planes.reshape(-1, 2, 5, 5), kernel, (1, 1), "SAME"))
        both = hidden.reshape(-1, 100) @ dense
        return both[:, :125], jnp.tanh(both[:, 125])

    model = to_onnx(network, [("N", 25), ("N", 1)], input_names=INPUTS, output_names=OUTPUTS)
    onnx.save(model, tmp_path / "a.onnx")
    agrees(stating(tmp_path / "a.onnx"))


def with_step(path, nodes, opset=18, constants=(), **saving):
    """Writes a graph with these nodes from `x` to `y`, which are both [N, 1, 5, 5]."""
    random = np.random.default_rng(1)
    shapes = {"kernel": (1, 1, 2, 2), "to_policy": (25, 125), "to_value": (25, 1)}
    arrays = {name: np.float32(random.normal(0, 0.2, size)) for name, size in shapes.items()}
    arrays |= {"square": np.int64([-1, 1, 5, 5]), "third": np.float32(1 / 3)} | dict(constants)
    nodes = [
        node("Mul", ["board", "third"], ["cells"]),
        node("Reshape", ["cells", "square"], ["x"]),
        *nodes,
        node("Flatten", ["y"], ["row"]),
        node("MatMul", ["row", "to_policy"], ["policy"]),
        node("MatMul", ["row", "to_value"], ["sum"]),
        node("Tanh", ["sum"], ["value"]),
    ]
    info = helper.make_tensor_value_info
    graph = helper.make_graph(
        nodes,
        "theirs",
        [info("board", 1, ["N", 25]), info("tigers_to_move", 1, ["N", 1])],
        [info(name, 1, None) for name in OUTPUTS],
        [numpy_helper.from_array(np.asarray(array), name) for name, array in arrays.items()],
    )
    imports = [helper.make_opsetid("", opset)]
    onnx.save(helper.make_model(graph, opset_imports=imports, ir_version=9), path, **saving)
    return stating(path)


STEPS = {
    "bool": [
        node("Cast", ["x"], ["is_taken"], to=TensorProto.BOOL),
        node("Cast", ["is_taken"], ["y"], to=TensorProto.FLOAT),
    ],
    "same lower": [node("Conv", ["x", "kernel"], ["y"], auto_pad="SAME_LOWER")],
    "same upper": [node("Conv", ["x", "kernel"], ["y"], auto_pad="SAME_UPPER")],
    "only pads": [node("Conv", ["x", "kernel"], ["y"], pads=[1, 0, 0, 1])],
    "pooling": [node("MaxPool", ["x"], ["y"], kernel_shape=[2, 2], auto_pad="SAME_LOWER")],
    "softmax": [node("Softmax", ["x"], ["y"])],
    "log softmax": [node("LogSoftmax", ["x"], ["y"], axis=2)],
    "dropout": [node("Dropout", ["x"], ["y"])],
    "mish": [node("Mish", ["x"], ["y"])],
}


@pytest.mark.parametrize(
    ("step", "opset"),
    [(step, opset) for step in STEPS for opset in (11, 18) if (step, opset) != ("mish", 11)],
)
def test_an_operator_gives_the_numbers_of_its_version(agrees, tmp_path, step, opset):
    agrees(with_step(tmp_path / "a.onnx", STEPS[step], opset))


def test_weights_may_lie_in_a_file_of_any_name_and_behind_a_link(agrees, tmp_path):
    (tmp_path / "store").mkdir()
    saving = {"save_as_external_data": True, "location": "weights.bin", "size_threshold": 100}
    path = with_step(tmp_path / "store/a.onnx", STEPS["mish"], **saving)
    agrees(path)
    (tmp_path / "link.onnx").symlink_to(path)
    agrees(tmp_path / "link.onnx", path)


@pytest.mark.parametrize("source", ["third", "x"])
def test_a_huge_tensor_is_refused_before_it_is_made(root, tmp_path, source):
    nodes = [
        node("Expand", [source, "huge"], ["vast"]),
        node("ReduceMax", ["vast"], ["most"], keepdims=0),
        node("Add", ["x", "most"], ["y"]),
    ]
    huge = {"huge": np.int64([20_000, 20_000, 1, 1, 5, 5])}
    path = with_step(tmp_path / "a.onnx", nodes, constants=huge)
    binary = os.environ.get("LAOHU", root / "target/release/laohu")
    # Should it be made after all, the machine keeps its memory.
    limited = ["sh", "-c", 'ulimit -v 8000000; exec "$0" eval "$1" --threads 1', binary, path]
    done = subprocess.run(limited, capture_output=True, text=True, check=False)
    assert done.returncode == 2 and "the limit is 1 GB" in done.stderr, done.stderr


@pytest.mark.parametrize("is_stated", [False, True])
@pytest.mark.parametrize("perspective", ["children", "tigers", "mover"])
def test_a_value_of_either_side_and_a_softmax_are_read_as_meant(
    agrees, command, tmp_path, perspective, is_stated
):
    command("export", "trained", "--out", tmp_path / "ours")
    model = onnx.load(tmp_path / "ours/model.onnx")
    model.producer_name = "theirs"
    for each in model.graph.node:
        each.output[:] = [f"our_{name}" if name in OUTPUTS else name for name in each.output]
    # The sign is base + step × tigers_to_move.
    base, step = {"children": (1, 0), "tigers": (-1, 0), "mover": (1, -2)}[perspective]
    for name, number in [("base", base), ("step", step)]:
        model.graph.initializer.append(numpy_helper.from_array(np.float32([number]), name))
    model.graph.node.extend(
        [
            node("Mul", ["tigers_to_move", "step"], ["turn"]),
            node("Add", ["turn", "base"], ["sign"]),
            node("Mul", ["our_value", "sign"], ["value"]),
            node("Softmax", ["our_policy"], ["policy"]),
        ]
    )
    onnx.save(model, tmp_path / "a.onnx")
    if is_stated:
        stating(tmp_path / "a.onnx", value_perspective=perspective, policy_output="probabilities")
    agrees(tmp_path / "a.onnx", tmp_path / "ours/model.onnx")

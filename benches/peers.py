"""Measures laohu beside its peers, in one run on the same core, and prints ratios.

cargo build --release
python3 benches/peers.py [speed] [environments] [threads] [scaling]

It installs the peers from PyPI into target/peers. It needs Linux, and a machine doing nothing else.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
LAOHU = os.environ.get("LAOHU", str(ROOT / "target/release/laohu"))
PEERS = ROOT / "target/peers"
CORES = sorted(os.sched_getaffinity(0))[:2]
BOARD_FEATURES, ACTIONS, OUTPUTS = 147, 125, 128
ALL_FEATURES = 1347
"""Without those of the rules."""
ROUNDS, BATCH = 3, 1024
Shape = list[tuple[int, bool]]
"""Each hidden layer's width, and whether it adds the input of the layer before."""


def install(*packages: str) -> None:
    subprocess.run([PEERS / "bin/pip", "install", "-q", *packages], check=True)


def as_flags(*settings: str) -> list[str]:
    return [word for setting in settings for word in ("--set", setting)]


def start(cores: list[int], *words: str) -> subprocess.Popen[str]:
    pinned = ["taskset", "-c", ",".join(map(str, cores))]
    command = [*pinned, LAOHU, *words, "--threads", str(len(cores)), "--json"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def finish(process: subprocess.Popen[str]) -> dict[str, Any]:
    """A command's JSON, with its peak memory."""
    # Read from /proc, since the kernel's own account would include this script, its parent.
    kilobytes = 0
    while process.poll() is None:
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        kilobytes = int(peak[1]) if peak else kilobytes
        time.sleep(0.02)
    if process.returncode != 0:
        sys.exit(f"this failed: {process.args!r}")
    return {**json.loads(process.communicate()[0]), "megabytes": kilobytes / 1e3}


def per_second(work: Callable[[], object], amount: int) -> float:
    work()
    began, done = time.perf_counter(), 0
    while time.perf_counter() - began < 1:
        work()
        done += amount
    return done / (time.perf_counter() - began)


def random_layers(shape: Shape, features: int = BOARD_FEATURES) -> list[tuple[Any, Any]]:
    import numpy as np

    sizes = [features, *(width for width, _ in shape), OUTPUTS]
    normal = np.random.default_rng(1).standard_normal
    return [
        (normal((rows, columns), np.float32) / rows**0.5, normal(columns, np.float32))
        for rows, columns in pairwise(sizes)
    ]


def onnxruntime_passes(shape: Shape, features: int, batch: int) -> float:
    """The layers alone: onnxruntime is given its features for free."""
    import numpy as np
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    layers = random_layers(shape, features)
    nodes, constants = [], []
    for index, (weight, bias) in enumerate(layers):
        constants += [numpy_helper.from_array(weight, f"w{index}")]
        constants += [numpy_helper.from_array(bias, f"b{index}")]
        total = f"y{index}"
        nodes.append(helper.make_node("Gemm", [f"x{index}", f"w{index}", f"b{index}"], [total]))
        if index < len(shape) and shape[index][1]:
            nodes.append(helper.make_node("Add", [total, f"x{index - 1}"], [f"z{index}"]))
            total = f"z{index}"
        if index < len(layers) - 1:
            nodes.append(helper.make_node("Relu", [total], [f"x{index + 1}"]))
    source = helper.make_tensor_value_info("x0", TensorProto.FLOAT, [batch, features])
    result = helper.make_tensor_value_info(total, TensorProto.FLOAT, [batch, OUTPUTS])
    graph = helper.make_graph(nodes, "mlp", [source], [result], constants)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    inputs = {"x0": np.ones((batch, features), np.float32)}
    return per_second(lambda: session.run(None, inputs), batch)


def jax_network(shape: Shape, layers: Any, features: Any) -> tuple[Any, Any]:
    import jax

    def apply(index: int, inputs: Any) -> Any:
        return inputs @ layers[index][0] + layers[index][1]

    earlier = latest = features
    for index, (_, is_residual) in enumerate(shape):
        earlier, latest = (
            latest,
            jax.nn.relu(apply(index, latest) + (earlier if is_residual else 0)),
        )
    outputs = apply(-1, latest)
    return outputs[:, :ACTIONS], jax.numpy.tanh(outputs[:, ACTIONS])


def mctx_simulations(shape: Shape, batch: int, simulations: int) -> float:
    """mctx is spared the rules: a move only changes one feature."""
    import jax
    import mctx
    from jax import numpy as jnp

    def step(layers: Any, _key: Any, action: Any, features: Any) -> tuple[Any, Any]:
        features = features + jax.nn.one_hot(action, BOARD_FEATURES)
        logits, value = jax_network(shape, layers, features)
        zeros = jnp.zeros(batch)
        output = mctx.RecurrentFnOutput(
            reward=zeros, discount=zeros - 0.99, prior_logits=logits, value=value
        )
        return output, features

    def search(layers: Any, key: Any, features: Any) -> Any:
        logits, value = jax_network(shape, layers, features)
        root = mctx.RootFnOutput(prior_logits=logits, value=value, embedding=features)
        found = mctx.gumbel_muzero_policy(
            layers, key, root, step, simulations, max_num_considered_actions=8
        )
        return found.action_weights

    compiled = jax.jit(search)
    layers = jax.device_put(random_layers(shape))
    given = (layers, jax.random.key(1), jnp.zeros((batch, BOARD_FEATURES)))
    return per_second(lambda: compiled(*given).block_until_ready(), batch * simulations)


def measured_models() -> Iterator[str]:
    """The shipped two-tiger model, and then the recipe's network."""
    yield "trained"
    changes = as_flags("train.iterations=8", "evaluation.games=0", "evaluation.final_games=0")
    with tempfile.TemporaryDirectory() as folder:
        finish(start(CORES, "train", "--out", folder, *changes))
        yield folder


def bench(model: str) -> tuple[dict[str, Any], Shape]:
    """Our figures on one core, with the network's shape."""
    ours = finish(start(CORES[:1], "bench", "--model", model, "--seconds", "1"))
    network = ours["network"]
    later = network["trunk_layers"] + network["policy_layers"]
    shape = [(layer["width"], layer["is_residual"]) for layer in later]
    return ours, [(network["width"], False), *shape]


def environments() -> None:
    """The vector environment against `random`, and OpenSpiel's checkers driven from Python."""
    import numpy as np
    import pyspiel

    import laohu

    games = laohu.envs.VectorEnv(BATCH, side="children", opponent="random")
    seen, _ = games.reset(seed=1)
    checkers = pyspiel.load_game("checkers")
    state = checkers.new_initial_state()

    # Both sides take the first legal action, found in the mask.
    def ours() -> None:
        nonlocal seen
        seen, *_ = games.step(seen["action_mask"].argmax(axis=1))

    def theirs() -> None:
        nonlocal state
        state = checkers.new_initial_state() if state.is_terminal() else state
        np.asarray(state.observation_tensor(), np.float32)
        state.apply_action(state.legal_actions_mask().index(1))

    rounds = [(per_second(ours, BATCH), per_second(theirs, 1)) for _ in range(ROUNDS)]
    steps, peers = map(statistics.median, zip(*rounds, strict=True))
    print(f"{steps:,.0f} steps a second, {steps / peers:.0f} x the {peers:,.0f} of checkers")


def speed() -> None:
    """Self-play on one core, against each peer with a network of the same shape."""
    for model in measured_models():
        rounds = []
        for _ in range(ROUNDS):
            ours, shape = bench(model)
            batch = ours["batch"]
            passes, narrow = (
                max(onnxruntime_passes(shape, features, size) for size in (batch, 256))
                for features in (ALL_FEATURES, BOARD_FEATURES)
            )
            searched = mctx_simulations(shape, batch, ours["simulations_per_move"])
            rounds.append((ours["selfplay_simulations_per_second"], passes, narrow, searched))
        medians = map(statistics.median, zip(*rounds, strict=True))
        simulations, passes, narrow, searched = medians
        print(
            f"layers of {[width for width, _ in shape]}, batch {batch}:"
            f" {simulations:,.0f} simulations a second\n"
            f"  {simulations / passes:.2f} x onnxruntime's {passes:,.0f} forward passes\n"
            f"  {simulations / narrow:.2f} x its {narrow:,.0f} with the board's features alone\n"
            f"  {simulations / searched:.1f} x mctx's {searched:,.0f} simulations"
        )


def threads() -> None:
    """Whole training runs: one on two threads, against two on one thread each."""

    def runs_per_second(groups: list[list[int]]) -> float:
        short = ["--set", "train.iterations=16", "--set", "evaluation.final_games=0"]
        with tempfile.TemporaryDirectory() as folder:
            began = time.perf_counter()
            running = [
                start(cores, "train", "quick", "--out", f"{folder}/{cores[0]}", *short)
                for cores in groups
            ]
            for process in running:
                finish(process)
            return len(groups) / (time.perf_counter() - began)

    apart = [[core] for core in CORES]
    ratios = [runs_per_second([CORES]) / runs_per_second(apart) for _ in range(ROUNDS)]
    print(f"two threads do {statistics.median(ratios):.0%} of what two one-thread processes do")


def scaling() -> None:
    """What ten times each size costs, and ten times the iterations."""

    def train(*settings: str) -> dict[str, Any]:
        changes = as_flags("train.keep_models=0", *settings)
        with tempfile.TemporaryDirectory() as folder:
            run = finish(start(CORES, "train", "smoke", "--out", folder, *changes))
            lines = Path(folder, "metrics.jsonl").read_text().splitlines()
            saved = [path.stat().st_mtime for path in Path(folder).glob("*/*.safetensors")]
        return {**run, "window": json.loads(lines[-1])["window"], "saved": sorted(saved)}

    def span(run: dict[str, Any]) -> float:
        return float(run["saved"][-1] - run["saved"][0])

    base = ["selfplay.positions=8192", "train.iterations=10"]
    base += ["evaluation.games=0", "evaluation.final_games=0"]
    usual = train(*base)
    for change in ["search.simulations=80", "selfplay.positions=81920", "learner.window=200000"]:
        larger = train(*base, change)
        print(
            f"{change}: {span(larger) / span(usual):.1f} x the time,"
            f" {larger['megabytes'] / usual['megabytes']:.1f} x the memory"
            f" (a window of {larger['window']})"
        )
    for iterations in [4, 40, 400]:
        run = train(f"train.iterations={iterations}")
        last = [later - earlier for earlier, later in pairwise(run["saved"])][-10:]
        print(
            f"smoke, {iterations} iterations: {run['megabytes']:.0f} MB,"
            f" {1e3 * statistics.median(last):.0f} ms an iteration at the end"
        )


def main() -> None:
    parts = {part.__name__: part for part in (speed, environments, threads, scaling)}
    if not set(sys.argv[1:]) <= set(parts) or len(CORES) < 2:
        sys.exit(f"this needs two cores, and takes any of: {', '.join(parts)}")
    if Path(sys.prefix) != PEERS:
        python = PEERS / "bin/python"
        if not python.exists():
            venv.create(PEERS, with_pip=True)
        install("onnx", "onnxruntime", "mctx", "gymnasium", "open_spiel")
        os.execv(python, [str(python), __file__, *sys.argv[1:]])
    if "environments" in (sys.argv[1:] or parts):
        install(str(ROOT / "bindings/python"))
    os.sched_setaffinity(0, CORES[:1])
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()

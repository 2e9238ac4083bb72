"""A small numpy network, trained on laohu's search: python examples/own_network.py

A PyTorch, JAX or ONNX model fits the same way: any function from boards to logits and values does.
"""

from typing import Any

import numpy as np

import laohu

ITERATIONS, BATCH, RATE = 12, 128, 0.3
random = np.random.default_rng(1)
first, second = random.normal(0, 0.15, (52, 128)), np.zeros((128, 126))


def forward(board: Any, tigers_to_move: Any) -> tuple[Any, Any, Any]:
    inputs = np.hstack([board < 0, np.maximum(board, 0), tigers_to_move, 1 - tigers_to_move])
    hidden = np.maximum(inputs @ first, 0)
    return inputs, hidden, hidden @ second


def network(board: Any, tigers_to_move: Any) -> tuple[Any, Any]:
    outputs = forward(board, tigers_to_move)[-1]
    return outputs[:, :125], np.tanh(outputs[:, 125])


def learn(batch: dict[str, Any]) -> None:
    inputs, hidden, outputs = forward(batch["board"], batch["tigers_to_move"])
    odds = np.exp(outputs[:, :125] - outputs[:, :125].max(axis=1, keepdims=True))
    policy, value = odds / odds.sum(axis=1, keepdims=True), np.tanh(outputs[:, 125:])
    slopes = np.hstack([policy - batch["policy"], value - batch["value"]]) / len(inputs)
    first[:] -= RATE * inputs.T @ (slopes @ second.T * (hidden > 0))
    second[:] -= RATE * hidden.T @ slopes


def report(when: str) -> None:
    found = laohu.mistakes(laohu.Player(network, sims=16))["mistakes"]
    wrong = found["as_tigers"]["mistakes"] + found["as_children"]["mistakes"]
    print(f"{when} training, it errs in {wrong} of 2000 solved positions")


report("before")
# So short a run needs the hand-made prior.
prior = {"targets.prior": 0.3, "targets.prior_fades_by": 1}
selfplay = laohu.SelfPlay("quick", prior)
for iteration in range(ITERATIONS):
    samples = selfplay.play(network, progress=iteration / ITERATIONS)
    for rows in random.integers(len(samples["board"]), size=(500, BATCH)):
        learn({name: array[rows] for name, array in samples.items()})
report("after")
print(laohu.evaluate(laohu.Player(network, sims=64), "random", games=60)["verdict"], "than random")

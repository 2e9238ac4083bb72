"""A small numpy network, trained on laohu's search: python examples/own_network.py

A PyTorch, JAX or ONNX model fits the same way: any function from boards to logits and values does.
This one learns only the value, and leaves the policy even. The samples have a policy target too,
but a policy that has learned for a few seconds misleads a short search more than it helps.
"""

from typing import Any

import numpy as np

import laohu

ITERATIONS, STEPS, BATCH, LEARNING_RATE = 100, 600, 128, 0.5
random = np.random.default_rng(1)
first = random.normal(0, 0.15, (52, 128)).astype(np.float32)
second = np.zeros((128, 1), np.float32)


def forward(board: Any, tigers_to_move: Any) -> tuple[Any, Any, Any]:
    inputs = np.hstack([board < 0, np.maximum(board, 0), tigers_to_move, 1 - tigers_to_move])
    hidden = np.maximum(inputs @ first, 0)
    return inputs, hidden, np.tanh(hidden @ second)


def network(board: Any, tigers_to_move: Any) -> tuple[Any, Any]:
    return np.zeros((len(board), 125)), forward(board, tigers_to_move)[-1][:, 0]


def learn(batch: dict[str, Any], learning_rate: float) -> None:
    inputs, hidden, value = forward(batch["board"], batch["tigers_to_move"])
    gradients = (value - batch["value"]) / len(inputs)
    first[:] -= learning_rate * inputs.T @ (gradients @ second.T * (hidden > 0))
    second[:] -= learning_rate * hidden.T @ gradients


def report(when: str) -> None:
    found = laohu.mistakes(laohu.Player(network, sims=16))["mistakes"]
    wrong = found["as_tigers"]["mistakes"] + found["as_children"]["mistakes"]
    print(f"{when} training, it errs in {wrong} of 2000 solved positions")


report("before")
# So short a run can learn only short wins, so its games are brief and begin near their end.
settings = {
    "selfplay.positions": 8192,
    "search.simulations": 16,
    "search.discount": 0.97,
    "selfplay.lambda": 0.5,
}
starts = {
    "starts.plies": 8,
    "starts.near_trap": 0.2,
    "starts.scattered": 0.5,
    "starts.archived": 0.3,
}
selfplay = laohu.SelfPlay(None, settings | starts)
for iteration in range(ITERATIONS):
    samples = selfplay.play(network)
    for rows in random.integers(len(samples["board"]), size=(STEPS, BATCH)):
        batch = {name: array[rows] for name, array in samples.items()}
        learn(batch, LEARNING_RATE * (1 - iteration / ITERATIONS))
report("after")
print(laohu.evaluate(laohu.Player(network, sims=16), "random", games=40)["verdict"], "than random")

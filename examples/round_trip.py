"""A convolutional network in PyTorch, from laohu's samples to a player that laohu measures.

    laohu train finetune --out runs/teacher --set train.iterations=1 --set learner.window=262144
    laohu samples runs/teacher --out samples.npz
    python examples/round_trip.py samples.npz network.onnx

It needs torch and onnxscript, and takes about a minute on two cores.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

import laohu

CHANNELS, STEPS, BATCH, LEARNING_RATE = 24, 2000, 256, 0.006
# A move nearer to a distant win is worth only a few thousandths, so the value must be exact.
VALUE_WEIGHT = 16


def convolution(inputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, CHANNELS, 3, padding=1, bias=False), nn.BatchNorm2d(CHANNELS), nn.ReLU()
    )


class Network(nn.Module):
    """From `board` [N, 25] and `tigers_to_move` [N, 1] to `policy` [N, 125] and `value` [N, 1]."""

    def __init__(self) -> None:
        super().__init__()
        self.first = convolution(6)
        self.blocks = nn.ModuleList(convolution(CHANNELS) for _ in range(2))
        self.policy = nn.Linear(CHANNELS * 25, 125)
        self.value = nn.Sequential(nn.Linear(CHANNELS * 25, 64), nn.ReLU(), nn.Linear(64, 1))

    def forward(self, board: Tensor, tigers_to_move: Tensor) -> tuple[Tensor, Tensor]:
        tigers, children, everywhere = (-board).relu(), board.relu(), torch.ones_like(board)
        planes = [
            tigers,
            children.clamp(max=1),
            children / 3,
            everywhere * children.sum(1, keepdim=True) / 15,
            everywhere * tigers_to_move,
            everywhere,
        ]
        hidden = self.first(torch.stack(planes, 1).unflatten(2, (5, 5)))
        for block in self.blocks:
            hidden = hidden + block(hidden)
        hidden = hidden.flatten(1)
        return self.policy(hidden), self.value(hidden).tanh()


def trained(samples: dict[str, Tensor]) -> Network:
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=STEPS)
    for rows in torch.randint(len(samples["board"]), (STEPS, BATCH)):
        logits, value = network(samples["board"][rows], samples["tigers_to_move"][rows])
        loss = nn.functional.cross_entropy(logits, samples["policy"][rows])
        loss += VALUE_WEIGHT * nn.functional.mse_loss(value, samples["value"][rows])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return network.eval()


def write_onnx(network: Network, path: Path) -> None:
    """One file, with the names that laohu looks for and a batch of any size."""
    batch = {0: torch.export.Dim.DYNAMIC}
    torch.onnx.export(
        network,
        (torch.zeros(2, 25), torch.zeros(2, 1)),
        path,
        input_names=["board", "tigers_to_move"],
        output_names=["policy", "value"],
        dynamic_shapes=(batch, batch),
        external_data=False,
        verbose=False,
    )


def measure(player: laohu.Player) -> None:
    for opponent in ("heuristic:depth=2", "heuristic"):
        match = laohu.evaluate(player, opponent, games=40, openings="balanced")
        elo = "{difference:+.0f} Elo ({low:+.0f} to {high:+.0f})".format(**match["elo"])
        print(f"against {opponent}: {match['verdict']}, {elo}")
    for name, found in laohu.mistakes(player).items():
        tigers, children = (found[side]["mistakes"] for side in ("as_tigers", "as_children"))
        print(f"{name}: {tigers} as tigers and {children} as children, in 2000 solved positions")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a network in PyTorch, and measure it.")
    parser.add_argument("samples", type=Path, help="a file that `laohu samples` wrote")
    parser.add_argument("network", type=Path, help="the .onnx file to write")
    arguments = parser.parse_args()
    torch.manual_seed(1)
    samples = {name: torch.from_numpy(rows) for name, rows in np.load(arguments.samples).items()}
    write_onnx(trained(samples), arguments.network)
    measure(laohu.Player(arguments.network, sims=32))


if __name__ == "__main__":
    main()

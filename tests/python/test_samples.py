"""`laohu samples`, read by numpy."""

import json

import numpy as np

import laohu


def position_of(board, tigers_to_move):
    symbols = ["T" if cell < 0 else str(int(cell)) if cell else "." for cell in board]
    ranks = ["".join(symbols[first : first + 5]) for first in range(20, -1, -5)]
    return f"{'/'.join(ranks)} {'t' if tigers_to_move else 'c'}"


def test_every_policy_lies_on_legal_moves(command, tmp_path):
    command("train", "smoke", "--out", tmp_path / "run")
    printed = command("samples", tmp_path / "run", "--out", tmp_path / "samples.npz", "--json")
    count, samples = json.loads(printed)["samples"], dict(np.load(tmp_path / "samples.npz"))
    assert count > 1000
    columns = {"board": 25, "tigers_to_move": 1, "policy": 125, "value": 1}
    assert {name: (array.shape, array.dtype) for name, array in samples.items()} == {
        name: ((count, width), np.float32) for name, width in columns.items()
    }
    assert np.abs(samples["value"]).max() <= 1
    rows = zip(samples["board"], samples["tigers_to_move"][:, 0], strict=True)
    masks = np.array([laohu.Game(position=position_of(*row)).action_mask() for row in rows])
    np.testing.assert_allclose((samples["policy"] * masks).sum(axis=1), 1, atol=1e-5)
    assert not samples["policy"][masks == 0].any()

"""A function of the user's as a network."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from laohu._game import ACTIONS, POINTS

Floats = NDArray[np.float32]
Network = Callable[[Floats, Floats], tuple[ArrayLike, ArrayLike]]
"""From `board` [N, 25] and `tigers_to_move` [N, 1] to logits [N, 125] and values [N] or [N, 1].

These are the exported graph's inputs and outputs. It is called from laohu's own threads.
"""


def flattened(network: Network) -> Callable[[Floats], tuple[Floats, Floats]]:
    """The network as the compiled half calls it, with its answers checked."""

    def call(flat: Floats) -> tuple[Floats, Floats]:
        rows = flat.reshape(-1, POINTS + 1)
        answer = network(rows[:, :POINTS].copy(), rows[:, POINTS:].copy())
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise ValueError("a network must return two arrays: its logits and its values")
        logits, values = (np.asarray(part, np.float32) for part in answer)
        count = len(rows)
        if logits.shape != (count, ACTIONS) or values.shape not in [(count,), (count, 1)]:
            raise ValueError(
                f"for {count} boards, a network must return logits of shape ({count}, {ACTIONS})"
                f" and values of shape ({count},), and not {logits.shape} and {values.shape}"
            )
        if np.isnan(logits).any() or not np.isfinite(values).all():
            raise ValueError("the network returned a logit or a value that is not a number")
        return logits.flatten(), values.flatten()

    return call

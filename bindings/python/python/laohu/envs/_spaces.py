"""The spaces that every environment shares."""

import numpy as np
from gymnasium import spaces

from laohu._game import ACTIONS, POINTS


def observation_space() -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(-1, 5, (POINTS + 1,), np.float32),
        action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
    )


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise ValueError(f'render_mode must be None or "ansi", and not {mode!r}')
    return mode

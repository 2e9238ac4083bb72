"""The spaces that every environment shares."""

import numpy as np
from gymnasium import spaces

from laohu._game import ACTIONS, POINTS


def observation_space() -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(-1, 5, (POINTS + 1,), np.float32),
        action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
    )

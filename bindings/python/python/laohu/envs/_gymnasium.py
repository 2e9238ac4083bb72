"""One side against a player, in one game or in many."""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from laohu import _native
from laohu._game import ACTIONS, SIDES, Game
from laohu._players import AnyPlayer, under
from laohu.envs._spaces import checked_render_mode, observation_space

Arrays = dict[str, Any]


class VectorEnv(gymnasium.vector.VectorEnv[Arrays, Any, Any]):
    """Many games in which you play `side` against `opponent`, all stepped in Rust.

    A game that has ended begins anew at the next step, which ignores its action. An illegal action
    loses its game, and is marked in the info's "illegal_action". A copy or a pickle has the same
    settings, and must be reset.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}

    def __init__(
        self,
        num_envs: int,
        rules: str = "two-tigers",
        side: str = "children",
        opponent: AnyPlayer = "random",
    ) -> None:
        if side not in SIDES:
            raise ValueError(f'side must be "tigers" or "children", and not {side!r}')
        self._arguments = (num_envs, rules, side, opponent)
        self._native = _native.Environments(
            num_envs, side == "tigers", under(rules, opponent)._native
        )
        self._masks: NDArray[np.int8] | None = None
        self.num_envs = num_envs
        self.single_observation_space = observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: Arrays | None = None
    ) -> tuple[Arrays, Arrays]:
        super().reset(seed=seed)
        observations, masks, *_ = self._native.reset(int(self.np_random.integers(2**63)))
        return self._observed(observations, masks), {"action_mask": self._masks}

    def step(self, actions: ArrayLike) -> tuple[Arrays, Any, Any, Any, Arrays]:
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        given = np.asarray(actions)
        if given.ndim != 1 or given.dtype.kind not in "iu":
            raise ValueError(f"give {self.num_envs} whole numbers as actions, one for each game")
        observations, masks, rewards, terminated, truncated, illegal = self._native.step(
            np.ascontiguousarray(given, np.int64)
        )
        observed = self._observed(observations, masks)
        return (
            observed,
            rewards,
            terminated,
            truncated,
            {"action_mask": self._masks, "illegal_action": illegal},
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """For each game and action, whether it is legal."""
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("call reset before action_masks")
        return self._masks.astype(bool)

    def game(self, index: int) -> Game:
        """A copy of one of the games."""
        native = self._native.game(index) if 0 <= index < self.num_envs else None
        if native is None:
            raise ValueError(f"the games are numbered from 0 to {self.num_envs - 1}")
        return Game._wrap(native)

    def _observed(self, observations: NDArray[np.float32], masks: NDArray[np.int8]) -> Arrays:
        self._masks = masks.reshape(self.num_envs, ACTIONS)
        return {"observation": observations.reshape(self.num_envs, -1), "action_mask": self._masks}

    def __reduce__(self) -> tuple[Any, ...]:
        return VectorEnv, self._arguments


class Env(gymnasium.Env[Arrays, Any]):
    """One game in which you play `side` against `opponent`. An illegal action loses it.

    It is also registered as "laohu/TigersEatChildren-v0".
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(
        self,
        rules: str = "two-tigers",
        side: str = "children",
        opponent: AnyPlayer = "random",
        render_mode: str | None = None,
    ) -> None:
        self._games = VectorEnv(1, rules, side, opponent)
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = self._games.single_observation_space
        self.action_space = self._games.single_action_space

    @property
    def game(self) -> Game:
        """A copy of the game."""
        return self._games.game(0)

    def reset(
        self, *, seed: int | None = None, options: Arrays | None = None
    ) -> tuple[Arrays, Arrays]:
        super().reset(seed=seed)
        observation, info = self._games.reset(seed=int(self.np_random.integers(2**63)))
        return first_rows(observation), first_rows(info)

    def step(self, action: int) -> tuple[Arrays, float, bool, bool, Arrays]:
        observation, reward, terminated, truncated, info = self._games.step([action])
        return (
            first_rows(observation),
            float(reward[0]),
            bool(terminated[0]),
            bool(truncated[0]),
            first_rows(info),
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """For each action, whether it is legal."""
        return np.asarray(self._games.action_masks()[0])

    def render(self) -> Any:
        return str(self.game) if self.render_mode else None


def first_rows(arrays: Arrays) -> Arrays:
    return {name: rows[0].copy() for name, rows in arrays.items()}


gymnasium.register(
    "laohu/TigersEatChildren-v0",
    entry_point="laohu.envs:Env",
    vector_entry_point="laohu.envs:VectorEnv",
)

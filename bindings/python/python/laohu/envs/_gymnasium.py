"""One side against a player, in one game or in many."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from laohu import _native
from laohu._game import ACTIONS, SIDES, Game
from laohu._players import AnyPlayer, under
from laohu.envs._rendering import RENDER_MODES, checked_render_mode, rendered
from laohu.envs._spaces import observation_space

Arrays = dict[str, Any]


class VectorEnv(gymnasium.vector.VectorEnv[Arrays, Any, Any]):
    """Many games in which you play `side` against `opponent`, all stepped in Rust.

    A game that has ended begins anew at the next step, which ignores its action. An illegal action
    loses its game, and is marked in the info's "illegal_action". A game is also truncated after
    `max_episode_steps` of your moves. A copy or a pickle goes on from the same games.
    """

    metadata = {
        "autoreset_mode": AutoresetMode.NEXT_STEP,
        "render_modes": RENDER_MODES,
        "render_fps": 2,
    }

    def __init__(
        self,
        num_envs: int,
        rules: str = "two-tigers",
        side: str = "children",
        opponent: AnyPlayer = "random",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
    ) -> None:
        if side not in SIDES:
            raise ValueError(f'side must be "tigers" or "children", and not {side!r}')
        if max_episode_steps is not None and max_episode_steps < 1:
            raise ValueError(f"max_episode_steps must be 1 or more, and not {max_episode_steps}")
        self.num_envs, self._side, self._opponent = num_envs, side, under(rules, opponent)
        self._native = self._new_games()
        self.render_mode = checked_render_mode(render_mode)
        self.max_episode_steps = max_episode_steps
        self._masks: NDArray[np.int8] | None = None
        # Counted only under max_episode_steps. A game that has just ended has -1.
        self._steps = np.zeros(num_envs, np.int64)
        self.single_observation_space = observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def _new_games(self) -> _native.Environments:
        return _native.Environments(self.num_envs, self._side == "tigers", self._opponent._native)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Arrays | None = None
    ) -> tuple[Arrays, Arrays]:
        """`seed` may have one for each game. The option "reset_mask" picks the games to reset."""
        seeds = list(seed) if isinstance(seed, Sequence) else None
        if seeds is not None and len(seeds) != self.num_envs:
            raise ValueError(f"give one seed, or {self.num_envs}: one for each game")
        super().reset(seed=None if isinstance(seed, Sequence) else seed)
        require_known(options, "reset_mask")
        mask = (options or {}).get("reset_mask")
        chosen = np.ones(self.num_envs, bool) if mask is None else np.asarray(mask)
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise ValueError(f"reset_mask must be {self.num_envs} booleans, one for each game")
        if self._masks is None and not chosen.all():
            raise gymnasium.error.ResetNeeded("reset every game before you reset some")
        if mask is None and seeds is None:
            observations, masks, *_ = self._native.reset(self._new_seed())
        else:
            observations, masks = self._restart(chosen, seeds)
        self._steps[chosen] = 0
        return self._observed(observations, masks), self._info(action_mask=self._masks)

    def _new_seed(self) -> int:
        return int(self.np_random.integers(2**63))

    def _restart(
        self, chosen: NDArray[np.bool_], seeds: list[int | None] | None = None
    ) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        each = [
            None if not is_chosen else self._new_seed() if seed is None else seed
            for is_chosen, seed in zip(chosen, seeds or [None] * self.num_envs, strict=True)
        ]
        return self._native.reset_some(each)[:2]

    def step(self, actions: ArrayLike) -> tuple[Arrays, Any, Any, Any, Arrays]:
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        given = np.asarray(actions)
        if given.ndim != 1 or given.dtype.kind not in "iu":
            raise ValueError(f"give {self.num_envs} whole numbers as actions, one for each game")
        observations, masks, rewards, terminated, truncated, illegal = self._native.step(
            np.ascontiguousarray(given, np.int64)
        )
        if self.max_episode_steps is not None:
            ended = self._steps < 0
            if ended.any():
                observations, masks = self._restart(ended)
                rewards[ended] = terminated[ended] = truncated[ended] = illegal[ended] = False
            self._steps += 1
            truncated |= self._steps >= self.max_episode_steps
            self._steps[terminated | truncated] = -1
        observed = self._observed(observations, masks)
        info = self._info(action_mask=self._masks, illegal_action=illegal)
        return observed, rewards, terminated, truncated, info

    def _info(self, **arrays: Any) -> Arrays:
        """Gymnasium's wrappers look under `_key` for the games that have each key."""
        return arrays | {f"_{key}": np.ones(self.num_envs, bool) for key in arrays}

    def render(self) -> Any:
        """A frame for each game."""
        if self.render_mode is None:
            return None
        return tuple(rendered(self.game(index), self.render_mode) for index in range(self.num_envs))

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

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_native": self._native.save(), "_steps": self._steps.copy()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._native = self._new_games()
        self._native.restore(state["_native"])


class Env(gymnasium.Env[Arrays, Any]):
    """One game in which you play `side` against `opponent`. An illegal action loses it.

    It is also registered as "laohu/TigersEatChildren-v0".
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}

    def __init__(
        self,
        rules: str = "two-tigers",
        side: str = "children",
        opponent: AnyPlayer = "random",
        render_mode: str | None = None,
    ) -> None:
        self._games = VectorEnv(1, rules, side, opponent)
        self._has_ended = False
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
        require_known(options)
        self._has_ended = False
        observation, info = self._games.reset(seed=int(self.np_random.integers(2**63)))
        return first_rows(observation), first_rows(info)

    def step(self, action: int) -> tuple[Arrays, float, bool, bool, Arrays]:
        if self._has_ended:
            raise gymnasium.error.ResetNeeded("the game has ended; call reset before step")
        observation, reward, terminated, truncated, info = self._games.step([action])
        self._has_ended = bool(terminated[0] or truncated[0])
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
        return rendered(self.game, self.render_mode)

    def __copy__(self) -> Env:
        return copy.deepcopy(self)


def require_known(options: Arrays | None, *known: str) -> None:
    """An option that was silently ignored would give another experiment than was meant."""
    if unknown := set(options or ()) - set(known):
        raise ValueError(f"reset has no option {min(unknown)!r}")


def first_rows(arrays: Arrays) -> Arrays:
    return {name: rows[0].copy() for name, rows in arrays.items() if not name.startswith("_")}

"""Both sides, turn by turn."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from laohu._game import ACTIONS, SIDES, Game
from laohu.envs._rendering import RENDER_MODES, Frame, checked_render_mode, rendered
from laohu.envs._spaces import observation_space


def aec(rules: str = "two-tigers", render_mode: str | None = None) -> AECEnv:
    """A PettingZoo environment with the agents "tigers" and "children".

    The tigers' placements are several turns in a row. An illegal action raises ValueError.
    """
    return OrderEnforcingWrapper(BothSides(rules, render_mode))


class BothSides(AECEnv):  # type: ignore[misc]
    metadata = {
        "name": "laohu_v0",
        "render_modes": RENDER_MODES,
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(self, rules: str, render_mode: str | None) -> None:
        super().__init__()
        self.game = Game(rules)
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = list(SIDES)
        self.observation_spaces = {side: observation_space() for side in SIDES}
        self.action_spaces: dict[str, Any] = {side: spaces.Discrete(ACTIONS) for side in SIDES}

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The game has no chance in it. The option "position" begins it elsewhere."""
        game = Game(self.game.rules, (options or {}).get("position"))
        if game.outcome:
            raise ValueError(f"the game is already over in {game.position}")
        self.game = game
        self.agents = list(SIDES)
        self.agent_selection = game.to_move
        self.rewards = dict.fromkeys(SIDES, 0.0)
        self._cumulative_rewards = dict.fromkeys(SIDES, 0.0)
        self.terminations = dict.fromkeys(SIDES, False)
        self.truncations = dict.fromkeys(SIDES, False)
        self.infos: dict[str, dict[str, Any]] = {side: {} for side in SIDES}

    def observe(self, agent: str) -> dict[str, Any]:
        is_to_move = agent == self.game.to_move
        mask = self.game.action_mask() if is_to_move else np.zeros(ACTIONS, np.int8)
        return {"observation": self.game.observation(), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.game.outcome:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("the game is not over, so the action cannot be None")
        self.game.play(action)
        self.agent_selection = self.game.to_move
        if outcome := self.game.outcome:
            ended = self.truncations if outcome == "move_limit" else self.terminations
            for side in SIDES:
                ended[side] = True
                self.rewards[side] = (
                    0.0 if outcome not in SIDES else 1.0 if outcome == side else -1.0
                )
            self._accumulate_rewards()

    def render(self) -> Frame | None:
        return rendered(self.game, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

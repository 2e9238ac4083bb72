"""Importing this registers the game "laohu" with OpenSpiel. Player 0 is the tigers.

pyspiel.load_game("laohu", {"rules": "two-tigers"})
"""

from __future__ import annotations

from typing import Any

import numpy as np
import pyspiel

from laohu._game import ACTIONS, POINTS, SIDES, Game

__all__ = ["LaohuGame", "LaohuState"]

_TYPE = pyspiel.GameType(
    short_name="laohu",
    long_name="Tigers Eat Children",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
    information=pyspiel.GameType.Information.PERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=2,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification={"rules": "two-tigers"},
)


class LaohuGame(pyspiel.Game):  # type: ignore[misc]
    """The game under one rule set."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        # OpenSpiel writes a game as name(key=value,...), so those signs cannot stay in a value.
        given = str((params or {}).get("rules", "two-tigers"))
        start = Game(given.replace(";", ",").replace("~", "="))
        info = pyspiel.GameInfo(
            num_distinct_actions=ACTIONS,
            max_chance_outcomes=0,
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=start._native.max_plies(),
        )
        super().__init__(_TYPE, info, {"rules": start.rules.replace(",", ";").replace("=", "~")})
        self.rules = start.rules

    def new_initial_state(self) -> LaohuState:
        return LaohuState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> _Observer:
        return _Observer(has_recall=bool(iig_obs_type and iig_obs_type.perfect_recall))

    def __reduce__(self) -> tuple[Any, ...]:
        return LaohuGame, ({"rules": self.rules},)


class LaohuState(pyspiel.State):  # type: ignore[misc]
    """A game in progress. Its `game` is a `laohu.Game`, which any `laohu.Player` can be shown."""

    def __init__(self, game: LaohuGame) -> None:
        super().__init__(game)
        self.game = Game(game.rules)

    def current_player(self) -> int:
        return (
            int(pyspiel.PlayerId.TERMINAL) if self.is_terminal() else SIDES.index(self.game.to_move)
        )

    def is_terminal(self) -> bool:
        return self.game.outcome is not None

    def returns(self) -> list[float]:
        tigers = {"tigers": 1.0, "children": -1.0}.get(self.game.outcome or "", 0.0)
        return [tigers, 0.0 - tigers]

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.game.legal_actions())

    def _apply_action(self, action: int) -> None:
        self.game.play(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return self.game.legal_actions().get(action, f"action {action}")

    def __str__(self) -> str:
        return self.game.position


class _Observer:
    """Both players see everything: the position, or with recall every move."""

    def __init__(self, has_recall: bool) -> None:
        self.has_recall = has_recall
        self.tensor = None if has_recall else np.zeros(POINTS + 1, np.float32)
        self.dict = {} if has_recall else {"observation": self.tensor}

    def set_from(self, state: LaohuState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = state.game.observation()

    def string_from(self, state: LaohuState, player: int) -> str:
        return " ".join(state.game.moves) if self.has_recall else state.game.position


pyspiel.register_game(_TYPE, LaohuGame)

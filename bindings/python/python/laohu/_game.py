"""A game, and solved tables to look it up in."""

from __future__ import annotations

import json
import os
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from laohu import _native

POINTS, ACTIONS = 25, 125
SIDES = ("tigers", "children")


class Game:
    """A game with its history.

    `rules` is any name that the command line's --rules takes, such as "two-tigers,children=13".
    `position` is where it begins, such as "...../.T.T./...../...../33333 c".
    """

    def __init__(
        self, rules: str | os.PathLike[str] = "two-tigers", position: str | None = None
    ) -> None:
        self._native = _native.Game(os.fspath(rules), position)

    @classmethod
    def _wrap(cls, native: _native.Game) -> Game:
        game = cls.__new__(cls)
        game._native = native
        return game

    @property
    def rules(self) -> str:
        """The rule set's name."""
        return self._native.rules()

    @property
    def position(self) -> str:
        """Ranks 5 to 1, then t or c for the side to move."""
        return self._native.position()

    @property
    def to_move(self) -> str:
        """Either "tigers" or "children". The tigers' placements are several moves in a row."""
        return self._native.to_move()

    @property
    def outcome(self) -> str | None:
        """The winner, "repetition" or "move_limit"; None while the game goes on."""
        return self._native.outcome()

    @property
    def moves(self) -> list[str]:
        """The moves played so far."""
        return self._native.moves()

    def legal_moves(self) -> list[str]:
        """The moves that can be played now, in alphabetical order."""
        return sorted(name for _, name in self._native.legal())

    def legal_actions(self) -> dict[int, str]:
        """The same moves by their action, their place in a policy, in rising order."""
        return dict(sorted(self._native.legal()))

    def play(self, move: str | SupportsIndex) -> None:
        """Plays a move such as "c1c2" or "T@b4", or an action. An illegal one changes nothing."""
        if isinstance(move, str):
            self._native.play(move)
        else:
            self._native.play_action(move.__index__())

    def undo(self) -> str | None:
        """Takes the last move back, and returns it."""
        return self._native.undo()

    def board(self) -> NDArray[np.float32]:
        """The 25 points from a1 to e5: -1 a tiger, 0 empty, k that many children."""
        return self.observation()[:POINTS]

    def observation(self) -> NDArray[np.float32]:
        """The board, and then 1 if the tigers are to move."""
        return self._native.observation()

    def action_mask(self) -> NDArray[np.int8]:
        """For each of the 125 actions, 1 if it is legal."""
        mask = np.zeros(ACTIONS, np.int8)
        mask[list(self.legal_actions())] = 1
        return mask

    def __copy__(self) -> Game:
        return self._wrap(self._native.copy())

    def __deepcopy__(self, _memo: object) -> Game:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.rules, self._native.start()), self.moves

    def __setstate__(self, moves: list[str]) -> None:
        for move in moves:
            self.play(move)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.__reduce__() == other.__reduce__()

    def __repr__(self) -> str:
        return f"<Game {self.rules}: {self.position}>"

    def __str__(self) -> str:
        return self._native.diagram()

    def _repr_svg_(self) -> str:
        return self._native.svg()


class Tables:
    """The folder that `laohu solve` wrote. Results are "tigers", "draw" or "children"."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = os.path.abspath(folder)
        self._native = _native.Tables(folder)

    @property
    def rules(self) -> str:
        """The rules that they were solved for."""
        return self._native.rules

    def result(self, game: Game) -> str:
        """The result of the game's position with best play."""
        return str(self._probe(game)["result"])

    def move_results(self, game: Game) -> dict[str, str]:
        """The result after each move."""
        return dict(self._probe(game)["moves"])

    def best_moves(self, game: Game) -> list[str]:
        """The moves that keep the result."""
        return sorted(self._probe(game)["best_moves"])

    def plies(self, game: Game) -> int | None:
        """The plies to the end with best play, or None in a draw. It needs distances."""
        return self._native.plies(game._native)

    def _probe(self, game: Game) -> Any:
        return json.loads(self._native.probe(game._native))

    def __reduce__(self) -> tuple[Any, ...]:
        return Tables, (self._folder,)

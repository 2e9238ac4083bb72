"""Players, and the ways to measure them."""

from __future__ import annotations

import json
import os
import warnings
from functools import partial
from typing import Any

from laohu import _native
from laohu._game import Game
from laohu._network import Network, flattened


class Player:
    """Anything that chooses moves.

    `player` is a spelling of the command line's, such as "heuristic:depth=4", "trained:level=3" or
    a run's folder. Or it is a `Network`, and `options` are then those of "trained": `sims=0` plays
    its policy alone, and the default of 200 puts it under laohu's search. Without `rules`, a model
    plays under its own, and anything else under "two-tigers".
    """

    def __init__(
        self, player: str | os.PathLike[str] | Network, rules: str | None = None, **options: object
    ) -> None:
        self._source, self._options = player, options
        spelt = ",".join(f"{key}={value}" for key, value in options.items())
        if callable(player):
            self._native = _native.Player.of_network(
                flattened(player), spelt, rules or "two-tigers"
            )
        else:
            name = os.fspath(player)
            joint = "" if not spelt else "," if "=" in name.rpartition(":")[2] else ":"
            self._native = _native.Player(name + joint + spelt, rules)
        if caveat := self._native.caveat():
            warnings.warn(caveat, stacklevel=2)

    @property
    def rules(self) -> str:
        """The rules that it was loaded for."""
        return self._native.rules()

    def choose(self, game: Game, seed: int = 1) -> str | None:
        """Its move, or None once the game is over. The seed makes its random choices."""
        analysis = self.analyse(game, seed)
        return None if analysis is None else str(analysis["move"])

    def analyse(self, game: Game, seed: int = 1) -> dict[str, Any] | None:
        """Its "move", with the "value", "chances", "candidates" and the expected "line"."""
        analysis: dict[str, Any] | None = json.loads(self._native.analyse(game._native, seed))
        return analysis

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Player, self._source, self.rules, **self._options), ()

    def __repr__(self) -> str:
        options = "".join(f", {key}={value!r}" for key, value in self._options.items())
        return f"Player({self._source!r}, {self.rules!r}{options})"


AnyPlayer = Player | str | os.PathLike[str] | Network


def under(rules: str | None, player: AnyPlayer) -> Player:
    """The player, loaded for these rules if any are given."""
    if not isinstance(player, Player):
        return Player(player, rules)
    if rules is None or Game(rules).rules == player.rules:
        return player
    return Player(player._source, rules, **player._options)


def evaluate(
    player: AnyPlayer,
    opponent: AnyPlayer = "heuristic",
    rules: str | None = None,
    games: int | None = None,
    seed: int = 1,
    threads: int | None = None,
    *,
    openings: str = "random",
    starts: str | os.PathLike[str] | None = None,
    sprt: int | None = None,
    tables: str | os.PathLike[str] | None = None,
    save: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """Plays `games` games on each side, 100 unless told, under the player's rules unless told.

    The keywords are the flags of `laohu eval`: `openings` may be "balanced", `starts` is a file of
    positions, `sprt` is in Elo, `tables` counts mistakes, and `save` is a file to add the games to.
    The result is that of `laohu eval --json`: "as_tigers", "as_children" and the "verdict".
    """
    first = under(rules, player)
    second = under(first.rules, opponent)
    options = {"games": games, "seed": seed, "openings": openings, "sprt": sprt}
    paths = {"starts": starts, "tables": tables, "save": save}
    options |= {key: os.fspath(path) for key, path in paths.items() if path is not None}
    given = json.dumps({key: str(value) for key, value in options.items() if value is not None})
    return dict(json.loads(first._native.evaluate(second._native, given, threads)))


def mistakes(player: AnyPlayer, seed: int = 1, threads: int | None = None) -> dict[str, Any]:
    """Counts moves that throw the solved result away, in the built-in two-tiger positions.

    The result is that of `laohu eval --solved --json`: "mistakes" and "hard_mistakes".
    """
    return dict(json.loads(under(None, player)._native.mistakes(seed, threads)))

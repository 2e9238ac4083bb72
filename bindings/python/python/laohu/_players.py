"""Players, by their spelling or of a function."""

from __future__ import annotations

import json
import os
import warnings
from functools import partial
from typing import Any

from laohu import _native
from laohu._game import Game
from laohu._keywords import keywords
from laohu._network import Network, flattened

UGI_KEYWORDS = ("ugi_go", "ugi_timeout", "ugi_knows_rules")


class Player:
    """Anything that chooses moves.

    `player` is a spelling of the command line's, such as "heuristic:depth=4", "trained:level=3", a
    run's folder or an ONNX file. Or it is a `Network`, and `options` are then those of "trained":
    `sims=0` plays its policy alone, and the default of 200 puts it under laohu's search. An outside
    engine takes `ugi_go`, `ugi_timeout` and `ugi_knows_rules`. Without `rules`, a model plays under
    its own, and anything else under "two-tigers".
    """

    def __init__(
        self, player: str | os.PathLike[str] | Network, rules: str | None = None, **options: object
    ) -> None:
        self._source, self._options = player, options
        given = keywords(**options)
        ugi = {key: given.pop(key) for key in UGI_KEYWORDS if key in given}
        spelt = ",".join(f"{key}={value}" for key, value in given.items())
        if callable(player):
            name = getattr(player, "__name__", type(player).__name__)
            self._native = _native.Player.of_network(
                flattened(player), name, spelt, rules or "two-tigers"
            )
        else:
            name = os.fspath(player)
            joint = "" if not spelt else "," if "=" in name.rpartition(":")[2] else ":"
            self._native = _native.Player(name + joint + spelt, rules, ugi)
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


def under(rules: str | None, player: AnyPlayer, **options: object) -> Player:
    """The player, loaded for these rules if any are given, and with any further options."""
    if not isinstance(player, Player):
        return Player(player, rules, **options)
    if not options and (rules is None or Game(rules).rules == player.rules):
        return player
    return Player(player._source, rules or player.rules, **player._options | options)

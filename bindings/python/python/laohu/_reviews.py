"""Judging the moves of games."""

import json
import warnings
from functools import cache
from typing import Any, overload

from laohu import _native
from laohu._game import Game
from laohu._keywords import Path, keywords
from laohu._players import AnyPlayer, Player, under


@overload
def review(
    games: Game, by: AnyPlayer = ..., *, tables: Path | None = ..., seed: int = ...
) -> dict[str, Any]: ...
@overload
def review(
    games: Path, by: AnyPlayer = ..., *, tables: Path | None = ..., seed: int = ...
) -> list[dict[str, Any]]: ...
def review(
    games: Game | Path, by: AnyPlayer = "trained", *, tables: Path | None = None, seed: int = 1
) -> dict[str, Any] | list[dict[str, Any]]:
    """Judges each move of a `Game`, or of every game in a file that `evaluate` saved.

    A game's review is that of `laohu review --json`: its "moves", and the plies of its
    "turning_points" and of its "decisive" move. With `tables` they are exact.
    """

    @cache
    def judge(rules: str) -> Player:
        return under(rules, by)

    def of(game: _native.Game) -> dict[str, Any]:
        given = keywords(tables=tables, seed=seed)
        return dict(json.loads(_native.review(judge(game.rules())._native, game, given)))

    if isinstance(games, Game):
        return of(games._native)
    saved, notes = _native.saved_games(games)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return [json.loads(heading) | of(game) for game, heading in saved]

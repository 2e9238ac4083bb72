"""The ways to measure players: matches, mistake rates and ladders."""

import json
import os
from collections.abc import Iterable
from typing import Any

from laohu import _native
from laohu._keywords import Path, keywords, noted
from laohu._players import AnyPlayer, Player, under


def evaluate(
    player: AnyPlayer,
    opponent: AnyPlayer = "heuristic",
    rules: str | None = None,
    games: int | None = None,
    seed: int = 1,
    threads: int | None = None,
    *,
    openings: str = "random",
    starts: Path | None = None,
    sprt: int | None = None,
    tables: Path | None = None,
    save: Path | None = None,
    ugi_go: str | None = None,
    ugi_timeout: int | None = None,
    ugi_knows_rules: bool | None = None,
) -> dict[str, Any]:
    """Plays `games` games on each side, 100 unless told, under the player's rules unless told.

    The keywords are the flags of `laohu eval`: `openings` may be "balanced", `starts` is a file of
    positions, `sprt` is in Elo, `tables` counts mistakes, and `save` is a file to add the games to.
    The result is that of `laohu eval --json`: "as_tigers", "as_children" and the "verdict".
    """
    ugi = keywords(ugi_go=ugi_go, ugi_timeout=ugi_timeout, ugi_knows_rules=ugi_knows_rules)
    first = under(rules, player, **ugi)
    second = under(first.rules, opponent, **ugi)
    given = keywords(games=games, seed=seed, openings=openings, sprt=sprt)
    given |= keywords(starts=starts, tables=tables, save=save)
    return noted(_native.evaluate(first._native, second._native, given, threads))


def mistakes(
    player: AnyPlayer,
    seed: int = 1,
    threads: int | None = None,
    *,
    solved: Path | None = None,
    rules: str | None = None,
) -> dict[str, Any]:
    """Counts moves that throw the solved result away, in the built-in positions or a `solved` file.

    The result is that of `laohu eval --solved --json`: "mistakes", and for the built-in positions
    "hard_mistakes".
    """
    given = keywords(seed=seed, solved=solved)
    return dict(json.loads(_native.mistakes(under(rules, player)._native, given, threads)))


def ladder(
    players: Iterable[AnyPlayer],
    rules: str | None = None,
    games: int = 20,
    seed: int = 1,
    threads: int | None = None,
    *,
    checkpoints: int = 6,
    openings: str = "random",
    out: Path | None = None,
) -> dict[str, Any]:
    """Rates players by a round robin, in which each meets each for `games` games as tigers.

    A run's folder stands for `checkpoints` of its models, `openings` may be "balanced", and `out`
    is a folder for results.csv and report.html.
    The result is that of `laohu ladder --json`: "ratings" and "cross_table".
    """
    if isinstance(players, str):
        raise ValueError("a ladder takes a list of players")  # noqa: TRY004 (as all bad input)
    entrants: list[AnyPlayer] = []
    for player in players:
        if isinstance(player, str | os.PathLike):
            entrants += _native.checkpoints(os.fspath(player), keywords(checkpoints=checkpoints))
        else:
            entrants.append(player)
    rules = (
        rules
        or next((each.rules for each in entrants if isinstance(each, Player)), None)
        or _native.rules_of([each for each in entrants if isinstance(each, str)])
    )
    loaded = [under(rules, each)._native for each in entrants]
    given = keywords(games=games, seed=seed, openings=openings, out=out)
    return noted(_native.ladder(loaded, rules, given, threads))

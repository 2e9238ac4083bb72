"""The trainer, and self-play for a network that is trained in Python."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from laohu import _native
from laohu._keywords import Path
from laohu._network import Floats, Network, flattened

Overrides = Mapping[str, object] | Iterable[str]


def assignments(overrides: Overrides) -> list[str]:
    """Each override as --set spells it."""

    def spelt(value: object) -> str:
        return (
            json.dumps(value, default=str, ensure_ascii=False)
            if isinstance(value, list | tuple)
            else str(value)
        )

    if isinstance(overrides, Mapping):
        return [f"{key}={spelt(value)}" for key, value in overrides.items()]
    return [overrides] if isinstance(overrides, str) else list(overrides)


class Trainer:
    """Trains an agent in the folder `out`, or resumes the run that it holds.

    `config` is a built-in config such as "quick", a file, or None for the recipe. `overrides`
    change its keys, as in {"train.minutes": 5}. Iterating gives each iteration's metrics, as in
    metrics.jsonl. The folder is held until `close`; after that, an error or Ctrl-C, the next step
    opens it again.
    A copy or a pickle is another handle on the same run.
    """

    def __init__(
        self, config: Path | None, out: Path, overrides: Overrides = (), threads: int | None = None
    ) -> None:
        self._arguments = (config, assignments(overrides), out, threads)
        self._native: _native.Trainer | None = None
        self._warned: set[str] = set()
        self._open()

    def _open(self) -> _native.Trainer:
        self._native = self._native or _native.Trainer(*self._arguments)
        for text in self._native.warnings():
            if text not in self._warned:
                self._warned.add(text)
                warnings.warn(text, stacklevel=3)
        return self._native

    def step(self) -> dict[str, Any] | None:
        """Runs and saves one iteration. Returns its metrics, or None at the run's end."""
        try:
            metrics: dict[str, Any] | None = json.loads(self._open().step(self._arguments[-1]))
        except BaseException:
            self.close()
            raise
        self._open()
        return metrics

    @property
    def history(self) -> list[dict[str, Any]]:
        """Every iteration's metrics so far, those before a resume included."""
        return list(json.loads(self._open().history()))

    def close(self) -> None:
        """Lets go of the folder."""
        self._native = None

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.step, None)

    def __enter__(self) -> Trainer:  # noqa: PYI034 (Self needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_native": None}


class SelfPlay:
    """laohu's self-play, with its search, starts and targets, for a network of your own.

    `config` and `overrides` are as for `Trainer`. Each call of `play` gives new games, some
    from where the network had a large TD error. A copy goes on from there, and a pickle anew.
    """

    def __init__(
        self, config: Path | None = None, overrides: Overrides = (), threads: int | None = None
    ) -> None:
        self._arguments = (config, assignments(overrides), threads)
        self._native = _native.SelfPlay(*self._arguments)

    def play(self, network: Network | Path) -> dict[str, Floats]:
        """Plays `selfplay.positions` plies, searching each, and returns their samples.

        They are "board" [N, 25], "tigers_to_move" [N, 1], "policy" [N, 125] and "value" [N, 1].
        `network` may also name a model or an ONNX file.
        """
        source = flattened(network) if callable(network) else os.fspath(network)
        self._native, arrays = self._native.play(source, self._arguments[-1])
        return {name: numbers.reshape(-1, columns) for name, columns, numbers in arrays}

    def __copy__(self) -> SelfPlay:
        copy = SelfPlay.__new__(SelfPlay)
        copy.__dict__.update(self.__dict__)
        return copy

    def __deepcopy__(self, _memo: object) -> SelfPlay:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return SelfPlay, self._arguments

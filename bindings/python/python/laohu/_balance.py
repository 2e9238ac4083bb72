"""Who has the advantage under some rules."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any

from laohu import _native
from laohu._keywords import Path, keywords, noted


def balance(
    rules: Path | None = None,
    out: Path | None = None,
    *,
    minutes: float | None = None,
    compare: Path | None = None,
    tables: Path | Iterable[Path] = (),
    agents_only: bool = False,
    seed: int = 1,
    threads: int | None = None,
) -> dict[str, Any]:
    """Gives the verdict on some rules, in four minutes at most unless told.

    The keywords are the flags of `laohu balance`. The folder `out` gets report.html, and the same
    call resumes there; without one, nothing is kept. The result is that of `laohu balance --json`:
    "best_play", the "verdicts" in words, and the "cells" of each level.
    """
    given = keywords(rules=rules, compare=compare, minutes=minutes, seed=seed)
    given |= keywords(agents_only=agents_only)
    folders = [tables] if isinstance(tables, str | os.PathLike) else list(tables)
    with tempfile.TemporaryDirectory() if out is None else nullcontext(out) as folder:
        return noted(_native.balance(folder, folders, given, threads))

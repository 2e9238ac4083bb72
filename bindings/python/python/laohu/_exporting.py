"""Writing a model for other frontends."""

import os
from typing import Any

from laohu import _native
from laohu._keywords import Path, keywords, noted


def export(
    model: Path,
    out: Path,
    rules: str | None = None,
    *,
    web: bool = False,
    force: bool = False,
    examples: int = 6,
) -> dict[str, Any]:
    """Does what `laohu export` does, and returns the manifest.

    `model` is a model file, a run's folder or "trained".
    """
    given = keywords(rules=rules, web=web, force=force, examples=examples)
    return noted(_native.export(os.fspath(model), out, given))

"""Writing a model for other frontends."""

import json
import os
import warnings
from typing import Any

from laohu import _native


def export(
    model: str | os.PathLike[str],
    out: str | os.PathLike[str],
    rules: str | None = None,
    *,
    web: bool = False,
    force: bool = False,
) -> dict[str, Any]:
    """Does what `laohu export` does, and returns the manifest.

    `model` is a model file, a run's folder or "trained".
    """
    written = _native.export(os.fspath(model), os.fspath(out), rules, web, force)
    manifest, notes = json.loads(written)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return dict(manifest)

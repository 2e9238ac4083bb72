"""Keywords on their way to the compiled half, and results on their way back."""

import json
import os
import warnings
from typing import Any

Path = str | os.PathLike[str]


def keywords(**values: object) -> dict[str, str]:
    """Those that are given, as they would be typed on the command line."""
    return {
        key: os.fspath(value) if isinstance(value, os.PathLike) else str(value)
        for key, value in values.items()
        if value is not None
    }


def noted(answer: tuple[str, list[str]]) -> dict[str, Any]:
    """The result, once its notes are given as warnings."""
    result, notes = answer
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return dict(json.loads(result))

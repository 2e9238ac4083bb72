"""A game as text or as a picture, for every environment."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from laohu._game import Game

RENDER_MODES = ["ansi", "rgb_array"]
Frame = str | NDArray[np.uint8]

CELL = 64
FIELD, HOMES, LINE = (239, 220, 176), (207, 227, 238), (107, 86, 52)
TIGER, CHILD, RIM = (230, 159, 0), (0, 114, 178), (255, 255, 255)


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f'render_mode must be None, "ansi" or "rgb_array", and not {mode!r}')
    return mode


def rendered(game: Game, mode: str | None) -> Frame | None:
    if mode is None:
        return None
    return str(game) if mode == "ansi" else picture(game)


def picture(game: Game) -> NDArray[np.uint8]:
    """Rank 5 is at the top. A stack is a pile of discs."""
    size, margin = 5 * CELL, CELL // 2
    pixels = np.full((size, size, 3), FIELD, np.uint8)
    pixels[-CELL:] = HOMES
    for line in range(margin, size, CELL):
        pixels[line - 1 : line + 1, margin:-margin] = LINE
        pixels[margin:-margin, line - 1 : line + 1] = LINE
    rows, columns = np.ogrid[:size, :size]
    for point, count in enumerate(game.board().astype(int)):
        x, y = margin + CELL * (point % 5), size - margin - CELL * (point // 5)
        colour, radius = (TIGER, 26) if count < 0 else (CHILD, 19)
        for level in range(abs(count)):
            distance = np.hypot(columns - x, rows - y - 3 * (abs(count) - 1) + 6 * level)
            pixels[distance <= radius] = RIM
            pixels[distance <= radius - 2] = colour
    return pixels

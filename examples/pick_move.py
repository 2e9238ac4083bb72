"""Picks a move with an exported model, using only the exported folder.

pip install onnxruntime numpy
python examples/pick_move.py exported "...../.T.T./...../...../33333 c"
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

TIGER = -1
# In the order of the policy's indices: towards file e, file a, rank 5, rank 1.
DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1)]
# The still tiger's point, and the corner that all three stand in.
FIXED_TRIANGLES = [(16, {15, 16, 20, 21}), (18, {18, 19, 23, 24})]


def name(point: int) -> str:
    return "abcde"[point % 5] + str(point // 5 + 1)


def parse(position: str) -> tuple[list[int], bool]:
    """The board as the model takes it, and whether the tigers are to move."""
    if not re.fullmatch(r"([.T1-5]{5}/){4}[.T1-5]{5} [tc]", position):
        raise SystemExit('write a position such as "...../.T.T./...../...../33333 c"')
    symbols = "".join(reversed(position[:-2].split("/")))
    return ["T.12345".index(symbol) - 1 for symbol in symbols], position[-1] == "t"


def neighbour(point: int, direction: int, distance: int) -> int | None:
    right, up = DIRECTIONS[direction]
    file, rank = point % 5 + distance * right, point // 5 + distance * up
    return 5 * rank + file if 0 <= file < 5 and 0 <= rank < 5 else None


def legal_moves(
    board: list[int], tigers_to_move: bool, manifest: dict[str, Any]
) -> Iterator[tuple[str, int]]:
    """Each legal move, with its index in the policy."""
    rules = manifest["rules"]
    tigers = {point for point, cell in enumerate(board) if cell == TIGER}
    placing = len(tigers) < rules["tigers"]

    def allowed(after: set[int]) -> bool:
        banned = any(still in after and after <= corner for still, corner in FIXED_TRIANGLES)
        return not (rules["ban_fixed_triangle"] and len(after) == 3 and banned)

    if sum(cell for cell in board if cell > 0) < rules["resign_below"]:
        return
    if placing:
        for point in range(10, 25):
            if board[point] == 0 and allowed(tigers | {point}):
                yield f"T@{name(point)}", 100 + point
        return
    if rules["home_win"] and max(tigers) < 5:
        return
    jumps: list[tuple[str, int]] = []
    steps: list[tuple[str, int]] = []
    may_retreat_from = {"anywhere": 0, "not-home": 10, "never": 25}[
        rules.get("retreat", "anywhere")
    ]
    for action in range(100):
        origin, direction = divmod(action, 4)
        target = neighbour(origin, direction, 1)
        if target is None:
            continue
        if tigers_to_move and origin in tigers:
            if board[target] == 1 or (board[target] > 1 and rules["jump_stacks"]):
                target = neighbour(origin, direction, 2)
            if target is not None and board[target] == 0 and allowed(tigers ^ {origin, target}):
                found = jumps if abs(target - origin) in (2, 10) else steps
                found.append((name(origin) + name(target), action))
        elif not tigers_to_move and board[origin] > 0:
            room = manifest["home_capacity"] if target < 5 else 1
            if 0 <= board[target] < room and (target != origin - 5 or origin >= may_retreat_from):
                steps.append((name(origin) + name(target), action))
    yield from jumps if jumps and rules.get("must_capture") else jumps + steps


def main() -> None:
    parser = argparse.ArgumentParser(description="Pick a move with an exported laohu model.")
    parser.add_argument("folder", type=Path, help="what `laohu export` wrote")
    parser.add_argument("position", nargs="?", help="the start, if left out")
    arguments = parser.parse_args()
    try:
        manifest = json.loads((arguments.folder / "manifest.json").read_text(encoding="utf-8"))
    except OSError as error:
        raise SystemExit(f"{error}; give a folder that `laohu export` wrote") from error

    board, tigers_to_move = parse(arguments.position or manifest["start"])
    moves = dict(legal_moves(board, tigers_to_move, manifest))
    if not moves:
        raise SystemExit("the game is over")
    session = onnxruntime.InferenceSession(arguments.folder / "model.onnx")
    inputs = {
        "board": np.array([board], np.float32),
        "tigers_to_move": np.array([[tigers_to_move]], np.float32),
    }
    policy, value = session.run(["policy", "value"], inputs)
    print(max(moves, key=lambda move: policy[0, moves[move]]), f"{value[0, 0]:+.3f}")


if __name__ == "__main__":
    main()

"""Two hard tests of a two-tiger model against solved tables.

python3 benches/strength.py long-wins MODEL TABLES TIGERS_MODEL
python3 benches/strength.py studied MODEL TABLES

MODEL is a file, a run's folder or `trained`, and TABLES a folder that `laohu solve` wrote.
"""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
LAOHU = os.environ.get("LAOHU", str(ROOT / "target/release/laohu"))
MOVE_LIMIT, BEAM, STUDIED_PLIES = 400, 1500, 200


class Engine:
    """A player over UGI."""

    def __init__(self, player: str) -> None:
        self.process = subprocess.Popen(
            [LAOHU, "ugi", player], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, lines: str, word: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(lines, file=self.process.stdin, flush=True)
        return next(line for line in self.process.stdout if line.startswith(word)).split()[1]


def long_wins(model: str, tables: str, tigers_model: str) -> None:
    """The model at 50 ms a move, against tigers that are held to the tables and vary."""

    def play(start: str) -> str:
        children, tigers = Engine(model), Engine(f"{tigers_model}:tables={tables}")
        effort, moves = random.Random(start), list[str]()
        while True:
            game = f"position fen {start} moves {' '.join(moves)}"
            result = children.ask(f"{game}\nquery result", "response")
            if result != "none":
                break
            if len(moves) % 2:
                moves.append(tigers.ask(f"{game}\ngo nodes {effort.randint(4, 128)}", "bestmove"))
            else:
                moves.append(children.ask(f"{game}\ngo movetime 50", "bestmove"))
        for engine in (children, tigers):
            engine.process.communicate()
        draw = "move limit" if len(moves) == MOVE_LIMIT else "repetition"
        return {"p2win": "won", "p1win": "lost", "draw": draw}[result]

    starts = (ROOT / "tests/data/wins-two-tigers.txt").read_text().splitlines()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        print(dict(Counter(pool.map(play, starts))))


def about(positions: Iterable[str], *words: str) -> list[dict[str, Any]]:
    command = [LAOHU, *words, "--positions", "-", "--json"]
    lines = subprocess.check_output(command, input="\n".join(positions), text=True)
    return [json.loads(line) for line in lines.splitlines()]


def after(position: str, move: str) -> str:
    cells = list(position)
    origin, target = (6 * (5 - int(move[at + 1])) + "abcde".index(move[at]) for at in (0, 2))

    def add_children(place: int, count: int) -> None:
        cells[place] = ".12345"[".12345".index(cells[place]) + count]

    if position.endswith("c"):
        add_children(origin, -1)
        add_children(target, 1)
    else:
        cells[origin], cells[target] = ".", "T"
        if abs(origin - target) in (2, 12):
            add_children((origin + target) // 2, -1)
    return "".join(cells[:-1]) + ("t" if position.endswith("c") else "c")


def studied(model: str, tables: str) -> None:
    """Counts the lines from the real start in which the model, at 16 simulations, loses its win."""

    def placed(tigers: tuple[int, int]) -> str:
        field = "".join("T" if point in tigers else "." for point in range(15))
        return f"{field[:5]}/{field[5:10]}/{field[10:]}/...../33333 c"

    beam = [placed(tigers) for tigers in combinations(range(15), 2)]
    seen, thrown = set(beam), 0
    for _ in range(STUDIED_PLIES // 2):
        chosen = about(beam, "analyse", f"{model}:sims=16")
        reached = (after(row["position"], row["move"]) for row in chosen if row["move"])
        judged = about(reached, "probe", "--tables", tables)
        won = [row["position"] for row in judged if row["value"] == "children"]
        thrown += len(judged) - len(won)
        replies = about(won, "moves")
        new = {after(row["position"], move) for row in replies for move in row["moves"]} - seen
        if not new:
            break
        valued = about(sorted(new), "analyse", f"{model}:sims=0")
        beam = [row["position"] for row in sorted(valued, key=lambda row: row["value"])[:BEAM]]
        seen.update(beam)
    print(f"{thrown} lines throw the win away, among {len(seen)} positions")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["long-wins", model, tables, tigers_model]:
            long_wins(model, tables, tigers_model)
        case ["studied", model, tables]:
            studied(model, tables)
        case _:
            sys.exit(__doc__)

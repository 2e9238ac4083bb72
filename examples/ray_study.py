"""Runs a laohu study or sweep on a Ray cluster.

python examples/ray_study.py variants --address HEAD:6379 --out studies/variants

laohu lists the units of work and makes the report. This script only carries each unit's input
files to a worker and its output files back, through Ray, so no file system is shared.
"""

import argparse
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections import defaultdict, deque
from pathlib import Path
from typing import Any, TypedDict

import ray

# Enough to keep a large cluster busy, while the driver's memory stays small.
MOST_IN_FLIGHT = 5000


class Unit(TypedDict):
    """The fields that matter here, of a line from `laohu balance --list-units`."""

    id: str
    inputs: list[str]
    outputs: list[str]
    threads: int
    memory: int
    finished: bool


class LaohuError(Exception):
    pass


def call(program: str, *arguments: str, text: str = "") -> str:
    """Runs laohu, and returns its standard output."""
    try:
        done = subprocess.run(
            [program, *arguments], input=text, capture_output=True, encoding="utf-8", check=False
        )
    except OSError as error:
        raise LaohuError(f"cannot run {program}: {error}") from error
    if done.returncode < 0:
        # Killed from outside, so Ray should try again.
        raise ChildProcessError(f"{program} was ended by signal {-done.returncode}")
    if done.returncode != 0:
        raise LaohuError(done.stderr.strip())
    return done.stdout


def run_unit(program: str, build: str, unit: Unit, *inputs: bytes) -> list[bytes]:
    """On a worker: one unit's output files, from its input files."""
    found = call(program, "--version").strip()
    if found != build:
        raise LaohuError(f"a worker has {found}, and the driver {build}; install the same build")
    with tempfile.TemporaryDirectory() as folder:
        for name, contents in zip(unit["inputs"], inputs, strict=True):
            Path(folder, name).write_bytes(contents)
        threads = str(unit["threads"])
        call(program, "unit", "-", "--dir", folder, "--threads", threads, text=json.dumps(unit))
        return [Path(folder, name).read_bytes() for name in unit["outputs"]]


def write_whole(path: Path, contents: bytes) -> None:
    draft = path.with_name(f"{path.name}.partial")
    draft.write_bytes(contents)
    draft.replace(path)


def run_all(units: list[Unit], folder: Path, task: Any, program: str, build: str) -> int:
    """Runs each unfinished unit once its inputs are in `folder`. Returns how many are left."""
    due = [unit for unit in units if not unit["finished"]]
    awaited = {name for unit in due for name in unit["outputs"]}
    waiting: dict[str, list[Unit]] = defaultdict(list)
    for unit in due:
        for name in awaited.intersection(unit["inputs"]):
            waiting[name].append(unit)
    ready = deque(unit for unit in due if awaited.isdisjoint(unit["inputs"]))
    stored: dict[str, Any] = {}
    running: dict[Any, Unit] = {}
    finished = len(units) - len(due)
    print(f"{finished} of {len(units)} units are finished already", file=sys.stderr)

    while ready or running:
        while ready and len(running) < MOST_IN_FLIGHT:
            unit = ready.popleft()
            for name in unit["inputs"]:
                if name not in stored:
                    stored[name] = ray.put((folder / name).read_bytes())
            inputs = [stored[name] for name in unit["inputs"]]
            reserved = task.options(
                num_cpus=unit["threads"], memory=unit["memory"], name=unit["id"]
            )
            running[reserved.remote(program, build, unit, *inputs)] = unit
        [result], _ = ray.wait(list(running))
        unit = running.pop(result)
        try:
            outputs = ray.get(result)
        except ray.exceptions.RayError as error:
            print(f"{unit['id']} failed: {getattr(error, 'cause', error)}", file=sys.stderr)
            continue
        for name, contents in zip(unit["outputs"], outputs, strict=True):
            write_whole(folder / name, contents)
            awaited.remove(name)
            ready.extend(one for one in waiting.pop(name, []) if awaited.isdisjoint(one["inputs"]))
        finished += 1
        print(f"[{finished}/{len(units)}] {unit['id']}", file=sys.stderr)
    return len(units) - finished


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Run a laohu study on Ray; the same command again resumes.",
        epilog="The study's name, and flags such as --rules and --vary, go to `laohu balance`.",
        allow_abbrev=False,
    )
    parser.add_argument("--address", required=True, help="the cluster's head, as HOST:PORT")
    parser.add_argument("--out", required=True, type=Path, help="the study's folder")
    parser.add_argument("--laohu", default="laohu", help="the program, here and on the workers")
    parser.add_argument("--retries", default=5, type=int, help="for a unit whose worker is lost")
    arguments, others = parser.parse_known_args()
    program = arguments.laohu
    balance = [program, "balance", *others, "--out", str(arguments.out)]

    # It names the sources too, since builds of one version can differ.
    build = call(program, "--version").strip()
    units: list[Unit] = [json.loads(line) for line in call(*balance, "--list-units").splitlines()]
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    ray.init(address=arguments.address, logging_level=logging.ERROR)
    retrying: dict[str, Any] = {
        "max_retries": arguments.retries,
        "retry_exceptions": [ChildProcessError],
    }
    task = ray.remote(**retrying)(run_unit)
    left = run_all(units, arguments.out / "units", task, program, build)
    if left:
        raise LaohuError(f"{left} units failed or need one that did; run this again to retry them")
    print(call(*balance, "--assemble"), end="")


if __name__ == "__main__":
    try:
        main()
    except (LaohuError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)

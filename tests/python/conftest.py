import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def command():
    """Runs the laohu command, and returns what it printed."""
    binary = os.environ.get("LAOHU", ROOT / "target/release/laohu")

    def run(*words, text=""):
        done = subprocess.run(
            [binary, *words], input=text, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def root():
    return ROOT

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def on_micropython(micropython):
    """Runs the unix port with the firmware and the tests on its path, and returns what it prints."""

    def run(*arguments, given=""):
        path = ":".join([".frozen", str(ROOT / "firmware"), str(ROOT / "tests")])
        done = subprocess.run(
            [micropython, "-X", "heapsize=16M", *map(str, arguments)],
            input=given,
            env={**os.environ, "MICROPYPATH": path},
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run

"""Speed, side by side with the best alternative. Each module has a `measure()` that yields Timings."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).resolve().parents[3] / "shared"


@dataclass(frozen=True)
class Timing:
    job: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None


def run_program(*command: object, **variables: str) -> str:
    """Its output. It gets no input, and `variables` on top of this process's environment."""
    words, environment = list(map(str, command)), os.environ | variables
    done = subprocess.run(words, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def run_readalike(home: Path, *arguments: object) -> None:
    run_program(sys.executable, "-m", "readalike", *arguments, READALIKE_HOME=str(home))


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(
    job: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object], rounds: int = 3
) -> Timing:
    """The best of some rounds for each side. They take turns, so that other load falls on both."""
    times = [(timed(ours), timed(theirs)) for _ in range(rounds)]
    return Timing(job, min(first for first, _ in times), peer, min(second for _, second in times))

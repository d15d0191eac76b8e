"""Running esptool and mpremote. Both can wait for ever on a port, so each runs apart, with a deadline."""

import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import IO

from readalike.errors import require

_MAX_OUTPUT_BYTES = 8 << 20  # more than a board's whole flash, encoded
_FOREIGN_VARIABLES = ("ESPTOOL_", "FORCE_COLOR", "TTY_COMPATIBLE")


@dataclass(frozen=True)
class Outcome:
    succeeded: bool
    output: bytes  # standard output and error together


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder for a program's files. On Windows, one that was just killed may still hold them."""
    with tempfile.TemporaryDirectory(prefix="readalike-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def run(
    program: str,
    arguments: Sequence[str],
    *,
    quiet_s: float,
    folder: Path | None = None,
    on_line: Callable[[bytes], None] = lambda _line: None,
) -> Outcome:
    """Run a Python program to its end, or until it has printed no line for `quiet_s`."""
    if not find_spec(program):
        require(program, "board")
    environment = {
        # ESP-IDF's users set these for their own projects, and a wrong ESPTOOL_CHIP would fail every call.
        **{name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN_VARIABLES)},
        "NO_COLOR": "1",
        "COLUMNS": "400",
        "PYTHONUNBUFFERED": "1",
        "PYTHONIOENCODING": "utf-8",  # a pipe on Windows has a code page without the progress bar's signs
        "ESPTOOL_OPEN_PORT_ATTEMPTS": "30",  # with --chip: native USB is gone for a moment after each reset
    }
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", program, *arguments],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_forward, args=(process.stdout, lines), daemon=True).start()
    output = bytearray()
    try:
        while len(output) < _MAX_OUTPUT_BYTES and (line := lines.get(timeout=quiet_s)):
            output += line
            on_line(line)
        succeeded = process.wait(timeout=quiet_s) == 0
    except (queue.Empty, subprocess.TimeoutExpired):
        succeeded = False
    finally:
        process.kill()
        process.wait()
    return Outcome(succeeded, bytes(output))


def _forward(stream: IO[bytes], lines: "queue.SimpleQueue[bytes]") -> None:
    with stream:
        while line := stream.readline(_MAX_OUTPUT_BYTES):
            lines.put(line)
    lines.put(b"")

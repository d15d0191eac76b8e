"""Runs a MicroPython script against the firmware in simulated time: see `hardware/simulated.py`."""

import os
import subprocess
from pathlib import Path

from readalike.device import firmware
from readalike.pack import PackFiles


def lay_out(folder: Path, pack: PackFiles, micropython: str = "micropython") -> None:
    """Fill a folder as `readalike flash` fills a board, with the firmware compiled for that interpreter."""
    query = [micropython, "-c", "import sys; print(sys.implementation._mpy)"]
    processor = firmware.processor_of(int(subprocess.run(query, capture_output=True, check=True).stdout))
    for path, content in firmware.files(processor).items():
        target = folder / path.lstrip("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
    pack.write(folder / "pack")


def play(
    script: Path, *arguments: object, path: tuple[Path, ...] = (), micropython: str = "micropython"
) -> subprocess.CompletedProcess[str]:
    """The script can import `hardware`, and what lies in `path`."""
    search = os.pathsep.join(str(folder) for folder in (Path(__file__).parent, *path))
    return subprocess.run(
        [micropython, "-X", "heapsize=8M", script, *map(str, arguments)],
        env={**os.environ, "MICROPYPATH": search},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=False,
    )

"""Copying to a board, against `mpremote cp`, over a virtual serial line that is held to 115,200 baud."""

import os
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from unittest.mock import patch

from benchmarks import Timing, timed
from readalike import paths
from readalike.device import firmware, ports, programs, survey, transfer
from readalike.device.link import Link
from readalike.device.packing import empty_pack
from readalike.device.virtual import VirtualBoard
from readalike.pack import TablePart, build_pack
from readalike.settings import Settings
from readalike.table import Table


class SlowBoard(VirtualBoard):
    _free_at = 0.0

    def _to_board(self, data: bytes) -> None:
        self._take_the_line(len(data))
        super()._to_board(data)

    def _to_host(self, data: bytes) -> None:
        self._take_the_line(len(data))
        super()._to_host(data)

    def _take_the_line(self, count: int) -> None:
        self._free_at = max(self._free_at, time.monotonic()) + count * 10 / ports.BAUD
        time.sleep(max(self._free_at - time.monotonic(), 0))


def measure() -> Iterator[Timing]:
    table = Table.default()
    texts = [path.read_text("utf-8") for path in (paths.DATA / "demo").glob("*/*.md")]
    empty = empty_pack(table, Settings())
    pack = build_pack([TablePart(table.for_badge(), table.interests(texts))])
    pieces = {f"/pack/{name}": data for name, data in pack.pieces.items()}
    changed = {path: data for path, data in pieces.items() if Path(path).name not in empty.pieces}
    modules = {path: data for path, data in firmware.files("rv32imc").items() if path.endswith(".mpy")}
    for job, files in (("new interests", changed), ("the firmware", modules)):
        size = sum(map(len, files.values())) // 1024
        with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, READALIKE_HOME=home):
            yield Timing(f"copy {job} ({size} KB) at 115,200 baud", ours(files), "mpremote cp", theirs(files))


def ours(files: Mapping[str, bytes]) -> float:
    """With the survey before it, and the check of each file after it, which the peer does not make."""
    with SlowBoard("ours") as board:
        link = Link(ports.Port("ours", board.device, virtual=True))
        link.knock()
        return timed(lambda: link.call(transfer.plan(survey.take(link), files).steps))


def theirs(files: Mapping[str, bytes]) -> float:
    folder = paths.home() / "files"
    for path, data in files.items():
        (folder / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        (folder / path[1:]).write_bytes(data)
    with SlowBoard("theirs") as board:
        Link(ports.Port("theirs", board.device, virtual=True)).knock()
        command = ["connect", board.device, "cp", "-r", *(top.name for top in folder.iterdir()), ":"]
        seconds = timed(lambda: programs.run("mpremote", command, quiet_s=300, folder=folder))
        if any((board.bench.flash / path[1:]).read_bytes() != data for path, data in files.items()):
            raise RuntimeError("mpremote did not copy the files")
    return seconds

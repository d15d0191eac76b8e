"""Runs the pretend board in simulated time, on real littlefs, through any number of resets and power cuts.

A script is a generator. It looks at `board` and `chip`, acts on them, and yields the ms to let pass.
"""

# ruff: noqa: B904, PTH102, PTH123 (this runs on MicroPython)

import gc
import json
import os
import random
import sys

import vfs

from . import esp32, espnow, install, machine, neopixel, network, panel, polling, run  # noqa: F401
from .chip import HardReset, chip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

BLOCK_BYTES = 4096
_BLOCKS = 512
_BOOT_US = 400_000
_IO_ERROR = -5


class Finished(BaseException):
    """Unwinds the firmware when the script ends, or fails."""


class _SeededOs:
    """`os`, with random bytes that are the same in every run."""

    def __getattr__(self, name: str) -> "Any":
        return getattr(os, name)

    def urandom(self, count: int) -> bytes:
        return bytes(random.getrandbits(8) for _ in range(count))


class _LazyGc:
    """`gc`, collecting only when it must: here each collection scans the whole pretend flash as well."""

    def __getattr__(self, name: str) -> "Any":
        return (lambda *_: None) if name in ("threshold", "collect") else getattr(gc, name)


class Flash:
    """The chip as one start of the board sees it. Once the power is cut, nothing more reaches it."""

    def __init__(self, board: "Board") -> None:
        self._board, self.powered = board, True

    def readblocks(self, block: int, into: bytearray, offset: int = 0) -> int:
        if self is not self._board.flash:  # the collector is closing a file of an earlier start
            return _IO_ERROR
        start = block * BLOCK_BYTES + offset
        into[:] = memoryview(self._board.memory)[start : start + len(into)]
        return 0

    def writeblocks(self, block: int, data: bytes, offset: int = 0) -> int:
        return self._change(block * BLOCK_BYTES + offset, data)

    def ioctl(self, request: int, block: int) -> int:
        if request == 6:
            self._board.erases += 1
            return self._change(block * BLOCK_BYTES, self._board.erased)
        return _BLOCKS if request == 4 else BLOCK_BYTES if request == 5 else 0

    def _change(self, start: int, data: bytes) -> int:
        board = self._board
        if self is not board.flash:
            return _IO_ERROR
        if self.powered:
            board.writes += 1
            self.powered = board.writes != board.cut_at_write
            done = len(data) if self.powered else len(data) // 2
            board.memory[start : start + done] = memoryview(data)[:done]
        if not self.powered:
            raise HardReset("power cut")
        return 0


class Board:
    """`files` is a folder with what goes on the flash, and `config` the file that becomes /board.json."""

    def __init__(self, files: str, config: str, true_heap: bool = False) -> None:
        with open(config) as file:
            wiring = json.load(file)
        self.memory, self.erased = bytearray(_BLOCKS * BLOCK_BYTES), b"\xff" * BLOCK_BYTES
        self.writes = self.erases = self.cut_at_write = 0
        self.resets: list[str] = []
        self.sent: list[tuple[bytes, bytes, int]] = []  # address, frame, channel
        self.scope: dict = {}
        self._files = vfs.VfsPosix(files)
        self.flash = Flash(self)
        vfs.VfsLfs2.mkfs(self.flash)
        self._mount()
        self._copy("/")
        sys.path[:] = [""]
        with open("/board.json", "w") as file:
            json.dump(wiring, file)
        chip.set_up(wiring["chip"], wiring)
        chip.on_send = lambda *sent: self.sent.append(sent)
        random.seed(int(os.getenv("READALIKE_SEED") or 1))
        sys.modules["os"] = _SeededOs()  # type: ignore[assignment]
        if not true_heap:
            sys.modules["gc"] = _LazyGc()  # type: ignore[assignment]

    @property
    def app(self) -> "Any":
        return self.scope["app"]

    def cut_power(self) -> None:
        def cut() -> None:
            self.flash.powered = False
            raise HardReset("power cut")

        chip.later(0, cut)

    def play(self, script: "Iterator[int]") -> None:
        failures: list[Exception] = []

        def advance() -> None:
            try:
                chip.later(next(script), advance)
            except StopIteration:
                raise Finished
            except Exception as error:
                failures.append(error)
                raise Finished

        chip.later(0, advance)
        try:
            while True:
                self._start()
        except Finished:
            if failures:
                raise failures[0]

    def _start(self) -> None:
        for name in list(sys.modules):
            if name.startswith("readalike_badge"):
                del sys.modules[name]
        self.scope = {}
        install()
        gc.collect()
        try:
            chip.pass_time(_BOOT_US)
            try:
                run("boot.py", {})
                run("main.py", self.scope)
            except KeyboardInterrupt:
                self.resets.append("stopped")
            while True:  # at the REPL
                chip.pass_time(1_000_000)
        except SystemExit:
            self.resets.append("soft")
        except HardReset as reset:
            self.resets.append(reset.args[0])
            chip.power_on()
        self.flash = Flash(self)
        self._mount()

    def _mount(self) -> None:
        vfs.umount("/")
        vfs.mount(vfs.VfsLfs2(self.flash), "/")
        os.chdir("/")

    def _copy(self, folder: str) -> None:
        for name, kind, *_ in self._files.ilistdir(folder):
            if kind == 0x4000:
                os.mkdir(folder + name)
                self._copy(folder + name + "/")
            else:
                with self._files.open(folder + name, "rb") as source, open(folder + name, "wb") as copy:
                    copy.write(source.read())

"""A board without hardware: the MicroPython unix port and the stand-ins, behind a pseudo-terminal.

mpremote and pyserial open it like any serial port. The relay between them does what a chip would: it turns
Ctrl-C into an interrupt, and starts the interpreter again for each reset.
"""

import json
import os
import re
import select
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from readalike import paths
from readalike.device import layout
from readalike.errors import ReadalikeError
from readalike.standins import Bench

if sys.platform != "win32":
    import termios
    import tty

_RAW_PROMPT = b"raw REPL; CTRL-B to exit\r\n>"
_PROMPT = b">>> "
_SLEPT_THROUGH = b"\0"  # the stand-ins' answer to a Ctrl-C that light sleep has lost
_OLDEST = (1, 27)  # the first whose unix port has a raw REPL
_PROMPT_WAIT_S = 5.0
_RESTART_S = 0.05  # so that a board which fails at every start does not spin


def folder_of(name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,39}", name, re.ASCII):
        raise ReadalikeError(
            f"'{name}' cannot name a virtual board. Use up to 40 letters, digits and hyphens."
        )
    return paths.home() / "virtual" / name.lower()


def interpreter() -> str:
    """The unix port's version line. Raises if there is none that can be a board."""
    if sys.platform == "win32":
        raise ReadalikeError("The virtual board needs Linux or macOS. On Windows, run readalike in WSL.")
    if program := shutil.which("micropython"):
        code = "import sys; print('%d.%d.%d' % sys.implementation.version[:3])"
        version = subprocess.run([program, "-c", code], capture_output=True, text=True).stdout.strip()
        if tuple(map(int, re.findall(r"\d+", version))) >= _OLDEST:
            return f"MicroPython {version}"
    raise ReadalikeError(
        "The virtual board needs 'micropython' 1.27 or later on the PATH. "
        "Run 'brew install micropython' or 'conda install -c conda-forge micropython'."
    )


class VirtualBoard:
    """It has power while this context is open. Its flash stays under the home folder."""

    device: str
    bench: Bench  # its buttons, screen and light

    def __init__(self, name: str = "default") -> None:
        self.name = name
        self.folder = folder_of(name)
        self._closing = threading.Event()
        self._in_raw_repl = False
        self._tail = b""

    def __enter__(self) -> Self:
        from filelock import FileLock, Timeout

        interpreter()
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # a flash holds the group key
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.folder.with_suffix(".lock"), timeout=0))
            except Timeout:
                raise ReadalikeError(
                    f"The virtual board '{self.name}' is in use. Stop the other readalike command first."
                ) from None
            self.bench = Bench(self.folder, air=self.folder.parent / ".air")
            self.bench.power_cycle()
            # The far end of each terminal stays open here, so that it outlives whoever uses it.
            self._host, host_end = _terminal(stack)
            self._board, self._board_end = _terminal(stack)
            self.device = os.ttyname(host_end)
            self._start(main=True)
            stack.callback(self._kill)
            relay = threading.Thread(target=self._relay, daemon=True)
            relay.start()
            stack.callback(relay.join)
            stack.callback(self._closing.set)
            self._power = stack.pop_all()
        return self

    def __exit__(self, *_error: object) -> None:
        self._power.close()

    def _start(self, *, main: bool) -> None:
        # The REPL clears ISIG while it reads, so that flag tells whether a program is running.
        tty.setraw(self._board_end, termios.TCSAFLUSH)
        mode = termios.tcgetattr(self._board_end)
        mode[tty.LFLAG] |= termios.ISIG
        for key in (termios.VINTR, termios.VQUIT, termios.VSUSP):
            mode[tty.CC][key] = bytes([os.fpathconf(self._board_end, "PC_VDISABLE") & 0xFF])
        termios.tcsetattr(self._board_end, termios.TCSANOW, mode)
        self._in_raw_repl = False
        with suppress(
            OSError, LookupError, TypeError, ValueError
        ):  # it has the chip of what it was flashed as
            self.bench.chip = json.loads((self.bench.flash / layout.BOARD[1:]).read_bytes())["chip"]
        self._process = subprocess.Popen(
            self.bench.command(main=main),
            stdin=self._board_end,
            stdout=self._board_end,
            stderr=self._board_end,
            env={**os.environ, "HOME": str(self.folder)},  # where the REPL keeps its history
            start_new_session=True,
        )

    def _kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def _relay(self) -> None:
        while not self._closing.is_set():
            ready, _, _ = select.select([self._board, self._host], [], [], 0.02)
            if self._board in ready:
                self._to_host(self._from_board())
            elif self._process.poll() is not None:
                self._reset()
            elif self._host in ready:
                self._to_board(os.read(self._host, 4096))
            elif self.bench.watchdog_expired():
                self._kill()
                self.bench.power_cycle()
                self._start(main=True)

    def _reset(self) -> None:
        soft = self.bench.take_reset() == "soft"
        if soft and self._in_raw_repl:  # as mpremote begins: main.py is not run, and the REPL stays raw
            self._start(main=False)
            self._await(_PROMPT)
            _send(self._board, b"\x01")
            self._await(_RAW_PROMPT)
            self._to_host(b"MPY: soft reboot\r\n" + _RAW_PROMPT)
            return
        if soft:
            self._to_host(b"MPY: soft reboot\r\n")
        time.sleep(_RESTART_S)
        self._start(main=True)

    def _to_board(self, data: bytes) -> None:
        before, interrupt, after = data.partition(b"\x03")
        if interrupt and termios.tcgetattr(self._board_end)[tty.LFLAG] & termios.ISIG:
            _send(self._board, before)
            self._process.send_signal(signal.SIGINT)
            # The REPL discards what is waiting when it starts to read, so the rest must come after that.
            self._to_host(self._await(b"\x04>" if self._in_raw_repl else _PROMPT, _SLEPT_THROUGH))
            data = after
        _send(self._board, data)

    def _await(self, *endings: bytes) -> bytes:
        heard, deadline = b"", time.monotonic() + _PROMPT_WAIT_S
        while not heard.endswith(endings) and time.monotonic() < deadline and self._process.poll() is None:
            if select.select([self._board], [], [], 0.02)[0]:
                heard += self._from_board()
        return heard

    def _from_board(self) -> bytes:
        data = os.read(self._board, 4096)
        after_return = self._tail.endswith(b"\r") and data.startswith(b"\n")
        data = re.sub(rb"(?<!\r)\n", b"\r\n", data)[after_return:]
        recent = self._tail + data
        raw_at, friendly_at = recent.rfind(_RAW_PROMPT), recent.rfind(b"\n" + _PROMPT)
        if raw_at != friendly_at:
            self._in_raw_repl = raw_at > friendly_at
        self._tail = recent[-len(_RAW_PROMPT) :]
        return data

    def _to_host(self, data: bytes) -> None:
        _send(self._host, data)


def _terminal(stack: ExitStack) -> tuple[int, int]:
    ends = os.openpty()
    for end in ends:
        stack.callback(os.close, end)
    tty.setraw(ends[1])
    os.set_blocking(ends[0], False)
    return ends


def _send(terminal: int, data: bytes) -> None:
    """Like a serial line, this drops what nobody reads."""
    while data and select.select([], [terminal], [], 1.0)[1]:
        with suppress(BlockingIOError):
            data = data[os.write(terminal, data) :]

"""The serial line of a board that keeps running: a badge's commands and events, and the REPL's prompt."""

import math
import re
import time
from collections.abc import Iterator
from typing import Any, Self

from readalike.device import ports
from readalike.errors import ReadalikeError
from readalike_badge.shell import records

Event = dict[str, Any]

PATIENCE_S = 8.0  # longer than a sleeping badge stays deaf
START_S = 30.0  # a first start formats the flash, or builds the badge's state
_REPEAT_S = 0.06  # light sleep loses what is sent, so a whole call must fall within a wake of 0.1 s
# Native USB loses nothing, but a board stops taking bytes, Ctrl-C too, once 259 of them lie unread.
_NATIVE_REPEAT_S = 1.0
_INTERRUPT_S = 1.5  # rarely, or a second Ctrl-C would break into the program's handling of the first
_READ_S = 0.02
_RENEW_S = 5.0  # a badge streams events for 30 s after each command
_MAX_LINE_BYTES = 8192
_BOOTLOADER_SIGNS = (b"invalid header", b"waiting for download")
_EXCEPTION = re.compile(rb"\w+(Error|Exception)\b")
_CALL = b"\r\nstatus\r\n"


class Silent(ReadalikeError):
    """The port opens, but what should be running behind it does not answer."""


def no_answer(port: ports.Port) -> Silent:
    return Silent(
        f"The board on {port.name} does not answer. Press its reset button, which also wakes a sleeping "
        "badge, and run this again; a new board needs 'readalike flash'."
    )


class Console:
    def __init__(self, port: ports.Port, *, wait_s: float = 0) -> None:
        self.port = port
        self._line = port.open_when_back(_READ_S, time.monotonic() + wait_s)
        self._repeat_s = _NATIVE_REPEAT_S if port.vendor == ports.ESPRESSIF else _REPEAT_S
        self._unfinished = b""
        self._lines: list[bytes] = []
        self._last_error = ""
        self.badge_answered = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        ports.close(self._line)

    def knock(self, patience_s: float, *, after_reset: bool = False) -> bool:
        """Whether MicroPython is there. A badge is held awake; any other program is interrupted."""
        # Ctrl-C would break into a new MicroPython's formatting of the flash.
        interrupt_at = time.monotonic() + (patience_s / 2 if after_reset else _INTERRUPT_S)
        for line in self._calling(patience_s):
            self.badge_answered = bool(records.read_line(line))
            if self.badge_answered or line.startswith(b">>> "):
                return True
            if not after_reset and any(sign in line for sign in _BOOTLOADER_SIGNS):
                return False
            if time.monotonic() > interrupt_at:
                self.interrupt()
                interrupt_at = time.monotonic() + _INTERRUPT_S
        return False

    def status(self, patience_s: float | None = None) -> Event:
        """The running badge's counters. A badge that was left at the REPL is started."""
        patience_s = patience_s or PATIENCE_S
        restarted, interrupt_at = False, time.monotonic() + 0.75 * patience_s
        for line in self._calling(patience_s):
            if time.monotonic() > interrupt_at:  # a last resort, for a board that a pulled cable left waiting
                interrupt_at = math.inf
                self.interrupt()
            if (event := records.read_line(line)) and event.get("event") == "status":
                return event
            if line.startswith(b"NameError"):  # the REPL took the call for Python
                if restarted:
                    break
                restarted = True
                self.restart()
            elif _EXCEPTION.match(line):
                self._last_error = line.decode(errors="replace").strip()[:120]
        if self._last_error:
            cause = f"The badge on {self.port.name} stopped with '{self._last_error}'."
        elif restarted:
            cause = f"The board on {self.port.name} has MicroPython but is not a badge."
        else:
            raise no_answer(self.port)
        raise Silent(f"{cause} Run 'readalike flash'.")

    def interrupt(self) -> None:
        self._write(b"\r\x03\x02")  # Ctrl-B leaves a raw REPL that a pulled cable left open

    def restart(self) -> None:
        """From the REPL, run main.py. A soft reset keeps native USB up, and a power latch held."""
        self._write(b"\r\x02")
        self._wait_for(b">>> ")
        self._write(b"\x04")
        self._wait_for(b"soft reboot")

    def ask(self, command: str, *answers: str, patience_s: float | None = None) -> Event:
        """Send a command to a badge that is awake, and wait for an event of one of these kinds."""
        self._write(f"\n{command}\n".encode())
        deadline = time.monotonic() + (patience_s or PATIENCE_S)
        while time.monotonic() < deadline:
            if (event := records.read_line(self._read_line())) and event.get("event") in answers:
                return event
        raise Silent(
            f"The badge on {self.port.name} did not answer '{command.split()[0]}'. "
            "Run 'readalike sync' to update its firmware."
        )

    def events(self, seconds: float | None = None) -> Iterator[Event]:
        """Everything that the badge reports, with its status every few seconds."""
        yield self.status()
        heard_at = called_at = time.monotonic()
        end = math.inf if seconds is None else heard_at + seconds
        while (now := time.monotonic()) < end:
            if now - heard_at > _RENEW_S + PATIENCE_S:
                raise no_answer(self.port)
            if now - heard_at > _RENEW_S and now - called_at > self._repeat_s:
                self._write(_CALL)
                called_at = now
            if event := records.read_line(self._read_line()):
                heard_at = now if event.get("event") == "status" else heard_at
                yield event

    def _calling(self, patience_s: float) -> Iterator[bytes]:
        """Call for the status again and again, and yield each line heard, or b"" in silence."""
        deadline, call_at = time.monotonic() + patience_s, 0.0
        while (now := time.monotonic()) < deadline:
            try:
                if now >= call_at and not self._lines:
                    self._write(_CALL)
                    call_at = now + self._repeat_s
                line = self._read_line()
            except ports.PortGone:
                ports.close(self._line)
                self._line = self.port.open_when_back(_READ_S, deadline)
                time.sleep(_REPEAT_S)
                call_at = 0.0
            else:
                yield line

    def _wait_for(self, sign: bytes) -> None:
        deadline = time.monotonic() + _INTERRUPT_S
        while sign not in (self._read_line() or self._unfinished) and time.monotonic() < deadline:
            pass

    def _read_line(self) -> bytes:
        if not self._lines:
            try:
                heard = self._line.read(_MAX_LINE_BYTES)
            except OSError as error:
                raise self._unplugged() from error
            *self._lines, unfinished = (self._unfinished + heard).split(b"\n")
            self._unfinished = unfinished[-_MAX_LINE_BYTES:]
        return self._lines.pop(0) if self._lines else b""

    def _write(self, data: bytes) -> None:
        from serial import SerialTimeoutException

        try:
            self._line.write(data)
        except SerialTimeoutException:
            pass  # native USB takes nothing while the board is not reading: that is silence
        except OSError as error:
            raise self._unplugged() from error

    def _unplugged(self) -> ports.PortGone:
        return ports.PortGone(f"The board on {self.port.name} was unplugged. Plug it in and run this again.")

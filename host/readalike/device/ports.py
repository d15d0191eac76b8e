"""Finding and opening serial ports, and saying what to do when that fails."""

import errno
import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from readalike.errors import ReadalikeError, require

BAUD = 115_200
VIRTUAL = "virtual"
ESPRESSIF = 0x303A
_SILICON_LABS = 0x10C4
# Espressif's native USB, and the makers of the bridges on ESP32 boards: Silicon Labs, WCH and FTDI.
_VENDORS = (ESPRESSIF, _SILICON_LABS, 0x1A86, 0x0403)
_MAX_VIRTUAL_BOARDS = 100


class PortGone(ReadalikeError):
    """The port does not exist, or not yet: native USB leaves and returns at each reset."""


@dataclass
class Port:
    name: str  # as the user knows it
    device: str  # as pyserial opens it
    virtual: bool = False
    socket: str = ""  # where on the USB tree the board is plugged in
    vendor: int | None = None

    def find_again(self) -> None:
        """Follow a board that came back under another name, as an S3 does once MicroPython runs."""
        listed = usb_ports() if self.socket else []
        here = [port.device for port in listed if port.socket == self.socket]
        if len(here) == 1:
            self.name = self.device = here[0]
        elif any(port.device == self.device and port.socket not in ("", self.socket) for port in listed):
            raise _gone(self)  # on a hub, a neighbour has taken its name

    def open(self, timeout_s: float) -> Any:
        """A pyserial port, opened in a way that does not reset the board."""
        serial = require("serial", "board")
        self.find_again()
        try:
            line = serial.serial_for_url(
                self.device, BAUD, timeout=timeout_s, write_timeout=2, exclusive=True, do_not_open=True
            )
            # EN is pulled low while RTS is raised without DTR. Windows raises them one by one on a CP210x.
            careful = sys.platform == "win32" and self.vendor == _SILICON_LABS
            if careful:
                line.dtr = line.rts = False
            line.open()
            if careful:
                line.dtr = True
                line.rts = True
        except Exception as error:  # also termios.error, from a port that leaves as it is opened
            raise _explain(self, error) from error
        return line

    def open_when_back(self, timeout_s: float, until: float) -> Any:
        """As `open`, but wait until a monotonic time for a board that is restarting."""
        while time.monotonic() < until:
            with suppress(ReadalikeError):  # a new device file is also forbidden or busy for a moment
                return self.open(timeout_s)
            time.sleep(0.2)
        return self.open(timeout_s)


def close(line: Any) -> None:
    with suppress(OSError):  # not every port has these lines
        line.rts = False  # first, or the board resets
        line.dtr = False
    with suppress(OSError):
        line.close()


def usb_ports() -> list[Port]:
    """The serial ports that may be ESP32 boards, one for each board."""
    boards: dict[str, Port] = {}
    for found in sorted(require("serial.tools.list_ports", "board").comports()):
        if found.vid in _VENDORS:
            socket = (found.location or "").partition(":")[0]
            port = Port(found.device, found.device, socket=socket, vendor=found.vid)
            # With a maker's driver beside its own, macOS lists one bridge twice.
            boards.setdefault(found.location or found.device, port)
    return list(boards.values())


def all_names() -> list[str]:
    if names := [port.name for port in usb_ports()]:
        return names
    raise ReadalikeError(
        "No board found. Plug one in with a data cable (many only charge), and press its reset button "
        "if it is a sleeping badge; or name its port with --port, or try --port virtual."
    )


def expand(names: str) -> list[str]:
    """The ports in a list with commas, where `virtual:1-20` stands for twenty virtual boards."""
    expanded = []
    for name in filter(None, map(str.strip, names.split(","))):
        if not (numbers := re.fullmatch(VIRTUAL + r":(\d{1,4})-(\d{1,4})", name)):
            expanded.append(name)
            continue
        first, last = map(int, numbers.groups())
        if not 0 <= last - first < _MAX_VIRTUAL_BOARDS:
            raise ReadalikeError(f"{name} is not 1 to {_MAX_VIRTUAL_BOARDS} boards. Try {VIRTUAL}:1-20.")
        expanded += [f"{VIRTUAL}:{number}" for number in range(first, last + 1)]
    return list(dict.fromkeys(expanded))


@contextmanager
def attach(name: str | None = None, among: Sequence[Port] | None = None) -> Iterator[Port]:
    """The named port, or the only board that is plugged in. A virtual board runs while this is open.

    `among` is an earlier `usb_ports()`, for a name that may have passed to another board since.
    """
    if not name:
        name, *others = all_names()
        if others:
            names = ", ".join([name, *others])
            raise ReadalikeError(f"Several boards are plugged in: {names}. Choose one with --port.")
    kind, _, label = name.partition(":")
    if kind == VIRTUAL:
        from readalike.device.virtual import VirtualBoard

        with VirtualBoard(label or "default") as board:
            yield Port(name, board.device, virtual=True)
    else:
        listed = usb_ports() if among is None else among
        yield next((replace(port) for port in listed if _same(port.device, name)), Port(name, name))


def _same(device: str, name: str) -> bool:
    """Also by another of its names: com3 for COM3, a link in /dev/serial, or macOS's tty. for cu."""
    target = os.path.realpath(name) if name.startswith("/") else name.removeprefix("\\\\.\\").upper()
    return device in (name, target.replace("/dev/tty.", "/dev/cu."))


def _explain(port: Port, error: Exception) -> ReadalikeError:
    code = getattr(error, "errno", None)
    # Windows gives a port to one program at a time, and pyserial reports only the text of the refusal.
    if code in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return ReadalikeError(
            f"{port.name} is in use. Close the other program (readalike watch, Thonny, a serial monitor) "
            "and run this again."
        )
    if code in (errno.EACCES, errno.EPERM):
        return ReadalikeError(
            f"No permission to open {port.name}. Run 'sudo usermod -aG {_group_of(port.device)} $USER', "
            "then log out and in again."
        )
    return _gone(port)


def _gone(port: Port) -> PortGone:
    return PortGone(
        f"There is no serial port {port.name}. Plug the board in with a data cable and press its reset "
        "button, or leave out --port."
    )


def _group_of(device: str) -> str:
    with suppress(OSError, KeyError, NotImplementedError):
        if os.name == "posix" and (group := Path(device).group()) != "root":
            return group
    return "dialout"

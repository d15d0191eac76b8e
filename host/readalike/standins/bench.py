"""The outside of one pretend board. Whoever runs its command owns the process."""

from __future__ import annotations

import socket
import time
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from readalike.standins.picture import Picture

_FRESH_S = 3  # as in hardware/link.py
_NEIGHBOUR = b"\x02bench"


class Bench:
    """Benches that name the same `air` folder hear each other, over loopback."""

    def __init__(self, folder: Path, air: Path | None = None, chip: str = "esp32") -> None:
        self.folder = folder.resolve()
        self.flash = self.folder / "flash"
        self.air = (air or folder / "air").resolve()
        self.chip = chip
        self.flash.mkdir(parents=True, exist_ok=True)
        self.air.mkdir(parents=True, exist_ok=True)

    def command(self, main: bool = True, micropython: str = "micropython") -> list[str]:
        """Runs boot.py, then main.py if `main`, then the REPL. The process ends at any reset."""
        script = Path(__file__).with_name("start.py")
        mode = "main" if main else "repl"
        return [micropython, "-i", str(script), str(self.folder), str(self.air), self.chip, mode]

    def take_reset(self) -> str:
        """Why the process ended: a "hard" reset or a "soft" one."""
        if self._read("reset") != b"hard":
            return "soft"
        self.power_cycle()
        return "hard"

    def power_cycle(self) -> None:
        for name in ("reset", "chip.json", "watchdog"):
            (self.folder / name).unlink(missing_ok=True)

    def watchdog_expired(self) -> bool:
        """The board notices this by itself, except while it waits at the REPL."""
        deadline = self._read("watchdog")
        return bool(deadline) and time.time() > float(deadline)

    def press(self, long: bool = False, button: int = 0) -> None:
        """Returns at once; a tap lasts 120 ms and a hold 800."""
        self._send(b"P" + bytes((button, long)))

    def transmit(self, frame: bytes, mac: bytes = _NEIGHBOUR, rssi: int = -50) -> None:
        """A frame on the board's own channel. It is lost unless the radio is on."""
        self._send(b"F" + bytes((0, -rssi)) + mac + frame)

    def sent(self) -> list[bytes]:
        """The frames that the board has broadcast: the first few thousand."""
        return [bytes.fromhex(line.decode()) for line in self._read("sent").split(b"\n")[:-1]]

    def led(self) -> tuple[int, ...]:
        return tuple(self._read("led") or bytes(3))

    def screen(self) -> Picture | None:
        from readalike.standins.picture import read_dump

        dump = self._read("screen")
        return read_dump(dump) if dump else None

    def _read(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            return b""

    def _send(self, datagram: bytes) -> None:
        """Only to a board that is running: the port of one that has gone may be another program's."""
        port = self._read("port").decode()
        try:
            running = port.isdigit() and time.time() - (self.air / port).stat().st_mtime <= _FRESH_S
        except FileNotFoundError:
            running = False
        if running:
            with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as endpoint:
                endpoint.sendto(datagram, ("127.0.0.1", int(port)))

"""Joins the pretend board to the world in real time: files in its bench folder, and datagrams on loopback.

A datagram is `P`, a button and whether it is held; or `F`, a channel, a signal strength, an address and a
frame. Each running board keeps a file named after its port fresh in the air folder.
"""

# ruff: noqa: UP031 (this runs on MicroPython)

import json
import select
import socket
import sys
import time
from hashlib import sha256

import vfs

from .chip import chip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FRESH_S = 3
_KEPT_BY_SOFT_RESET = ("station", "access_point", "channel", "watchdog_ms")
_FIRST_PORT, _PORTS = 49152, 16000
_LOG_BYTES = 1 << 20
_clock: "Any" = time


class Link:
    def __init__(self, folder: str, air: str) -> None:
        self._bench, self._air = vfs.VfsPosix(folder), vfs.VfsPosix(air)
        self.unique_id = sha256(folder.encode()).digest()[:6]
        self.changed = True
        self._started = _clock.ticks_us()
        self._fed_s = self._announced_s = 0.0
        self._shown: dict[str, bytes] = {}
        self._socket, self._port = _bind()
        self._awake, self._asleep = select.poll(), select.poll()
        for poll in (self._awake, self._asleep):
            poll.register(self._socket, select.POLLIN)
        self._awake.register(sys.stdin, 0)  # which still reports a hang-up
        self._asleep.register(sys.stdin, select.POLLIN)
        self._write("port", str(self._port).encode())
        try:
            with self._bench.open("/chip.json", "r") as file:
                for name, value in json.load(file).items():
                    setattr(chip, name, value)
        except OSError:  # the power has just come on
            pass
        chip.on_send = self._broadcast

    def now_us(self) -> int:
        return _clock.ticks_diff(_clock.ticks_us(), self._started)

    def wait(self, until_us: int, asleep: bool) -> int:
        """Until that time or the next datagram. Light sleep loses what comes by serial, Ctrl-C too."""
        try:
            wait_ms = min(max(until_us - self.now_us() + 999, 0) // 1000, 500)
            if wait_ms:
                self._publish()
            for source, _ in (self._asleep if asleep else self._awake).poll(wait_ms):
                if source is self._socket:
                    chip.now_us = self.now_us()
                    self._obey(self._socket.recv(2048))
                elif not asleep or not sys.stdin.buffer.read(1):
                    self.end("hard")  # unplugged: nothing is left to run it for
        except KeyboardInterrupt:
            if not asleep:
                raise
            sys.stdout.write("\0")  # for whoever waits for the prompt that an interrupt brings
        return self.now_us()

    def fed(self) -> None:
        if time.time() - self._fed_s >= 0.5:
            self.publish_watchdog()

    def publish_watchdog(self) -> None:
        self._fed_s = time.time()
        self._write("watchdog", str(self._fed_s + 0.5 + chip.watchdog_ms / 1000).encode())

    def end(self, kind: str) -> None:
        self._write("reset", kind.encode())
        raise SystemExit

    def close(self) -> None:
        self._publish()
        self._air.remove("/%d" % self._port)
        self._write(
            "chip.json", json.dumps({name: getattr(chip, name) for name in _KEPT_BY_SOFT_RESET}).encode()
        )

    def _obey(self, datagram: bytes) -> None:
        if datagram[:1] == b"F" and len(datagram) > 9:
            chip.hear(datagram[3:9], datagram[9:], -datagram[2], datagram[1])
        elif datagram[:1] == b"P" and len(datagram) == 3 and datagram[1] < len(chip.board.get("buttons", ())):
            chip.press(800 if datagram[2] else 120, datagram[1])

    def _broadcast(self, mac: bytes, frame: bytes, channel: int) -> None:
        with self._bench.open("/sent", "a") as log:
            if log.seek(0, 2) < _LOG_BYTES:
                log.write(frame.hex() + "\n")
        for name, *_ in self._air.ilistdir("/"):
            try:
                if (
                    name.isdigit()
                    and int(name) != self._port
                    and time.time() - self._air.stat("/" + name)[8] <= FRESH_S
                ):
                    self._socket.sendto(b"F" + bytes((channel, 55)) + mac + frame, _loopback(int(name)))
            except OSError:  # that board has just gone
                pass

    def _publish(self) -> None:
        if time.time() - self._announced_s >= 1:
            self._announced_s = time.time()
            with self._air.open("/%d" % self._port, "w") as file:
                file.write("on")
        if self.changed:
            self.changed = False
            for name, data in (
                ("led", bytes(chip.led())),
                ("screen", chip.panel.dump() if chip.panel else b""),
            ):
                if data != self._shown.get(name):
                    self._shown[name] = data
                    self._write(name, data)

    def _write(self, name: str, data: bytes) -> None:
        with self._bench.open("/draft", "wb") as file:
            file.write(data)
        self._bench.rename("/draft", "/" + name)


def _loopback(port: int) -> "Any":
    return socket.getaddrinfo("127.0.0.1", port)[0][-1]


def _bind() -> "tuple[socket.socket, int]":
    """The unix port cannot say which port the system chose, so it draws its own."""
    import os

    endpoint = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    while True:
        port = _FIRST_PORT + int.from_bytes(os.urandom(2), "big") % _PORTS
        try:
            endpoint.bind(_loopback(port))
        except OSError as error:
            if error.errno not in (48, 98):  # in use, on macOS and on Linux
                raise
        else:
            return endpoint, port

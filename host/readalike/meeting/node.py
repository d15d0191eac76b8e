"""One virtual badge. This file runs on both interpreters; as a script, it is a MicroPython process."""

import json
import sys
from hashlib import sha256

from readalike_badge import events, kernel
from readalike_badge.core import Core
from readalike_badge.pack import Pack
from readalike_badge.schedule_duty import Duty

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from readalike_badge.pack import ReadInto

FRAMES_A_TURN = 3
_RSSI = -50


class _InTurn(Duty):
    """Sends when it is given the floor, so that no frame is lost and every run gives the same alerts."""

    due = 0

    def poll(self, now: int) -> int:
        due, self.due = self.due, 0
        return due


class Node:
    def __init__(self, number: int, readinto: "ReadInto") -> None:
        self._number, self._now_ms, self._seed = number, 0, str(number).encode()
        self._schedule = _InTurn(0, 0, int)
        self._core = Core(Pack(readinto), 0, self._random, lambda *_: self._schedule)
        self._core.every_match = True
        self._finds: dict[tuple[int, bytes], dict[str, Any]] = {}

    def speak(self, now_ms: int, frames: int) -> "list[bytes]":
        """Datagrams: this node's number, its address, and a frame."""
        self._now_ms, self._schedule.due = now_ms, frames
        head = self._number.to_bytes(2, "little") + self._core.address
        return [head + frame for frame in self._core.tick(now_ms)]

    def hear(self, datagram: bytes) -> None:
        sender, address, frame = datagram[0] | datagram[1] << 8, datagram[2:8], datagram[8:]
        self._core.receive(self._now_ms, address, frame, len(frame), _RSSI)
        self._core.tick(self._now_ms)
        for kind, match in self._core.take_events():
            if kind == events.MATCH and (sender, match.summary) not in self._finds:
                self._finds[sender, match.summary] = self._core.explain(match)

    def finds(self) -> "list[tuple[int, dict[str, Any]]]":
        return [(key[0], find) for key, find in self._finds.items()]

    def _random(self, count: int) -> bytes:
        self._seed = sha256(self._seed).digest()
        return self._seed[:count]


def serve(number: int, folder: str, host_port: int) -> None:
    """Obey one JSON command a line. Frames go straight to the other nodes, over UDP on loopback."""
    import socket

    def readinto(name: str, offset: int, buffer: bytearray) -> int:
        with open(folder + "/" + name, "rb") as file:  # noqa: PTH123
            file.seek(offset)
            return file.readinto(buffer)

    def loopback(port: int) -> "Any":
        return socket.getaddrinfo("127.0.0.1", port)[0][-1]

    node, peers = Node(number, readinto), []
    air = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    air.bind(loopback(0))
    air.sendto(b"here", loopback(host_port))  # which tells the host this socket's port
    for line in sys.stdin:
        command, *arguments = json.loads(line)
        answer: Any = None
        if command == "join":
            peers = [loopback(port) for port in arguments]
            answer = kernel.NATIVE and kernel.self_test()
        elif command == "speak":
            for datagram in node.speak(*arguments):
                for peer in peers:
                    air.sendto(datagram, peer)
        elif command == "hear":
            for _ in range(arguments[0]):
                node.hear(air.recv(512))
        else:
            answer = node.finds()
        print(json.dumps(answer))


if __name__ == "__main__":
    serve(int(sys.argv[1]), sys.argv[2], int(sys.argv[3]))

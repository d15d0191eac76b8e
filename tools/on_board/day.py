"""On MicroPython: walks a badge through its day and prints its live heap. See tools/badge_heap.py."""

import json
import sys

import footprint
from hardware import install
from hardware.chip import chip
from hardware.simulated import Board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

with open(sys.argv[3], "rb") as file:
    FRAMES = [bytes.fromhex(line.decode()) for line in file.read().split()]
SENDERS = 300
STAGES = (
    "names",
    "code",
    "matching",
    "alert",
    "meeting",
    "afterwards",
    "menu",
    "host",
    "hall",
    "hall, alert",
)
found = dict.fromkeys(STAGES, 0)


def confine(size: int, names: int) -> list:
    """Use up the heap but for two regions, which is what a chip has once its heap has doubled."""
    regions = [bytearray(each) for each in (size // 2 - names, 64, size // 2)]
    ballast: list = [regions[1]]
    for block in (1 << 16, 1 << 10, 1 << 6):
        try:
            while True:
                ballast = [ballast, bytearray(block)]
        except MemoryError:
            pass
    regions[0] = regions[2] = regions[1]
    return ballast


def press(ms: int) -> "Iterator[int]":
    chip.press(ms)
    yield ms + 400


def day(board: Board, names: int) -> "Iterator[int]":
    def note(stage: str) -> None:
        assert not board.resets, "out of memory before: " + stage
        found[stage] = footprint.live() - empty + names

    chip.version, chip.on_send = (1, 29), None  # its buffers are the largest
    _ballast = confine(int(sys.argv[4]), names) if int(sys.argv[4]) else None
    empty = footprint.live()
    yield 25_000
    note("matching")
    badge, resident = board.app.badge, footprint.loaded()
    for turn in range(3000):
        chip.hear(b"\x02other", FRAMES[turn % len(FRAMES)])
        yield 20
        if badge.menu.page:
            break
    yield 1500
    note("alert")
    assert badge.menu.page.hold[0] == "wave"
    yield from press(800)
    note("meeting")
    assert badge.core.meeting
    badge.core.dismiss()
    yield 40_000
    note("afterwards")
    for _ in range(2):
        yield from press(100)
    yield from press(800)
    note("menu")
    assert badge.menu.page.corner == "1/1"
    yield 40_000
    board.app.obey(b"status")
    note("host")
    yield 61_000
    board.app.probe()
    for sender in range(SENDERS):
        chip.hear(b"\x02\x00\x00\x00" + sender.to_bytes(2, "big"), b"noise")
        yield 20
        if board.app.radio.peers() >= 24:
            note("hall")
    assert badge.core.pretend()
    yield 1500
    badge.save()
    note("hall, alert")
    _ballast = None
    found["names"], found["code"] = names, footprint.code(resident)


def run(names: int) -> None:
    footprint.make_room_for_names()
    board = Board(sys.argv[1], sys.argv[2], true_heap=bool(int(sys.argv[4])))
    install()
    board.play(day(board, names))
    print(json.dumps([(stage, found[stage]) for stage in STAGES]))

"""On MicroPython: walks a badge through its day and prints its live heap. See tools/badge_heap.py."""

import gc
import json
import sys

from hardware import install
from hardware.chip import chip
from hardware.simulated import Board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

with open(sys.argv[3], "rb") as file:
    FRAMES = [bytes.fromhex(line.decode()) for line in file.read().split()]
STAGES = ("matching", "alert", "meeting", "afterwards", "menu", "host", "250 senders")
found = dict.fromkeys(STAGES, 0)


def live() -> int:
    board.sent.clear()
    gc.collect()
    return gc.mem_alloc()  # type: ignore[attr-defined]


def press(ms: int) -> "Iterator[int]":
    chip.press(ms)
    yield ms + 400


def day() -> "Iterator[int]":
    empty = live()
    yield 25_000
    badge = board.app.badge
    found["matching"] = live() - empty
    for turn in range(3000):
        chip.hear(b"\x02other", FRAMES[turn % len(FRAMES)])
        yield 20
        if badge.menu.page:
            break
    assert badge.menu.page.hold[0] == "wave"
    yield 1500
    found["alert"] = live() - empty
    yield from press(800)
    assert badge.core.meeting
    found["meeting"] = live() - empty
    badge.core.dismiss()
    yield 40_000
    found["afterwards"] = live() - empty
    for _ in range(2):
        yield from press(100)
    yield from press(800)
    assert badge.menu.page.corner == "1/1"
    found["menu"] = live() - empty
    yield 40_000
    board.app.obey(b"status")
    found["host"] = live() - empty
    yield 61_000
    board.app.probe()
    for sender in range(250 - board.app.radio.peers()):
        yield 20
        chip.hear(b"\x02\x00\x00\x00" + sender.to_bytes(2, "big"), b"noise")
    found["250 senders"] = live() - empty


board = Board(sys.argv[1], sys.argv[2])
install()
board.play(day())
print(json.dumps([(stage, found[stage]) for stage in STAGES]))

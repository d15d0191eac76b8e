"""On MicroPython: puts up each kind of page and prints what the display got. See tools/badge_screens.py."""

import sys

from hardware.chip import chip
from hardware.simulated import Board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

ALERT = {
    "kind": "alert",
    "topic": "Planetary science",
    "keywords": ["comet", "orbit", "ice", "Kuiper"],
    "own_document": "Étude des comètes à longue période: ¿de dónde vienen? Über Größe, Łódź & Škoda",
}
SWAP = {
    "kind": "swap",
    "title": "Ice in the Oort cloud",
    "link": "doi:10.1000/182",
    "contact": "zoë@example.org",
}
MEETING = {"state": "waving", "colour": "pink", "rgb": (255, 0, 160), "word": "walrus", "asked": True}
MEETING.update({"warmth": 1, "rssi": -60, "own": "Étude des comètes"})


def tour() -> "Iterator[int]":
    yield 2000
    from readalike_badge.shell import pages, settings_pages

    badge = board.app.badge
    badge.inbox.add(SWAP)
    for name, page, taps in (
        ("idle", pages.home(badge), 0),
        ("alert", pages.alert(badge, ALERT), 0),
        ("alert, continued", pages.alert(badge, ALERT), 1),
        ("meeting", pages.meeting(badge, MEETING), 0),
        ("inbox", settings_pages.inbox(badge), 0),
        ("menu", settings_pages.main_menu(badge), 2),
        ("notice", pages.notice("version"), 0),
        ("options", pages.actions(badge, ALERT, ("Close", None)), 1),
    ):
        badge.menu.interrupt(badge.now, page)
        for _ in range(taps):
            badge.menu.press(badge.now, False)
        yield 500
        print("screen", name, chip.panel.dump().hex(), bytes(badge.menu.surface.buffer).hex(), sep="\t")


board = Board(sys.argv[1], sys.argv[2])
board.play(tour())

"""The menu, the inbox and the settings. Loaded when first opened."""

import sys

from ..summary import STRICTNESS
from . import VERSION, pages
from .menu import WHITE, Page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .badge import Badge
    from .menu import Choice


def main_menu(badge: "Badge") -> Page:
    """Without a screen the LED counts the places, so the list keeps to what can be used blind."""
    screen = badge.menu.surface
    options: list[Choice] = []
    if screen:
        options.append(("Inbox (%d)" % len(badge.inbox), lambda: inbox(badge)))
    if screen and badge.core and badge.pack.talks:
        options += [("Pick talks", lambda: _pick_talks(badge)), ("Finds as QR codes", lambda: _codes(badge))]
    if badge.core:
        options += [
            _cycle(badge, "Listen only", "listen_only", (False, True)),
            _cycle(badge, "Alerts", "strictness", STRICTNESS),
            _cycle(badge, "Sound", "sound", (False, True)),
        ]
    if screen:
        options.append(("About", lambda: _about(badge)))
    options += [("Wipe…", lambda: _ask_wipe(badge)), ("Close", None)]
    return Page("Menu", options=options)


def _pick_talks(badge: "Badge") -> Page:
    from ..talks.pages import track

    return track(badge)


def _codes(badge: "Badge") -> Page:
    from ..talks.finds import codes

    return codes(badge)


def _cycle(badge: "Badge", label: str, name: str, values: tuple) -> "Choice":
    def said(value: object) -> str:
        return "%s: %s" % (label, "on" if value is True else value or "off")

    def step() -> Page:
        place = (values.index(badge.setting(name)) + 1) % len(values)
        badge.choose(name, values[place])
        blink = (WHITE, place + 1, 500, 1000 * place + 3000)
        back = ("menu", lambda: main_menu(badge))
        return Page("Saved", [said(values[place])], tap=back, hold=("change", step), blink=blink)

    return said(badge.setting(name)), step


def inbox(badge: "Badge", end: "int | None" = None, place: int = 1) -> Page:
    """The newest find that ends by that offset."""
    entry = len(badge.inbox) and badge.inbox.before(badge.inbox.end if end is None else end)
    if not entry:
        return Page("Inbox", ["No more finds." if place > 1 else "Nothing since the last sync."])
    found, start = entry
    page = pages.find(found)
    page.corner, page.blink = "%d/%d" % (place, len(badge.inbox)), None
    if found["kind"] == "alert":
        page.title = "Match"
    page.tap = ("next", lambda: inbox(badge, start, place + 1))
    page.hold = ("close", None)
    if found["kind"] == "alert" and badge.core:
        page.hold = ("options", lambda: pages.actions(badge, found, ("Close", None)))
    return page


def _about(badge: "Badge") -> Page:
    counters = badge.counters()
    text = [
        "readalike " + VERSION,
        "MicroPython %d.%d" % tuple(sys.implementation.version[:2]),
        "Channel %d" % counters.get("channel", 0),
        "Sent %d, received %d" % (counters.get("sent", 0), counters.get("received", 0)),
    ]
    return Page("About", text)


def _ask_wipe(badge: "Badge") -> Page:
    def wipe() -> Page:
        badge.wiping = True
        return Page("Wiping", ["This takes up to a minute."], tap=("", None), colour=pages.RED)

    def confirm() -> Page:
        warning = "Documents, finds and settings will be erased."
        blink = (pages.RED, 1, 50, 100)
        return Page(
            "Wipe?", [warning], tap=("keep", None), hold=("wipe", wipe), colour=pages.RED, blink=blink
        )

    return Page("Wipe this badge?", options=[("No", None), ("Yes", confirm)], colour=pages.RED)

"""The finds as QR codes, newest first, for a wearer who has a phone and no computer."""

from ..native import const
from ..shell.lettering import wrap, write
from ..shell.menu import Page
from . import qr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..shell.badge import Badge
    from ..shell.surface import Surface

_QUIET = const(3)  # dots of margin at the least: on 64 rows that leaves two dots a cell up to version 3
_PITCH = const(10)
_LIT_MS = const(60_000)  # time to find a phone and its camera


def codes(badge: "Badge", end: "int | None" = None, place: int = 1) -> Page:
    """The newest find that ends by that offset of the inbox."""
    entry = len(badge.inbox) and badge.inbox.before(badge.inbox.end if end is None else end)
    while entry and entry[0]["kind"] == "table":
        entry = badge.inbox.before(entry[1])
    if not entry:
        return Page("QR codes", ["No more finds." if place > 1 else "Nothing found yet."])
    found, start = entry
    name = found.get("title") or found.get("topic") or "Swapped"
    page = Page("Find %d" % place, [name], tap=("next", lambda: codes(badge, start, place + 1)))
    page.hold, page.lit_ms = ("close", None), _LIT_MS
    page.paint = lambda surface: paint(surface, content(found), "%d. %s" % (place, name))
    return page


def content(found: dict) -> bytes:
    """A web link alone, which a phone offers to open, or else text.

    A swap is a stranger's text. Behind our own first word it cannot pass for a call or a network to join.
    """
    link, contact = found.get("link", ""), found.get("contact", "")
    if link.startswith(("https://", "http://")) and " " not in link and not contact:
        lines = [link]
    else:
        about = found.get("title") or ", ".join([found.get("topic", "")] + found.get("keywords", []))
        lines = ["readalike find", contact, link, about]
    text = ""
    for line in filter(None, lines):
        longer = text + "\n" + line if text else line
        if line is link and len(longer.encode()) > qr.MAX_BYTES:
            continue  # a cut link would lead somewhere else
        text = longer
    while len(text.encode()) > qr.MAX_BYTES:
        text = text[:-1]
    return text.encode()


def paint(surface: "Surface", data: bytes, caption: str) -> None:
    """The code, dark on a lit square, with the caption beside it or below."""
    cells, side = qr.encode(data)
    beside = surface.width > surface.height
    square = surface.height if beside else min(surface.width, surface.height - 2 * _PITCH - 2)
    square = min(square, surface.width)
    scale = max(1, (square - 2 * _QUIET) // side)
    left = 0 if beside else (surface.width - square) // 2
    margin = (square - scale * side) // 2
    surface.clear()
    surface.tinted_rows = 0
    surface.flip(left, 0, square, square)
    for at, cell in enumerate(cells):
        if cell & 1:
            surface.flip(left + margin + at % side * scale, margin + at // side * scale, scale, scale)
    x, y = (square + 4, 3) if beside else (2, square + 3)
    footer = surface.height - 8
    for row, line in enumerate(wrap(caption, surface.width - x)[: (footer - y + 1) // _PITCH]):
        write(surface, x, y + row * _PITCH, line)
    write(surface, x, footer, "tap next")

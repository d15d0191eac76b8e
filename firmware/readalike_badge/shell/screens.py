"""Lays a page out on a surface: a coloured heading, text or a list to choose from, and the button's uses."""

from ..native import const
from .lettering import measure, wrap, write
from .surface import Surface

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .menu import Page

_PITCH = const(10)
_MARGIN = const(2)


def draw(surface: Surface, page: "Page", position: int) -> bool:
    """Draw the page's text from screenful `position`, or with that option marked. True if text is left."""
    surface.clear()
    width, footer = surface.width, surface.height - 9
    heading = 28 if page.word else 10
    surface.tint, surface.tinted_rows = page.colour, heading
    surface.flip(0, 0, width, heading)
    _row(surface, 1, page.title, "%d/%d" % (position + 1, len(page.options)) if page.options else page.corner)
    if page.word:
        scale = 2 if measure(page.word) * 2 <= width else 1
        write(surface, (width - measure(page.word) * scale) // 2, 11, page.word, scale)

    top = heading + 3
    room = (footer - top - 1) // _PITCH
    if page.options:
        lines = [label for label, _ in page.options]
        first = position - position % room
        surface.flip(0, top + (position - first) * _PITCH - 1, width, _PITCH)
    else:
        lines = [line for paragraph in page.text for line in wrap(paragraph, width - _MARGIN)]
        first = min(position, max(len(lines) - 1, 0) // room) * room
    for row, line in enumerate(lines[first : first + room]):
        write(surface, _MARGIN, top + row * _PITCH, line)

    more = not page.options and first + room < len(lines)
    surface.flip(0, footer - 2, width, 1)
    tap = "more…" if more else page.tap[0]
    _row(surface, footer, tap and "tap " + tap, page.hold[0] and "hold " + page.hold[0])
    return more


def _row(surface: Surface, y: int, left: str, right: str) -> None:
    write(surface, _MARGIN, y, left)
    write(surface, surface.width - measure(right) - 1, y, right)

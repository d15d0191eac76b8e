"""Which page is up, and what a press does to it. A tap moves on and a hold chooses, screen or none."""

from ..native import const
from ..ticks import add, diff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .surface import Surface

    Choice = tuple[str, Callable[[], "Page | None"] | None]
    Colour = tuple[int, int, int]
    Blink = tuple[Colour, int, int, int]  # colour, flashes, ms of a flash, ms until they come again

WHITE = (255, 255, 255)
LIT_AFTER_PRESS_MS = 15_000
LIT_AFTER_ALERT_MS = 20_000
_REMIND_MS = const(600_000)  # after ten minutes the other person has moved on
_REACTION_MS = const(1000)  # a hold that ends this soon was meant for the page before


class Page:
    """What to show, and where each press leads. An action returns the next page, or None to close."""

    lit_ms = LIT_AFTER_PRESS_MS
    paint: "Callable[[Surface], None] | None" = None  # for a page that draws itself

    def __init__(
        self,
        title: str,
        text: "Sequence[str]" = (),
        options: "Sequence[Choice]" = (),
        tap: "Choice" = ("close", None),
        hold: "Choice" = ("", None),
        colour: "Colour" = WHITE,
        blink: "Blink | None" = None,
        corner: str = "",
        word: str = "",
    ) -> None:
        self.title = title
        self.text = text
        self.options = options
        self.tap = ("next", None) if options else tap
        self.hold = ("choose", None) if options else hold
        self.colour = colour
        self.blink = blink
        self.corner = corner
        self.word = word


class Menu:
    def __init__(self, surface: "Surface | None", home: "Callable[[], Page]") -> None:
        self.surface = surface
        self.page: Page | None = None
        self.position = 0
        self.changed = False  # for the caller to clear, once it has shown the surface
        self.pinned: Page | None = None  # stays up when all else is closed
        self.unseen: Page | None = None
        self._home = home
        self._more = False
        self._in_use = False
        self._close_at = self._forget_at = 0
        self._announced_at: int | None = None

    def press(self, now: int, long: bool) -> None:
        if long and self._announced_at is not None:
            return
        self._in_use, self._announced_at = True, None
        page = self.page
        if not page:
            page = self.unseen or self._home()
            self._show(page)
            if self.surface:  # the first press only lights the screen
                page = None
        if self.page is self.unseen:
            self.unseen = None
        self._close_at = add(now, LIT_AFTER_PRESS_MS)
        if not page:
            return
        if not long and (page.options or self._more):
            self._show(page, (self.position + 1) % len(page.options) if page.options else self.position + 1)
            return
        label, action = page.options[self.position] if page.options else page.hold if long else page.tap
        if label:
            self._show(action() if action else None)
            self._close_at = add(now, (self.page or page).lit_ms)

    def announce(self, now: int, page: Page, remind: bool = True) -> None:
        """Put up a page that nobody asked for. If the wearer is busy with another, it waits its turn."""
        if remind:
            self.unseen, self._forget_at = page, add(now, _REMIND_MS)
        if not (self._in_use or self.pinned):
            self.interrupt(now, page)

    def interrupt(self, now: int, page: "Page | None") -> None:
        self._announced_at, self._close_at = now, add(now, LIT_AFTER_ALERT_MS)
        self._show(page)

    def wake(self, now: int) -> None:
        self.interrupt(now, self._home())

    def close(self) -> None:
        self.pinned = None
        self._show(None)

    def pin(self, now: int, page: "Page | None") -> None:
        before, self.pinned = self.pinned, page
        if not before:
            self.interrupt(now, page)
        elif self.page is before:
            self._show(page, self.position)

    def tick(self, now: int) -> None:
        if self._announced_at is not None and diff(now, self._announced_at) >= _REACTION_MS:
            self._announced_at = None
        if self.unseen and diff(now, self._forget_at) >= 0:
            self.unseen = None
        if self.page is not self.pinned and diff(now, self._close_at) >= 0:
            self._show(None)

    def blink(self) -> "Blink | None":
        """What the LED should do. Without a screen, it counts out the place in a list."""
        if self.page:
            if self.page.options and not self.surface:
                return WHITE, self.position + 1, 150, 300 * self.position + 1500
            return self.page.blink
        return (self.unseen.colour, 1, 30, 4000) if self.unseen else None

    def _show(self, page: "Page | None", position: int = 0) -> None:
        self.page = page = page or self.pinned
        self.position, self.changed = position, True
        if not page:
            self._in_use = False
        elif self.surface and page.paint:
            page.paint(self.surface)
            self._more = False
        elif self.surface:
            from .screens import draw

            self._more = draw(self.surface, page, position)

"""The desk's work on the plugged-in board. A find passes through memory, and is never stored here."""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from readalike.boards import Board
from readalike.device import ports, sync
from readalike.device.dialogue import Dialogue
from readalike.device.flash import Options, flash_badge
from readalike.device.link import Link
from readalike.device.sources import PackSource, ReadyPack, Received
from readalike.device.survey import Harvest, Survey
from readalike.device.wipe import wipe_badge
from readalike.errors import ReadalikeError
from readalike.pack import PackFiles

_IN_USE = (
    "This badge is still someone's, so nothing was changed. Plug in another, or take this one back first."
)
_NOT_OURS = "Nothing was changed. Prepare this board with 'readalike flash --all', or plug in another."


class Counter:
    def __init__(self, port: str | None, board: Board | None) -> None:
        self._port, self._options = port, Options(board)
        self._busy = threading.Lock()
        self.progress = Progress()

    def hand_out(self, pack: PackFiles) -> None:
        with self._link() as link:
            try:
                flash_badge(link, _Unused(pack), self.progress, self._options)
            except sync.Declined as error:
                raise ReadalikeError(_IN_USE if link.badge_answered else _NOT_OURS) from error

    def read(self) -> Survey:
        """Changes nothing on the badge."""
        with self._link() as link, sync.visiting(link):
            return sync.survey_badge(link, _Returned("", ()))

    def wipe(self, badge: str, handed_over: Collection[str]) -> None:
        """Only that badge, and only if it holds no find but those."""
        with self._link() as link:
            self.progress.agree = True
            wipe_badge(link, _Returned(badge, handed_over), self.progress)

    @contextmanager
    def _link(self) -> Iterator[Link]:
        if not self._busy.acquire(blocking=False):
            raise ReadalikeError("The desk is still busy with a badge. Wait a moment, and try again.")
        try:
            self.progress = Progress()
            with ports.attach(self._port) as port:
                yield Link(port)
        finally:
            self._busy.release()


class Progress(Dialogue):
    """Keeps the latest news for the page to fetch."""

    message = ""
    share: float | None = None

    def tell(self, message: str) -> None:
        self.message, self.share = message, None

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Callable[[int], None]]:
        def advance(steps: int) -> None:
            self.share = (self.share or 0) + steps / total

        self.tell(label)
        yield advance


class _Unused(ReadyPack):
    """A pack for a badge that has no finds to lose."""

    def receive(self, harvest: Harvest) -> Received:
        if harvest.finds:
            raise ReadalikeError(_IN_USE)
        return Received(0)

    def receive_anothers(self, harvest: Harvest) -> Received:
        raise ReadalikeError(_IN_USE)


class _Returned(PackSource):
    """A wipe fetches the finds just before it erases them. Refusing them stops it."""

    owner = ""

    def __init__(self, badge: str, handed_over: Collection[str]) -> None:
        self._badge, self._handed_over = badge, set(handed_over)

    def receive(self, harvest: Harvest) -> Received:
        if harvest.badge != self._badge:
            raise ReadalikeError("This is not the badge that was read, so it was not wiped. Read it first.")
        if any(find.id not in self._handed_over for find in harvest.finds):
            raise ReadalikeError("The badge has new finds, so it was not wiped. Read it again.")
        return Received(0)

    def receive_anothers(self, harvest: Harvest) -> Received:
        return self.receive(harvest)

    def pack(self) -> PackFiles:
        raise TypeError("a returned badge is read or wiped, and given no pack")

"""A badge less its hardware: the core, joined to the stored files and the menu. It runs on CPython too."""

import os

from .. import events
from ..native import const
from ..summary import STRICTNESS
from ..ticks import diff
from .menu import Menu
from .records import NewerFormat
from .storage import Folder, Inbox

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .menu import Blink
    from .surface import Surface

_MOST_NOTICES = const(8)  # strangers can cause any number
_DEFAULTS = {"strictness": "normal", "listen_only": False, "sound": True}


class Badge:
    """`core` is None while `problem` says why the badge cannot match."""

    def __init__(self, root: str, now: int, surface: "Surface | None") -> None:
        self.now = now
        self.session = self.uptime_ms = 0
        self.battery: int | None = None
        self.problem = self.notice = ""
        self.wiping = self.chirp = False
        self.report: Callable[[str, dict], None] | None = None
        self.counters: Callable[[], dict] = dict
        self.feed: Callable[[], object] = int  # the watchdog, for work that takes seconds
        self.menu = Menu(surface, lambda: _pages().home(self))
        self.data, self._pack_files = Folder(root + "/data"), Folder(root + "/pack")
        self.core: Any = None
        self.pack: Any = None
        self.inbox: Any = ()
        self._saved: dict = {}

    def start(self) -> None:
        try:
            self.inbox = Inbox(self.data)
            self._saved = self.data.load("settings")
            self._start_core()
        except (ValueError, OSError) as error:  # the pack's errors and NewerFormat name the remedy
            self.fail(
                str(error) if isinstance(error, ValueError) else "The flash cannot be read. Flash again."
            )

    def _start_core(self) -> None:
        try:
            from ..core import Core
            from ..kernel import self_test
            from ..pack import PROGRAMME, Pack
        except (ImportError, ValueError):
            raise ValueError("The firmware is damaged, or made for another chip. Flash again.")
        if not self_test():
            raise ValueError("The kernel failed its self-test. Flash again.")
        self.pack = Pack(self._pack_files.readinto)
        if self.pack.piece(PROGRAMME):
            from ..talks.picked import PickedPack

            self.pack = PickedPack(self._pack_files.readinto, self.data.readinto)
        self.core = Core(self.pack, self.now, os.urandom, state=self.data.read("state") or None)
        if self.data.size("settings") and not self._saved:  # damaged: it may have said to keep silent
            self.choose("listen_only", True)
        for name in _DEFAULTS:  # a choice made on the badge stands until the host makes a different one
            if name in self._saved and self._saved[name][1] != self._packed(name):
                del self._saved[name]
        if not (self.uptime_ms or len(self.inbox)):
            self._saved.pop("noticed", None)
        self._apply_settings()

    def close(self) -> None:
        """Let go of the pack's open file."""
        self._pack_files.close()

    def fail(self, problem: str) -> None:
        self.core = None
        self.menu.unseen = self.menu.pinned = None
        self.warn(problem)

    def warn(self, problem: str) -> None:
        if problem != self.problem:
            self.problem = problem
            self.menu.wake(self.now)

    def setting(self, name: str) -> "Any":
        return self._saved[name][0] if name in self._saved else self._packed(name)

    def choose(self, name: str, value: object) -> None:
        self._saved[name] = [value, self._packed(name)]
        self._apply_settings()

    def _packed(self, name: str) -> object:
        return self.pack.settings.get(name, _DEFAULTS[name]) if self.pack else _DEFAULTS[name]

    def _apply_settings(self) -> None:
        self.core.set_strictness(STRICTNESS.index(self.setting("strictness")))
        self.core.listen_only = self.setting("listen_only")
        if self._saved or self.data.size("settings"):
            self._saved["set"] = True  # so that an empty record is never taken for a damaged one
            self._write(self.data.store, "settings", self._saved)

    def tick(self, now: int) -> "Any":
        """Let time pass, and act on what the core has to say. Returns the frames to broadcast."""
        self.uptime_ms += diff(now, self.now)
        self.now = now
        self.menu.tick(now)
        if not self.core:
            return ()
        frames = self.core.tick(now)
        for kind, value in self.core.take_events():
            self._handle(kind, value)
        return frames

    def blink(self) -> "Blink | None":
        return self.menu.blink() or (_pages().PROBLEM_BLINK if self.problem else None)

    def save(self) -> None:
        if self.core:
            self._write(self.data.replace, "state", self.core.save())

    def _handle(self, kind: str, value: "Any") -> None:
        if kind == events.ALERT:
            value["own_document"] = value.pop("own") or ""
            self._keep("alert", value)
            self.menu.announce(self.now, _pages().alert(self, value))
            self.chirp = self.setting("sound")
        elif kind == events.CARD:
            self._keep("swap", value)
            self.menu.unseen = None
            self.menu.interrupt(self.now, _pages().find(value))
        elif kind == events.MEETING:
            if not self.menu.pinned and value["state"] == "waved":
                self.chirp = self.setting("sound")
            self.menu.pin(self.now, None if value["state"] == "ended" else _pages().meeting(self, value))
            self._tell("wave", value)
        elif kind == events.NOTICE:
            self._notice(value["about"], value["detail"])
        elif kind == events.CROWD:
            self._write(self.data.store_crowd, *value)
        elif kind == events.SAVE:
            self.save()

    def _notice(self, about: str, detail: str) -> None:
        page = _pages().notice(about)
        self.notice = page.title
        noticed = self._saved.get("noticed", [])
        self._tell("notice", {"about": about, "text": page.title + ". " + page.text[0]})
        if about + detail not in noticed and len(noticed) < _MOST_NOTICES:
            if about == "table":
                self._keep("table", {"table": detail})
            self._saved["noticed"] = noticed + [about + detail]
            self._apply_settings()
            if not (self.core.muted_s() or self.menu.unseen):
                self.menu.announce(self.now, page, remind=False)

    def _keep(self, kind: str, find: dict) -> None:
        find["match"] = find.pop("id", 0)
        find["kind"], find["session"], find["uptime_s"] = kind, self.session, self.uptime_ms // 1000
        if not find.get("pretend") and self._write(self.inbox.add, find) is False:
            self.warn("The inbox is full. Run 'readalike sync'.")
        self._tell(kind, find)

    def _tell(self, event: str, fields: dict) -> None:
        if self.report:
            self.report(event, fields)

    def _write(self, write: "Callable[..., Any]", *arguments: object) -> object:
        try:
            return write(*arguments)
        except (OSError, NewerFormat):
            self.warn("The flash is full or failing. Run 'readalike sync'.")
            return None


def _pages() -> "Any":
    """Imported at each use, so that a dark badge need not hold them."""
    from . import pages

    return pages

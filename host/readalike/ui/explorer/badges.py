"""Gives two readers a virtual badge each, and tells the page what their screens and lights show."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from readalike.device.packing import library_pack
from readalike.documents import Document
from readalike.errors import ReadalikeError
from readalike.finds.heard import Heard
from readalike.library import Library
from readalike.pack import PackFiles
from readalike.settings import Settings
from readalike.table import Digest, Table
from readalike.terminal import inert
from readalike.ui.api import Fields, Handlers, image_address
from readalike.ui.explorer.pair import Pair, VirtualBadge
from readalike.ui.explorer.shelf import Shelf
from readalike.ui.packing import Carried, pack_of

OWNER = "you"
_LONGEST_STEP_MS = 10_000
_TITLES = 6


class Badges:
    def __init__(self, scratch: Path, shelf: Shelf, table: Table | None) -> None:
        self._scratch, self._shelf, self._table = scratch, shelf, table
        self._pair: Pair | None = None
        self._meeting = ""

    def calls(self) -> Handlers:
        return {"readers": self._readers, "start": self._start, "step": self._step}

    def switch_off(self) -> None:
        pair, self._pair = self._pair, None
        if pair:
            pair.switch_off()

    def _demo_readers(self) -> dict[str, list[Document]]:
        readers: dict[str, list[Document]] = {}
        for document in self._shelf.demo:
            readers.setdefault(document.source.parent.name, []).append(document)
        return readers

    def _readers(self, _: Fields) -> object:
        with Library.open(create=False) as library:
            total, shared = library.counts()
            titles = [record.title for record in library.records(shared=True)]
        readers = [
            _reader(name, [document.name for document in documents], 0)
            for name, documents in self._demo_readers().items()
        ]
        return [_reader(OWNER, titles, total - shared), *readers] if total else readers

    def _start(self, fields: Fields) -> object:
        names, strictness = (fields.get("left", str), fields.get("right", str)), fields.text("strictness", 20)
        with Library.open(create=False) as library:
            table = self._table or library.table()
            packs = [self._pack(name, library, table, strictness or "normal") for name in names]
        self.switch_off()
        self._meeting = secrets.token_hex(4)
        self._pair = Pair(self._scratch / self._meeting, packs)
        return {"meeting": self._meeting}

    def _pack(self, name: str, library: Library, table: Table, strictness: str) -> PackFiles:
        if name == OWNER:
            # Without the owner's group key, which would lock the other badge out.
            settings = replace(Settings.load(), strictness=strictness, group_key="")
            return library_pack(library, [table], settings, Heard.load())
        if not (documents := self._demo_readers().get(name)):
            raise ReadalikeError("There is no such reader. Reload the page.")
        digests = table.digest([document.full_text for document in documents])
        carried = [
            Carried(document.name, document.link, digest, shared=True)
            for document, digest in zip(documents, digests, strict=True)
            if isinstance(digest, Digest)
        ]
        return pack_of(carried, table, Settings(contact=f"{name}@example.org", strictness=strictness))

    def _step(self, fields: Fields) -> object:
        pair = self._pair
        if not pair or fields.get("meeting", str) != self._meeting:
            raise ReadalikeError("These badges were started again in another tab. Press 'Start again'.")
        for press in map(Fields, fields.each("presses", dict)[:10]):
            pair.press(press.get("side", int) % 2, press.get("long", bool))
        pair.advance(min(max(fields.get("ms", int), 0), _LONGEST_STEP_MS), fields.get("metres", int))
        return {"elapsed_ms": pair.elapsed_ms, "badges": [_seen(badge) for badge in pair.badges]}


def _reader(name: str, titles: Sequence[str], private: int) -> dict[str, object]:
    shown = [inert(title) for title in titles[:_TITLES]]
    return {"name": name, "titles": shown, "shared": len(titles), "private": private}


def _seen(virtual: VirtualBadge) -> dict[str, object]:
    badge = virtual.badge
    page, counters = badge.menu.page, badge.core.counters if badge.core else {}
    lines = []
    if page:
        marked = [page.options[badge.menu.position][0]] if page.options else []
        lines = [inert(line) for line in (page.title, page.word, page.corner, *page.text, *marked) if line]
    return {
        "screen": image_address(virtual.screen()),
        "lines": lines,
        "blink": badge.blink(),
        "meeting": bool(badge.core and badge.core.meeting),
        "counters": {name: counters.get(name, 0) for name in ("sent", "received", "alerts")},
    }

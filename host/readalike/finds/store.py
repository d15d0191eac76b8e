"""The finds that were fetched from badges."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from readalike import paths, stored

_TEXTS = ("kind", "topic", "own_document", "title", "link", "contact", "summary", "table")


@dataclass(frozen=True)
class Find:
    """An alert, or what was swapped after one. `title`, `link` and `contact` are a stranger's text."""

    id: str
    kind: str  # "alert" or "swap"
    fetched: str  # the day of the sync: a badge has no clock
    topic: str = ""
    keywords: tuple[str, ...] = ()
    own_document: str = ""
    private: bool = False  # the own document is not shared, so only this computer can name it
    score: int | None = None
    title: str = ""
    link: str = ""
    contact: str = ""
    summary: str = ""  # hexadecimal, as is the table's id
    table: str = ""

    @staticmethod
    def from_badge(record: Mapping[str, Any], fetched: str) -> "Find":
        texts: dict[str, Any] = {name: str(record.get(name) or "") for name in _TEXTS}
        keywords = tuple(map(str, record.get("keywords") or ()))
        private = bool(record.get("private"))
        return Find(
            str(record["id"]),
            fetched=fetched,
            keywords=keywords,
            private=private,
            score=record.get("score"),
            **texts,
        )

    @property
    def reason(self) -> str:
        return ": ".join(filter(None, (self.topic, ", ".join(self.keywords))))


class FindStore:
    def __init__(self, path: Path | None = None) -> None:
        """The owner's finds, or those in a file of their own."""
        self.path = path or paths.home() / "finds.json"

    @staticmethod
    def apart(badge: str) -> "FindStore":
        """Where the finds of someone else's badge are kept."""
        return FindStore(paths.home() / "inboxes" / f"{badge}.json")

    def add(self, finds: Iterable[Find]) -> list[Find]:
        """Keep those that are new, and return them. They are on the disk when this returns."""
        if not (offered := {find.id: find for find in finds}):
            return []
        with stored.locked(self.path):
            kept = _FORMAT.load(self.path)
            known = {find.id for find in kept}
            if new := [find for find in offered.values() if find.id not in known]:
                _FORMAT.save(self.path, {"finds": [vars(find) for find in kept + new]})
        return new

    def read(self) -> list[Find]:
        """The finds, oldest first. An alert that led to a swap is one find with it."""
        return joined(_FORMAT.load(self.path))

    def clear(self) -> None:
        with stored.locked(self.path):
            self.path.unlink(missing_ok=True)


def joined(finds: Iterable[Find]) -> list[Find]:
    listed: list[Find] = []
    awaiting: dict[tuple[str, str], int] = {}
    for find in finds:
        document = (find.table, find.summary)
        if find.kind == "swap" and document in awaiting:
            at = awaiting.pop(document)
            listed[at] = replace(
                listed[at], kind="swap", title=find.title, link=find.link, contact=find.contact
            )
            continue
        if find.kind == "alert" and find.summary:
            awaiting[document] = len(listed)
        listed.append(find)
    return listed


def _parse(fields: dict[str, Any]) -> list[Find]:
    finds = [Find(**find | {"keywords": tuple(find["keywords"])}) for find in fields.get("finds", ())]
    for find in finds:
        "".join(
            (find.id, find.fetched, *find.keywords, *(getattr(find, name) for name in _TEXTS))
        )  # all text
    return finds


_FORMAT = stored.StoredFormat("finds", 1, _parse)

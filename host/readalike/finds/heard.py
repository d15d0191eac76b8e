"""What the owner's badge heard besides finds: a sample of the crowd, and the ids of tables that it lacked."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from readalike import paths, stored

MAX_TABLES = 8  # strangers choose the ids, and each may cost a request to the server
MAX_CROWDS = 8
# Recompiling sends all of a table's interests again, so a sample must be this much news to replace the last.
_NEWS_SHARE = 0.25
_NEWS_AT_LEAST = 8


@dataclass
class Heard:
    tables: list[str] = field(default_factory=list)  # ids in hexadecimal, the latest first
    crowds: dict[str, list[str]] = field(default_factory=dict)  # summaries by table id
    crowd_digests: list[str] = field(default_factory=list)  # of the badge's files as last fetched

    @staticmethod
    def load() -> "Heard":
        return _FORMAT.load(_path())

    @staticmethod
    @contextmanager
    def changing() -> Iterator["Heard"]:
        with stored.locked(_path()):
            heard = Heard.load()
            before = asdict(heard)
            yield heard
            if asdict(heard) != before:
                _FORMAT.save(_path(), asdict(heard))

    def note_tables(self, ids: Sequence[str]) -> None:
        """Take ids in the order that they were heard."""
        self.tables = list(dict.fromkeys([*reversed(ids), *self.tables]))[:MAX_TABLES]

    def note_crowd(self, table: str, summaries: Sequence[bytes]) -> None:
        sample, kept = {summary.hex() for summary in summaries}, self.crowds.get(table, [])
        if len(sample.difference(kept)) >= max(_NEWS_SHARE * len(kept), _NEWS_AT_LEAST):
            others = [(other, crowd) for other, crowd in self.crowds.items() if other != table]
            self.crowds = dict([(table, sorted(sample)), *others][:MAX_CROWDS])

    def crowd(self, table: bytes) -> list[bytes]:
        return [bytes.fromhex(summary) for summary in self.crowds.get(table.hex(), ())]


def _parse(fields: dict[str, Any]) -> Heard:
    heard = Heard(**fields)
    for texts in (heard.tables, heard.crowd_digests, *heard.crowds.values()):
        for text in texts:
            bytes.fromhex(text)
    return heard


def _path() -> Path:
    return paths.home() / "heard.json"


_FORMAT = stored.StoredFormat("heard", 1, _parse)

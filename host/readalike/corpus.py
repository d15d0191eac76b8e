"""Labelled corpora, read as a stream of rows."""

import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Row:
    topic: str  # a path from the top of the tree, such as "science/space"
    title: str
    text: str
    id: str = ""
    split: str = ""
    thread: str = ""

    @property
    def full_text(self) -> str:
        return f"{self.title}\n{self.text}"


@dataclass(frozen=True)
class Corpus:
    """The rows of some files. Each iteration reads them again, so memory does not grow with the corpus."""

    paths: Sequence[Path]
    split: str | None = None  # rows that name another split are left out

    def __iter__(self) -> Iterator[Row]:
        for path in self.paths:
            with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
                for record in map(json.loads, lines):
                    row = Row(*(record.get(key, "") for key in Row.__slots__))
                    if self.split is None or row.split in ("", self.split):
                        yield row

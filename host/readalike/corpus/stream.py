"""A corpus as training sees it: one split, one spelling for each topic, and no duplicates."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from readalike.corpus import sources
from readalike.corpus.row import Row
from readalike.corpus.spool import Spool
from readalike.documents.body import one_line
from readalike.errors import ReadalikeError
from readalike.terminal import counted

MAX_TOPIC_CHARACTERS = 1000
_SPLITS = {"training": "train", "testing": "test"}


@dataclass(frozen=True)
class Corpus:
    """The rows of some files. Memory holds only a hash of each row, so each iteration reads from disk."""

    paths: Sequence[str | os.PathLike[str]]
    split: str | None = None  # rows that name another split are left out
    keep_duplicates: bool = False
    notes: list[str] = field(default_factory=list, init=False, compare=False)  # what the last pass left out
    _folders: dict[Path, tuple[Spool, list[str]]] = field(default_factory=dict, init=False, compare=False)

    @property
    def is_programme(self) -> bool:
        """Whether the rows are talks. A talk with no track that names a subject has an empty topic."""
        return bool(self.paths) and all(sources.is_programme(Path(path)) for path in self.paths)

    def __iter__(self) -> Iterator[Row]:
        needs_topic = not self.is_programme
        notes: list[str] = []
        left_out: Counter[str] = Counter()
        seen: set[int] = set()
        topics = _Spellings()
        for path in map(Path, self.paths):
            rows = labelled = 0
            for row in self._rows(path, notes):
                topic, split = topics[row.topic], _SPLITS.get(row.split.lower(), row.split.lower())
                rows, labelled = rows + 1, labelled + bool(topic)
                if self.split is not None and split not in ("", self.split):
                    if split not in ("train", "test"):
                        left_out["whose split is neither train nor test"] += 1
                    continue
                if needs_topic and not topic:
                    left_out["with no topic"] += 1
                elif not row.title and not row.text:
                    left_out["with no text"] += 1
                elif (key := hash((topic, row.title, row.text))) in seen and not self.keep_duplicates:
                    left_out["that repeated another"] += 1
                else:
                    seen.add(key)
                    yield (
                        row
                        if (topic, split) == (row.topic, row.split)
                        else replace(row, topic=topic, split=split)
                    )
            if not rows:
                raise ReadalikeError(
                    f"{notes[-1] if notes else f'{path} has no rows.'} Name a corpus with texts."
                )
            if needs_topic and not labelled:
                raise ReadalikeError(
                    f"Nothing in {path} has a topic. Add a column or field named 'topic', "
                    "or put the files in folders named by topic."
                )
        self.notes[:] = [*notes, *(f"Left out {counted(n, 'row')} {why}." for why, n in left_out.items())]

    def _rows(self, path: Path, notes: list[str]) -> Iterator[Row]:
        if not path.is_dir():
            yield from sources.file_rows(path, notes)
            return
        if path not in self._folders:
            unread: list[str] = []
            rows = sources.folder_rows(path, unread, folder_is_topic=len(self.paths) > 1)
            self._folders[path] = Spool(rows), unread
        spool, unread = self._folders[path]
        yield from spool
        notes += unread


class _Spellings(dict[str, str]):
    """From a topic as typed to its path. Spellings that differ only in form become the first seen."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def __missing__(self, typed: str) -> str:
        if len(typed) > MAX_TOPIC_CHARACTERS:
            raise ReadalikeError(f"The topic '{typed[:40]}...' is a whole text. Check the corpus's columns.")
        path = ""
        for name in filter(None, map(one_line, typed.split("/"))):
            path = f"{path}/{name}" if path else name
            path = self._first.setdefault(unicodedata.normalize("NFKC", path).casefold().rstrip("."), path)
        self[typed] = path
        return path

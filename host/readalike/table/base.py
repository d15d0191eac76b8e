"""What every table can do, whichever method trained it."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import ClassVar, Self

from readalike import paths
from readalike.errors import ReadalikeError
from readalike.interests import Interests, check_strictness
from readalike.table import file
from readalike_badge.summary import MAX_TOPICS, TABLE_ID_BYTES

SHIPPED = ("default", "paper")
_CLASSES = {"paper": "PaperTable", "semantic": "SemanticTable"}


@dataclass(frozen=True, slots=True)
class Digest:
    """All that a table keeps of one document. Only `summary` may go on the air."""

    summary: bytes
    keywords: tuple[int, ...]  # the document's own words, as places in the vocabulary, strongest first
    features: bytes = b""  # what the method compiles interests from, where the summary is not enough


@dataclass(frozen=True, slots=True)
class Skipped:
    """Why a document has no summary, such as "too little text to judge"."""

    reason: str


@dataclass(frozen=True)
class BadgeTable:
    """The part of a table that a badge needs to explain an alert."""

    id: bytes
    name: str
    mask_start: int
    labels: Sequence[str]  # one readable name a topic
    vocabulary: Sequence[str]
    topic_words: Sequence[Sequence[int]]  # paper: the word of each mask bit; semantic: the topic's own words
    signatures: bytes = b""  # semantic: the mask that each word of the vocabulary would have


class Table(ABC):
    """A topic tree, and the means to summarise documents under it. Everyone in a crowd uses the same one."""

    # The header fields and arrays that give topics and bits their meaning. Only they enter the id.
    MEANING: ClassVar[tuple[str, ...]]

    def __init__(self, contents: file.Contents) -> None:
        """Subclasses check their own fields here too, and raise ValueError on nonsense."""
        self.contents = contents
        self.method: str = contents.header["method"]
        self.name: str = contents.header["name"]
        self.credits: str = contents.header["credits"]
        self.topics: tuple[str, ...] = tuple(contents.header["topics"])  # a topic's id is its place
        if not all(isinstance(text, str) for text in (self.name, self.credits, *self.topics)):
            raise ValueError("a name is not text")
        if not 1 < len(self.topics) <= MAX_TOPICS:
            raise ValueError("too few or too many topics")

    @staticmethod
    def default() -> "Table":
        return Table.load("default")

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Table":
        """Open a table file, or the shipped table "default" or "paper"."""
        location = paths.DATA / f"{path}.table" if path in SHIPPED else Path(path)
        if not location.is_file():
            raise ReadalikeError(
                f"There is no table file {location}. Use 'default', 'paper' or a file from 'readalike train'."
            )
        with location.open("rb") as stream:
            return Table.from_bytes(stream.read(min(location.stat().st_size, file.MAX_BYTES)), str(location))

    @staticmethod
    def from_bytes(data: bytes, source: str = "The table") -> "Table":
        try:
            contents = file.decode(data, source)
            method = contents.header["method"]
            class_name = _CLASSES[method]
            table: Table = getattr(import_module(f"readalike.{method}.table"), class_name)(contents)
            _ = table.id
        except file.DAMAGE as error:
            raise ReadalikeError(
                f"{source} is damaged or is not a readalike table. Fetch it again, or train it again."
            ) from error
        return table

    def to_bytes(self) -> bytes:
        return file.encode(self.contents)

    def save(self, path: str | os.PathLike[str]) -> None:
        paths.write_atomically(Path(path), self.to_bytes())

    def attach(self, name: str, data: bytes) -> Self:
        """The same table, with the same id, carrying one more attachment."""
        return type(self)(replace(self.contents, attachments={**self.contents.attachments, name: data}))

    @cached_property
    def id(self) -> bytes:
        """Equal for tables whose summaries mean the same. Frames carry it."""
        return self.contents.hash_of(("method", "topics", *self.MEANING))[:TABLE_ID_BYTES]

    @property
    def fingerprint(self) -> str:
        """Equal for tables that give equal digests: the key under which to store those."""
        return self.contents.fingerprint

    def label(self, topic: int) -> str:
        """A topic's name as people read it."""
        return self.topics[topic].rpartition("/")[2].replace("_", " ")

    def summarize(self, texts: Iterable[str]) -> list[bytes | None]:
        """At most 30 bytes for each text, from that text alone, or None if it cannot be judged."""
        return [found.summary if isinstance(found, Digest) else None for found in self.digest(texts)]

    def interests(
        self, texts: Iterable[str], strictness: str = "normal", crowd: Iterable[bytes | None] | None = None
    ) -> Interests:
        """Compile a library. With a `crowd` of summaries heard, only likeness unusual in it counts."""
        check_strictness(strictness)
        digests = [found for found in self.digest(texts) if isinstance(found, Digest)]
        return self.compile(digests, strictness, crowd)

    def digest(
        self, texts: Iterable[str], advance: Callable[[int], None] | None = None
    ) -> list[Digest | Skipped]:
        """Read texts, in order. `advance` is told of each batch done."""
        if isinstance(texts, str | bytes):
            raise TypeError("pass a list of texts, not one text")
        return self._digest(list(texts), advance or (lambda _done: None))

    def digest_corpus(self, texts: Sequence[str], advance: Callable[[int], None]) -> list[Digest | Skipped]:
        """`digest` for texts that are nobody's own, so that a method may keep its work in the cache."""
        return self.digest(texts, advance)

    def compile(
        self,
        digests: Sequence[Digest],
        strictness: str = "normal",
        crowd: Iterable[bytes | None] | None = None,
        emphasis: Sequence[float] | None = None,
    ) -> Interests:
        """Interests from stored digests. `emphasis` weighs each topic: 0 never alerts, 1 is neutral."""
        check_strictness(strictness)
        heard = [] if crowd is None else [summary for summary in crowd if summary]
        return replace(self._compile(digests, heard, emphasis), strictness=strictness)

    @abstractmethod
    def _digest(self, texts: Sequence[str], advance: Callable[[int], None]) -> list[Digest | Skipped]: ...

    @abstractmethod
    def _compile(
        self, digests: Sequence[Digest], crowd: Sequence[bytes], emphasis: Sequence[float] | None
    ) -> Interests: ...

    @abstractmethod
    def reveals(self, summary: bytes, limit: int = 6) -> list[str]:
        """The strongest keywords that a listener can read from a summary."""

    @abstractmethod
    def for_badge(self) -> BadgeTable: ...

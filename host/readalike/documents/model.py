"""What reading gives: documents, and the reasons why some files gave none."""

from dataclasses import dataclass
from pathlib import Path

from readalike.errors import ReadalikeError


@dataclass(frozen=True, slots=True)
class Document:
    source: Path
    title: str  # empty if the file states none
    text: str  # a bounded sample of the body
    doi: str = ""
    link: str = ""
    published: bool = False  # shows a sign of publication; anything else counts as a draft
    entry: str = ""  # its key, if it is one entry of a list or collection
    authors: str = ""  # only to tell apart works of the same title
    attachment: Path | None = None  # the file whose text stands in for an entry's missing abstract

    @property
    def name(self) -> str:
        return self.title or self.source.name

    @property
    def full_text(self) -> str:
        """What a table summarises."""
        return self.text if self.text.startswith(self.title) else f"{self.title}\n{self.text}"


@dataclass(frozen=True, slots=True)
class Unread:
    source: Path
    reason: str

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"


class UnreadableError(ReadalikeError):
    """Raised by a parser. The message follows the file's name: the cause, then the next step."""


Found = Document | Unread

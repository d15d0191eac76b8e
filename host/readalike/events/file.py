"""The event file: a signature, a version, a JSON header, a table file, and the SHA-256 of all that."""

import hashlib
import json
import os
import string
import struct
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urlsplit

from readalike import paths, programme
from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.settings import Settings
from readalike.table import Table
from readalike.terminal import inert

SIGNATURE = b"readalike-event\n"
VERSION = 1
MAX_BYTES = 64 << 20  # over twice what the shipped tables may take together
MAX_NAME_LENGTH = 80
_HEAD = struct.Struct(f"<{len(SIGNATURE)}sHH")  # signature, version, length of the header
_HASH_BYTES = 32
_ASK_AGAIN = "Get it again from the organiser."


@dataclass(frozen=True)
class Event:
    name: str
    table: Table
    channel: int = 1
    group_key: str = field(default="", repr=False)  # hexadecimal, and a secret; empty for an open event

    def __post_init__(self) -> None:
        if self.name != inert(self.name) or not 0 < len(self.name) <= MAX_NAME_LENGTH:
            raise ReadalikeError(
                f"An event's name is one line of 1 to {MAX_NAME_LENGTH} characters. Give another with --name."
            )
        _ = self.settings

    @property
    def settings(self) -> Settings:
        """The event's channel and key, and the defaults for all that is personal."""
        return Settings(channel=self.channel, group_key=self.group_key)

    @property
    def talks(self) -> list[Row]:
        """Empty unless the table came from a programme. A talk that could not be judged has no topic."""
        return programme.talks_of(self.table)

    @property
    def id(self) -> str:
        """Equal for files that show the same things to the same people, whatever the channel."""
        identity = json.dumps([self.name, self.table.id.hex(), self.group_key])
        return hashlib.sha256(identity.encode()).hexdigest()[:16]

    @staticmethod
    def load(place: str | os.PathLike[str]) -> "Event":
        """Open a file, or an http or https link."""
        if isinstance(place, str) and is_link(place):
            return Event.from_bytes(_download(place), _without_secrets(place))
        if not (path := Path(place).expanduser()).is_file():
            raise ReadalikeError(f"There is no event file {path}. Give the organiser's file or link.")
        with path.open("rb") as stream:
            return Event.from_bytes(stream.read(min(path.stat().st_size, MAX_BYTES + 1)), str(path))

    @staticmethod
    def from_bytes(data: bytes, source: str = "The file") -> "Event":
        header, table_file = _unwrap(data, source)
        try:
            fields = json.loads(header)
            table = Table.from_bytes(table_file, f"The table in {source}")
        except (ValueError, RecursionError) as error:
            raise _damaged(source) from error
        try:
            event = Event(fields["name"], table, fields["channel"], fields["group_key"])
            _ = event.talks
        except (LookupError, TypeError, ReadalikeError) as error:
            raise _damaged(source) from error
        return event

    def to_bytes(self) -> bytes:
        header = json.dumps(
            {"name": self.name, "channel": self.channel, "group_key": self.group_key}
        ).encode()
        body = _HEAD.pack(SIGNATURE, VERSION, len(header)) + header + self.table.to_bytes()
        if len(body) + _HASH_BYTES > MAX_BYTES:
            raise ReadalikeError(
                f"The table is over the {MAX_BYTES >> 20} MB of an event file. Train it with fewer topics."
            )
        return body + hashlib.sha256(body).digest()

    def save(self, path: Path) -> None:
        paths.write_atomically(path, self.to_bytes(), private=bool(self.group_key))


def is_link(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def _unwrap(data: bytes, source: str) -> tuple[bytes, bytes]:
    """The header and the table. The hash is checked first, so that damage never passes for a new version."""
    if not SIGNATURE.startswith(data[: len(SIGNATURE)]):
        raise ReadalikeError(f"{source} is not an event file. {_advice_on_stranger(data)}")
    if len(data) > MAX_BYTES:
        raise ReadalikeError(f"{source} is over the {MAX_BYTES >> 20} MB of an event file. {_ASK_AGAIN}")
    body, checksum = data[:-_HASH_BYTES], data[-_HASH_BYTES:]
    if len(body) < _HEAD.size or hashlib.sha256(body).digest() != checksum:
        raise _damaged(source)
    _, version, header_bytes = _HEAD.unpack_from(body)
    if version != VERSION:
        raise ReadalikeError(
            f"{source} is in event format {version}, and this readalike reads format {VERSION}. "
            "Upgrade readalike."
        )
    return body[_HEAD.size : _HEAD.size + header_bytes], body[_HEAD.size + header_bytes :]


def _advice_on_stranger(data: bytes) -> str:
    if data[:200].lstrip().lower().startswith((b"<!doctype html", b"<html")):
        return "It is a web page: download the event file from it in a browser, and give that."
    return "Give the file that 'readalike event create' wrote."


def _damaged(source: str) -> ReadalikeError:
    return ReadalikeError(f"{source} is cut short or damaged. {_ASK_AGAIN}")


def _download(link: str) -> bytes:
    from readalike import web

    if "@" in link.split("/")[2]:
        raise ReadalikeError("A link with a password cannot be fetched. Download the file, and give that.")
    try:
        # Spaces and accents are escaped, as a browser would.
        return web.fetch(quote(link, string.punctuation, errors="surrogateescape"), MAX_BYTES)
    except web.Unavailable as error:
        raise ReadalikeError(
            f"{_without_secrets(link)} could not be fetched ({error}). "
            "Check the link, or download the file and give that."
        ) from error


def _without_secrets(link: str) -> str:
    """A link as it may stand in a message: whoever has its query can have the key."""
    try:
        parts = urlsplit(link)
    except ValueError:
        return "The link"
    return f"{parts.scheme}://{parts.netloc}{parts.path}"

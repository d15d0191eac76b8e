"""Reads a pack: a manifest and the hash-named pieces that it lists. docs/formats.md has the layout."""

import json
import struct
from binascii import hexlify, unhexlify
from hashlib import sha256

from readalike_badge.native import const
from readalike_badge.summary import STRICTNESS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    ReadInto = Callable[[str, int, Any], int]

MANIFEST = "manifest"
MAGIC = b"RApk"
VERSION = const(1)
HEAD_FORMAT = "<4sBBHHH32s16s"  # magic, version, tables, shared, entries, has private, owner, table ids
HEAD_BYTES = const(60)
ENTRY_FORMAT = "<BBHI8s"  # kind, table, records, size, hash
ENTRY_BYTES = const(16)
HASH_BYTES = const(8)
MAX_TABLES = const(2)

# Kinds of piece. Summaries and cards come in pages; a reader ignores kinds that it does not know.
SETTINGS = const(1)
INTERESTS = const(2)
TEXTS = const(3)
TOPIC_WORDS = const(4)
SIGNATURES = const(5)
SUMMARIES = const(6)
CARDS = const(7)
PROGRAMME = const(64)  # a pack that has one is read by talks.picked

MAX_LIST_ITEM = const(1024)
_SUMMARY_BYTES = const(30)
_MASK_BITS = const(224)
_len = len  # MicroPython searches its built-ins one by one


class PackError(ValueError):
    pass


def damaged() -> PackError:
    return PackError("The pack is missing or damaged. Run 'readalike sync'.")


class Manifest:
    """A manifest, checked against its own hash. Its entries stay on flash."""

    def __init__(self, readinto: "ReadInto") -> None:
        self._readinto = readinto
        start = self.read(MANIFEST, 0, 5)
        if start[:4] != MAGIC:
            raise damaged()
        if start[4] > VERSION:
            raise PackError("The pack is newer than this firmware. Upgrade readalike, and flash again.")
        head = struct.unpack(HEAD_FORMAT, self.read(MANIFEST, 0, HEAD_BYTES))
        _, _, tables, self.shared, self._entries, private, owner, ids = head
        size = HEAD_BYTES + self._entries * ENTRY_BYTES
        self.id = bytes(self.read(MANIFEST, size, HASH_BYTES))
        if self._hash(MANIFEST, size) != self.id or not 0 < tables <= MAX_TABLES:
            raise damaged()
        self.has_private = bool(private)
        self.owner = text(owner.rstrip(b"\0"))
        self.table_ids = ids[: 8 * tables]

    def fill(self, name: str, offset: int, buffer: "bytearray | memoryview") -> None:
        try:
            whole = self._readinto(name, offset, buffer) == _len(buffer)
        except OSError:
            whole = False
        if not whole:
            raise damaged()

    def read(self, name: str, offset: int, size: int) -> bytearray:
        buffer = bytearray(size)
        self.fill(name, offset, buffer)
        return buffer

    def entries(self, kind: int = 0, table: int = 0) -> "Iterator[tuple[str, int, int]]":
        """The name, number of records and size of each piece of a kind, or of all."""
        for first in range(0, self._entries, 16):
            size = min(16, self._entries - first) * ENTRY_BYTES
            block = self.read(MANIFEST, HEAD_BYTES + first * ENTRY_BYTES, size)
            for at in range(0, size, ENTRY_BYTES):
                if not kind or (block[at] == kind and block[at + 1] == table):
                    _, _, records, length, digest = struct.unpack_from(ENTRY_FORMAT, block, at)
                    yield hexlify(digest).decode(), records, length

    def piece(self, kind: int, table: int = 0) -> "str | None":
        for name, _, _ in self.entries(kind, table):
            return name
        return None

    def verify(self, kind: int = 0, table: int = 0) -> None:
        """Check the pieces of a kind, or all of them, against their hashes."""
        for name, _, size in self.entries(kind, table):
            if hexlify(self._hash(name, size)).decode() != name:
                raise damaged()

    def _hash(self, name: str, size: int) -> bytes:
        digest, view = sha256(), memoryview(bytearray(512))
        for offset in range(0, size, 512):
            part = view[: min(512, size - offset)]
            self.fill(name, offset, part)
            digest.update(part)
        return digest.digest()[:HASH_BYTES]


class Pack(Manifest):
    talks = 0  # of a programme

    def __init__(self, readinto: "ReadInto") -> None:
        super().__init__(readinto)
        self.tables = [PackedTable(self, index) for index in range(len(self.table_ids) // 8)]
        self.verify(SETTINGS)  # damage here could lose the group key, or end listen-only
        name, _, size = self.single(SETTINGS)
        self.settings: dict[str, Any] = _settings(text(self.read(name, 0, size)))
        self._page = (0, 0, "", 0, 0)

    def single(self, kind: int, table: int = 0) -> "tuple[str, int, int]":
        for entry in self.entries(kind, table):
            return entry
        raise damaged()

    def interests(self, table: int) -> "tuple[str, int]":
        """The file that holds a table's interests, and where they start in it."""
        self.verify(INTERESTS, table)  # a damaged row would raise false alerts
        return self.single(INTERESTS, table)[0], 0

    def item(self, name: str, index: int) -> bytearray:
        """One item of a piece that is a list: 32-bit offsets, then the items."""
        start, end = struct.unpack("<II", self.read(name, 4 * index, 8))
        if not 0 <= end - start <= MAX_LIST_ITEM:
            raise damaged()
        return self.read(name, start, end - start)

    def summaries(self, table: int, first: int, count: int) -> bytearray:
        """Those of `count` shared documents in a row."""
        found = bytearray(count * _SUMMARY_BYTES)
        view = memoryview(found)
        while count:
            name, index, records = self._locate(SUMMARIES, table, first)
            run = min(count, records - index)
            self.fill(name, index * _SUMMARY_BYTES, view[: run * _SUMMARY_BYTES])
            view, first, count = view[run * _SUMMARY_BYTES :], first + run, count - run
        return found

    def blocks(self, table: int) -> "Iterator[tuple[int, bytearray]]":
        """All shared summaries, some at a time, each block with the number of its first document."""
        first = 0
        for name, records, _ in self.entries(SUMMARIES, table):
            for index in range(0, records, 16):
                size = min(16, records - index) * _SUMMARY_BYTES
                yield first + index, self.read(name, index * _SUMMARY_BYTES, size)
            first += records

    def card(self, number: int, table: int = 0) -> "tuple[str, str, tuple[int, ...]]":
        """A shared document's title and link, and its keywords under a table."""
        name, index, _ = self._locate(CARDS, 0, number)
        return self._card(name, index, table)

    def public_card(self, summary: bytes) -> "tuple[str, str] | None":
        """The title and link behind a neighbour's summary, if it is a talk of the pack's programme."""
        return None

    def _card(self, name: str, index: int, table: int) -> "tuple[str, str, tuple[int, ...]]":
        card = self.item(name, index)
        if len(card) < 2 or len(card) < 2 + 2 * (card[0] + card[1]):
            raise damaged()
        title, _, link = text(card[2 + 2 * (card[0] + card[1]) :]).partition("\n")
        return title, link, word_ids(card[2 + 2 * table * card[0] :][: 2 * card[table]])

    def _locate(self, kind: int, table: int, number: int) -> "tuple[str, int, int]":
        last_kind, last_table, name, first, records = self._page
        if kind == last_kind and table == last_table and 0 <= number - first < records:
            return name, number - first, records
        first = 0
        for name, records, _ in self.entries(kind, table):
            if number < first + records:
                self._page = kind, table, name, first, records
                return name, number - first, records
            first += records
        raise damaged()


class PackedTable:
    """A table's names and words, which stay on flash."""

    def __init__(self, pack: Pack, index: int) -> None:
        self._pack, self.index = pack, index
        self.id: bytes = pack.table_ids[8 * index : 8 * index + 8]
        self._texts = pack.single(TEXTS, index)[0]
        self._topic_words, self.topics, _ = pack.single(TOPIC_WORDS, index)
        self._signatures = pack.piece(SIGNATURES, index)

    def name(self) -> str:
        return text(self._pack.item(self._texts, 0))

    def label(self, topic: int) -> str:
        return text(self._pack.item(self._texts, 1 + topic))

    def word(self, word: int) -> str:
        return text(self._pack.item(self._texts, 1 + self.topics + word))

    def words_of(self, topic: int) -> "tuple[int, ...]":
        return word_ids(self._pack.item(self._topic_words, topic))[:_MASK_BITS]

    def signature(self, word: int, width: int) -> bytearray:
        """The mask that a word would have, at the end of an otherwise empty summary."""
        found = bytearray(_SUMMARY_BYTES)
        self._pack.fill(self._signatures or "", word * width, memoryview(found)[_SUMMARY_BYTES - width :])
        return found


def _settings(source: str) -> "dict[str, Any]":
    """Each value is tried as the core will use it."""
    try:
        settings = json.loads(source)
        STRICTNESS.index(settings.get("strictness", "normal"))
        unhexlify(settings.get("group_key") or "")
        range(settings.get("alerts_per_hour", 1))
    except (ValueError, TypeError, AttributeError):
        raise damaged()
    return settings


def word_ids(data: bytearray) -> "tuple[int, ...]":
    return struct.unpack_from("<%dH" % (len(data) // 2), data)


def text(data: "bytes | bytearray") -> str:
    try:
        return str(data, "utf-8")
    except UnicodeError:
        raise damaged()

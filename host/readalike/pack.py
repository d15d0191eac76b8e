"""Writes the pack: all that one badge needs, as hash-named pieces under one manifest.

A badge can be lost, so nothing here accepts a private document. Those reach the pack only through
`Interests`, which holds no titles, links or summaries.
"""

import hashlib
import json
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from readalike import paths
from readalike.errors import ReadalikeError
from readalike.interests import Interests
from readalike.table import BadgeTable, Digest
from readalike.terminal import inert
from readalike_badge import matcher, wire
from readalike_badge import pack as layout
from readalike_badge.meeting import PART_BYTES
from readalike_badge.pack import MANIFEST
from readalike_badge.summary import SUMMARY_BYTES

MAX_SHARED = 5000
MAX_TABLE_BYTES = 300 * 1024
FIRST_EXTRA_KIND = 64
KEYWORDS = 16
TITLE_BYTES = 160
# Adding a document replaces one page of each kind. Larger pages waste less of the 4 KB blocks of flash.
_PAGE_BYTES = {layout.SUMMARIES: 4096, layout.CARDS: 12288}
_NO_SUMMARY = b"\xff\xff".ljust(SUMMARY_BYTES, b"\0")


@dataclass(frozen=True, slots=True)
class SharedDocument:
    """A document that its owner chose to put on the air."""

    title: str
    link: str
    digests: Sequence[Digest | None]  # one for each table of the pack


@dataclass(frozen=True, slots=True)
class TablePart:
    table: BadgeTable
    interests: Interests


@dataclass(frozen=True, slots=True)
class Manifest:
    id: bytes
    owner: str
    table_ids: tuple[bytes, ...]
    shared: int
    pieces: Mapping[str, int]  # sizes by name


@dataclass(frozen=True)
class PackFiles:
    manifest: bytes
    pieces: Mapping[str, bytes]

    def readinto(self, name: str, offset: int, buffer: bytearray | memoryview) -> int:
        """What the firmware's `Pack` reads with."""
        data = self.manifest if name == MANIFEST else self.pieces.get(name, b"")
        part = data[offset : offset + len(buffer)]
        buffer[: len(part)] = part
        return len(part)

    def write(self, folder: Path) -> None:
        """Put the pack in a folder. Interrupted, this leaves the old pack whole, or the new."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in (*self.pieces.items(), (MANIFEST, self.manifest)):
            paths.write_atomically(folder / name, data)
        for stale in folder.glob("[0-9a-f]" * 2 * layout.HASH_BYTES):
            if stale.name not in self.pieces:
                stale.unlink()


@dataclass(frozen=True, slots=True)
class _Piece:
    kind: int
    table: int
    records: int
    data: bytes


def build_pack(
    parts: Sequence[TablePart],
    shared: Sequence[SharedDocument] = (),
    settings: Mapping[str, Any] | None = None,
    *,
    has_private: bool = False,
    owner: str = "",
    extras: Mapping[int, bytes] | None = None,
) -> PackFiles:
    """The same input gives the same bytes. The badge matches on every table, and broadcasts on the first."""
    if not 0 < len(parts) <= layout.MAX_TABLES or len(owner.encode()) > 32:
        raise ValueError("a pack has one or two tables, and an owner of at most 32 bytes")
    if any(kind < FIRST_EXTRA_KIND for kind in extras or {}):
        raise ValueError(f"extra kinds of piece start at {FIRST_EXTRA_KIND}")
    documents = _in_order(shared, len(parts))
    if len(documents) > MAX_SHARED:
        raise ReadalikeError(
            f"{len(documents):,} documents are shared, and a badge holds {MAX_SHARED:,}. "
            "Take some off the air with 'readalike unshare'."
        )
    chosen = {"strictness": parts[0].interests.strictness, **(settings or {})}
    if contact := chosen.get("contact"):
        chosen["contact"] = cut(contact, PART_BYTES)
    pieces = [_Piece(layout.SETTINGS, 0, 1, json.dumps(chosen, sort_keys=True, ensure_ascii=False).encode())]
    for index, part in enumerate(parts):
        pieces += _table_pieces(index, part)
    pieces += [_Piece(kind, 0, 1, data) for kind, data in sorted((extras or {}).items())]
    for index in range(len(parts)):
        for page in _pages([(key, each[index]) for key, each, _ in documents], _PAGE_BYTES[layout.SUMMARIES]):
            pieces.append(_Piece(layout.SUMMARIES, index, len(page), b"".join(page)))
    for page in _pages([(key, card) for key, _, card in documents], _PAGE_BYTES[layout.CARDS]):
        pieces.append(_Piece(layout.CARDS, 0, len(page), listed(page)))

    table_ids = b"".join(part.table.id for part in parts)
    head = (layout.MAGIC, layout.VERSION, len(parts), len(documents), len(pieces), has_private)
    manifest = struct.pack(layout.HEAD_FORMAT, *head, owner.encode(), table_ids)
    files = {}
    for piece in pieces:
        digest = _hash(piece.data)
        files[digest.hex()] = piece.data
        manifest += struct.pack(
            layout.ENTRY_FORMAT, piece.kind, piece.table, piece.records, len(piece.data), digest
        )
    return PackFiles(manifest + _hash(manifest), files)


def read_manifest(data: bytes) -> Manifest:
    """What a manifest says, by the firmware's own reader."""
    try:
        found = layout.Manifest(PackFiles(data, {}).readinto)
        sizes = {name: size for name, _, size in found.entries()}
    except layout.PackError as error:
        raise ReadalikeError(str(error)) from error
    ids = tuple(found.table_ids[at : at + 8] for at in range(0, len(found.table_ids), 8))
    return Manifest(found.id, found.owner, ids, found.shared, sizes)


def piece_names(manifest: bytes) -> list[str]:
    return list(read_manifest(manifest).pieces)


def card_of(document: SharedDocument, tables: int = 1) -> bytes:
    digests = [*document.digests[:tables], None, None][: layout.MAX_TABLES]
    keywords = [_word_ids(digest.keywords[:KEYWORDS] if digest else ()) for digest in digests]
    link = inert(document.link)
    text = f"{cut(document.title, TITLE_BYTES)}\n{link if len(link.encode()) <= PART_BYTES else ''}"
    return bytes(len(ids) // 2 for ids in keywords) + b"".join(keywords) + text.encode()


def _table_pieces(index: int, part: TablePart) -> list[_Piece]:
    table, interests = part.table, part.interests
    if interests.table_id != table.id:
        raise ValueError("the interests were compiled under another table")
    texts = [cut(text, TITLE_BYTES).encode() for text in (table.name, *table.labels, *table.vocabulary)]
    topics = len(table.labels)
    words = [_word_ids(ids[: 8 * SUMMARY_BYTES]) for ids in table.topic_words]
    pieces = [
        _Piece(layout.TEXTS, index, 1, listed(texts)),
        _Piece(layout.TOPIC_WORDS, index, topics, listed(words)),
    ]
    if table.signatures:
        pieces.append(_Piece(layout.SIGNATURES, index, 1, table.signatures))
    if (size := sum(len(piece.data) for piece in pieces)) > MAX_TABLE_BYTES:
        raise ReadalikeError(
            f"The table '{table.name}' needs {size // 1024} KB on a badge, which has room for "
            f"{MAX_TABLE_BYTES // 1024} KB. Train it with fewer topics."
        )
    shape = (interests.mask_start, interests.planes, topics)
    head = struct.pack(matcher.HEAD_FORMAT, *shape, *interests.thresholds, interests.crowding_step)
    return [
        _Piece(layout.INTERESTS, index, topics, head + interests.affinity + interests.badge_rows),
        *pieces,
    ]


def _in_order(shared: Sequence[SharedDocument], tables: int) -> list[tuple[int, list[bytes], bytes]]:
    """The key, summaries and card of each document, sorted by key: an order that gives nothing away."""
    found = {}
    for document in shared:
        digests = [*document.digests[:tables], None, None][: layout.MAX_TABLES]
        if digests[0] is None:
            continue
        summaries = [wire.padded(digest.summary) if digest else _NO_SUMMARY for digest in digests]
        card = card_of(document, tables)
        found[int.from_bytes(_hash(summaries[0] + card[2 + 2 * (card[0] + card[1]) :]))] = summaries, card
    return [(key, *found[key]) for key in sorted(found)]


def _pages(records: Sequence[tuple[int, bytes]], limit: int, bit: int = 63) -> Iterator[list[bytes]]:
    """Halve by the bits of the keys until pages fit, so that one more record leaves the others alone."""
    if sum(len(data) + 4 for _, data in records) + 4 > limit:
        for side in (0, 1):
            yield from _pages([record for record in records if record[0] >> bit & 1 == side], limit, bit - 1)
    elif records:
        yield [data for _, data in records]


def listed(items: Sequence[bytes]) -> bytes:
    offsets = accumulate(map(len, items), initial=4 * len(items) + 4)
    return struct.pack(f"<{len(items) + 1}I", *offsets) + b"".join(items)


def _word_ids(ids: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(ids)}H", *ids)


def cut(text: str, size: int) -> str:
    """One line of at most `size` bytes."""
    data = inert(text).encode()
    return data.decode() if len(data) <= size else data[: size - 3].decode(errors="ignore") + "..."


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[: layout.HASH_BYTES]

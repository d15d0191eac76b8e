"""The library's copies of tables, and its digests under each."""

import struct
from collections.abc import Callable, Sequence
from pathlib import Path

from readalike import paths, terminal
from readalike.errors import ReadalikeError
from readalike.library import contents, database
from readalike.library.store import Library
from readalike.table import Digest, Skipped, Table
from readalike.table.base import SHIPPED
from readalike_badge.summary import topic_of

_BATCH = 128  # documents; an interruption loses at most a few seconds of encoding

_INSERT = """INSERT OR IGNORE INTO digests
    SELECT contents.id, tables.id, ?, ?, ?, ?, ?
    FROM contents, tables WHERE contents.id = ? AND fingerprint = ?"""


def keep(library: Library, chosen: Table | str) -> Table:
    table = Table.load(chosen) if isinstance(chosen, str) else chosen
    if not (library.folder / database.FILE_NAME).exists():  # opened for reading, and still empty
        return table
    place = _place(library, table.fingerprint)
    place.parent.mkdir(exist_ok=True)
    if isinstance(chosen, str):  # copying its file is quicker than compressing it again
        data = (paths.DATA / f"{chosen}.table" if chosen in SHIPPED else Path(chosen)).read_bytes()
    else:
        data = table.to_bytes()
    if not place.exists() or place.read_bytes() != data:  # attachments may differ under one fingerprint
        paths.write_atomically(place, data)
    library.db.execute(
        "INSERT OR IGNORE INTO tables (fingerprint, table_id, name) VALUES (?, ?, ?)",
        [table.fingerprint, table.id, table.name],
    )
    return table


def load(library: Library, fingerprint: str) -> Table:
    place = _place(library, fingerprint)
    if not place.is_file():
        raise ReadalikeError(f"The library's table {place} is gone. Choose one with 'readalike table use'.")
    return Table.load(place)


def digest_all(library: Library, table: Table, missing: Sequence[int], *, quietly: bool) -> None:
    if quietly:
        _digest_all(library, table, missing, None)
    else:
        with terminal.progress("Summarising", len(missing)) as advance:
            _digest_all(library, table, missing, advance)


def unpack(summary: bytes, keywords: bytes, features: bytes) -> Digest:
    return Digest(summary, struct.unpack(f"<{len(keywords) // 4}I", keywords), features)


def _digest_all(
    library: Library, table: Table, missing: Sequence[int], advance: Callable[[int], None] | None
) -> None:
    for start in range(0, len(missing), _BATCH):
        batch = missing[start : start + _BATCH]
        results = table.digest([contents.load(library.db, content) for content in batch], advance)
        rows = [
            (*_columns(table, result), content, table.fingerprint)
            for content, result in zip(batch, results, strict=True)
        ]
        with library.transaction():
            library.db.executemany(_INSERT, rows)


def _columns(table: Table, result: Digest | Skipped) -> tuple[str | bytes | None, ...]:
    if isinstance(result, Skipped):
        return None, result.reason, None, None, None
    keywords = struct.pack(f"<{len(result.keywords)}I", *result.keywords)
    return table.topics[topic_of(result.summary)], None, result.summary, keywords, result.features


def _place(library: Library, fingerprint: str) -> Path:
    return library.folder / "tables" / f"{fingerprint[:32]}.table"

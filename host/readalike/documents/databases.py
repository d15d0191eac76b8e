"""Zotero's and Calibre's databases. We read a copy, so the program may be open and is never disturbed."""

import shutil
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from readalike.documents.entries import entry
from readalike.documents.model import Found, UnreadableError
from readalike.documents.walk import stamp_of

_ZOTERO_ITEMS = """
    SELECT itemID, key, typeName FROM items
    JOIN itemTypes USING (itemTypeID) JOIN libraries USING (libraryID)
    WHERE libraries.type != 'feed' AND typeName NOT IN ('note', 'annotation')
        AND itemID NOT IN (SELECT itemID FROM deletedItems)
        AND itemID NOT IN (SELECT itemID FROM itemAttachments WHERE parentItemID IS NOT NULL)
    ORDER BY itemID
"""
_ZOTERO_FIELDS = """
    SELECT itemID, fieldName, value FROM itemData
        JOIN fields USING (fieldID) JOIN itemDataValues USING (valueID)
    UNION ALL SELECT itemID, 'authors', group_concat(lastName, ' ') FROM itemCreators
        JOIN creators USING (creatorID) GROUP BY itemID
    UNION ALL SELECT itemID, 'tags', group_concat(name, ', ') FROM itemTags
        JOIN tags USING (tagID) GROUP BY itemID
"""
_ZOTERO_FILES = """
    SELECT coalesce(parentItemID, itemID), key, path FROM itemAttachments JOIN items USING (itemID)
    WHERE path IS NOT NULL AND itemID NOT IN (SELECT itemID FROM deletedItems)
        AND contentType IN ('application/pdf', 'application/epub+zip', 'text/html')
    ORDER BY contentType = 'text/html', itemID
"""
_CALIBRE_FIELDS = """
    SELECT id, 'title', title FROM books UNION ALL SELECT id, 'authors', author_sort FROM books
    UNION ALL SELECT id, 'isbn', isbn FROM books UNION ALL SELECT book, 'abstract', text FROM comments
    UNION ALL SELECT book, type, val FROM identifiers WHERE type IN ('doi', 'isbn', 'url')
    UNION ALL SELECT book, 'link', replace(val, '|', ':') FROM identifiers WHERE type = 'uri'
    UNION ALL SELECT book, 'bookid', val FROM identifiers WHERE type = 'goodreads'
    UNION ALL SELECT book, 'publisher', name FROM books_publishers_link JOIN publishers p ON p.id = publisher
    UNION ALL SELECT book, 'tags', group_concat(name, ', ') FROM books_tags_link JOIN tags t ON t.id = tag
        GROUP BY book
"""
_CALIBRE_FILES = """
    SELECT book, path || '/' || name || '.' || lower(format) FROM data JOIN books ON books.id = book
    WHERE format IN ('EPUB', 'PDF', 'DOCX', 'ODT', 'RTF', 'TXT') ORDER BY format != 'EPUB', format != 'PDF'
"""


def read(path: Path) -> Iterator[Found]:
    with path.open("rb") as stream:
        if stream.read(16) != b"SQLite format 3\0":
            raise UnreadableError("it is not a Zotero or Calibre database.")
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(_copy(path, Path(folder)))) as db:
        try:
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
            if {"items", "itemData"} <= tables:
                yield from _zotero(path, db)
            elif {"books", "comments"} <= tables:
                yield from _calibre(path, db)
            else:
                raise UnreadableError("it is not a Zotero or Calibre database.")
        except sqlite3.DatabaseError as error:
            raise UnreadableError(
                f"the database is damaged or too old ({error}). Export it as BibTeX."
            ) from error


def _copy(path: Path, folder: Path) -> Path:
    """A copy with its journals, from which SQLite recovers the last committed state."""
    for attempt in range(3):
        copy, before = folder / f"{attempt}.db", stamp_of(str(path))
        shutil.copyfile(path, copy)
        for journal in ("-wal", "-journal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path}{journal}", f"{copy}{journal}")
        if stamp_of(str(path)) == before:
            return copy
    raise UnreadableError("it is being written to. Try again when its program has finished syncing.")


def _records(db: sqlite3.Connection, query: str) -> dict[int, dict[str, object]]:
    records: dict[int, dict[str, object]] = defaultdict(dict)
    for item, name, value in db.execute(query):
        records[item][name] = value
    return records


def _zotero(path: Path, db: sqlite3.Connection) -> Iterator[Found]:
    records = _records(db, _ZOTERO_FIELDS)
    files: dict[int, Path] = {}
    for item, key, place in db.execute(_ZOTERO_FILES):
        stored = place.startswith("storage:")
        files.setdefault(item, path.parent / (f"storage/{key}/{place[8:]}" if stored else place))
    for item, key, kind in db.execute(_ZOTERO_ITEMS):
        record = {**records[item], "key": key, "itemtype": kind}
        if kind == "attachment":
            record.pop("url", None)  # where a loose file was downloaded from is no sign of publication
        yield entry(path, record, f"item {key}", files.get(item))


def _calibre(path: Path, db: sqlite3.Connection) -> Iterator[Found]:
    records = _records(db, _CALIBRE_FIELDS)
    files: dict[int, Path] = {}
    for book, place in db.execute(_CALIBRE_FILES):
        files.setdefault(book, path.parent / place)
    for (book,) in db.execute("SELECT id FROM books ORDER BY id"):
        yield entry(path, {**records[book], "key": book}, f"book {book}", files.get(book))

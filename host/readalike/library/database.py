"""The library's file: its schema, its version and its transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from readalike.errors import ReadalikeError

FILE_NAME = "library.sqlite"
VERSION = 1
_APPLICATION_ID = 0x72416C62  # "rAlb"
_WAIT_S = 60  # for another command's transaction, which lasts about a second at most

# Paths are blobs, since a file's name need not be valid Unicode. Ids that leave the library are never reused.
_SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value);
CREATE TABLE tables (id INTEGER PRIMARY KEY, fingerprint TEXT UNIQUE NOT NULL, table_id BLOB, name TEXT);
-- The stamp is NULL until a file has been stored whole.
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path BLOB UNIQUE NOT NULL, stamp TEXT, problems TEXT NOT NULL DEFAULT '',
    missing INTEGER NOT NULL DEFAULT 0);
CREATE TABLE contents (id INTEGER PRIMARY KEY AUTOINCREMENT, hash BLOB UNIQUE NOT NULL, text BLOB NOT NULL);
-- A document shows the best of its copies.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, content INTEGER NOT NULL, title TEXT, source BLOB,
    doi TEXT, link TEXT, published INTEGER);
CREATE TABLE copies (
    id INTEGER PRIMARY KEY, file INTEGER NOT NULL REFERENCES files, entry TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE, content INTEGER NOT NULL,
    title TEXT, title_key TEXT, doi TEXT COLLATE NOCASE, link TEXT, published INTEGER, authors TEXT,
    size INTEGER, UNIQUE (file, entry));
CREATE INDEX copies_of_document ON copies (document);
CREATE INDEX copies_of_content ON copies (content);
CREATE INDEX copies_of_title ON copies (title_key);
CREATE INDEX copies_of_doi ON copies (doi);
CREATE TABLE digests (
    content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
    "table" INTEGER NOT NULL REFERENCES tables,
    topic TEXT, skipped TEXT, summary BLOB, keywords BLOB, features BLOB, UNIQUE (content, "table"));
CREATE TABLE shares (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE, scope TEXT NOT NULL,
    PRIMARY KEY (document, scope)) WITHOUT ROWID
"""


def connect(path: Path, *, create: bool) -> sqlite3.Connection:
    """Without `create`, a missing library is an empty one in memory."""
    if create:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
    db = sqlite3.connect(path if path.exists() else ":memory:", timeout=_WAIT_S, isolation_level=None)
    try:
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")  # what is removed must not linger in the file
        if _is_blank(db):
            _create(db)
        if _pragma(db, "application_id") != _APPLICATION_ID:
            raise sqlite3.DatabaseError("it belongs to another program")
        if (version := _pragma(db, "user_version")) != VERSION:
            raise ReadalikeError(
                f"{path} is in library format {version}, and this readalike reads format {VERSION}. "
                "Upgrade readalike."
            )
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing, and one writer at a time. An inner transaction is part of the outer."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def is_failure(error: BaseException | None) -> bool:
    """Whether an error comes from the file or the disk, rather than from a mistake in a query."""
    return type(error) in (sqlite3.DatabaseError, sqlite3.OperationalError)


def explained(error: BaseException, path: Path) -> ReadalikeError:
    if "locked" in str(error):
        return ReadalikeError("Another command is keeping the library busy. Try again when it has finished.")
    if isinstance(error, sqlite3.OperationalError):
        return ReadalikeError(f"{path}: {error}. Check its permissions and the free space.")
    return ReadalikeError(f"{path} cannot be read ({error}). Restore it, or move it away and add again.")


def below(folder: str) -> tuple[bytes, bytes]:
    """The range of stored paths that lie inside a folder."""
    prefix = os.fsencode(folder.rstrip(os.sep) + os.sep)
    return prefix, prefix[:-1] + bytes([prefix[-1] + 1])


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


def _is_blank(db: sqlite3.Connection) -> bool:
    return not _pragma(db, "schema_version")


def _create(db: sqlite3.Connection) -> None:
    with transaction(db):
        if _is_blank(db):  # still, now that no other command can be creating it
            for statement in _SCHEMA.split(";"):
                db.execute(statement)
            db.execute("INSERT INTO settings VALUES ('id', ?), ('scope', '')", [os.urandom(16)])
            db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {VERSION}")

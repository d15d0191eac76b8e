"""Stored texts. Each is kept once, however many files hold it, and digests belong to it."""

import hashlib
import sqlite3
import zlib

from readalike.words import words


def save(db: sqlite3.Connection, text: str) -> int:
    """The text's number. Texts with the same words are one, whatever their layout."""
    key = hashlib.sha256(" ".join(words(text)).encode()).digest()[:16]
    if row := db.execute("SELECT id FROM contents WHERE hash = ?", [key]).fetchone():
        return int(row[0])
    packed = zlib.compress(text.encode(), 1)
    return db.execute("INSERT INTO contents (hash, text) VALUES (?, ?)", [key, packed]).lastrowid or 0


def load(db: sqlite3.Connection, content: int) -> str:
    """Empty if another command has removed it."""
    row = db.execute("SELECT text FROM contents WHERE id = ?", [content]).fetchone()
    try:
        return zlib.decompress(row[0]).decode() if row else ""
    except zlib.error as error:
        raise sqlite3.DatabaseError("a stored text is damaged") from error


def release(db: sqlite3.Connection, content: int) -> None:
    """Delete a text and its digests if no copy holds it any more."""
    query = "DELETE FROM contents WHERE id = :id AND NOT EXISTS (SELECT 1 FROM copies WHERE content = :id)"
    db.execute(query, {"id": content})

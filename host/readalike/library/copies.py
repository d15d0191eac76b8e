"""Keeping documents in step with their copies. A share is consent to one text, and ends if that changes."""

import os
import sqlite3
from dataclasses import dataclass, field
from pathlib import Path

from readalike.documents.body import one_line
from readalike.documents.model import Document
from readalike.library import contents, identity
from readalike.library.identity import COLUMNS, Copy


@dataclass
class Changes:
    """What happened to documents, by number."""

    added: set[int] = field(default_factory=set)
    updated: set[int] = field(default_factory=set)
    duplicates: int = 0  # new copies of documents that were there already
    dropped: int = 0  # their entries have left the list or collection
    withdrawn: list[str] = field(default_factory=list)  # titles that were shared until they changed or left


def store(db: sqlite3.Connection, file: int, document: Document, changes: Changes) -> None:
    copy = Copy(
        document.entry,
        contents.save(db, document.full_text),
        document.title,
        identity.title_key(document.title),
        document.doi,
        document.link,
        document.published,
        document.authors,
        len(document.text),
    )
    query = f"SELECT id, document, {COLUMNS} FROM copies WHERE file = ? AND entry = ?"
    earlier = db.execute(query, [file, document.entry]).fetchone()
    if earlier:
        if Copy(*earlier[2:]) == copy:
            return
        db.execute("DELETE FROM copies WHERE id = ?", earlier[:1])
    number = identity.find(db, copy)
    if number is not None:
        changes.duplicates += not earlier
    elif earlier and not db.execute("SELECT 1 FROM copies WHERE document = ?", earlier[1:2]).fetchone():
        number = earlier[1]
    else:
        number = db.execute("INSERT INTO documents (content) VALUES (?)", [copy.content]).lastrowid or 0
        changes.added.add(number)
    marks = ", ".join("?" * len(copy))
    db.execute(
        f"INSERT INTO copies (file, document, {COLUMNS}) VALUES (?, ?, {marks})", [file, number, *copy]
    )
    settle(db, number, changes)
    if earlier:
        settle(db, earlier[1], changes)
        contents.release(db, Copy(*earlier[2:]).content)


def drop_others(db: sqlite3.Connection, file: int, entries: set[str], changes: Changes) -> None:
    """Forget the entries that a list no longer has, such as those moved to Zotero's trash."""
    query = "SELECT id, entry, document, content FROM copies WHERE file = ?"
    for copy, entry, document, content in db.execute(query, [file]).fetchall():
        if entry not in entries:
            db.execute("DELETE FROM copies WHERE id = ?", [copy])
            settle(db, document, changes)
            contents.release(db, content)


def mark_missing(db: sqlite3.Connection, file: int, missing: bool) -> None:
    """A document outlives its file, but shows a file that still exists if it has one."""
    db.execute("UPDATE files SET missing = ? WHERE id = ?", [missing, file])
    for (document,) in db.execute("SELECT DISTINCT document FROM copies WHERE file = ?", [file]).fetchall():
        settle(db, document, Changes())


def remove_document(db: sqlite3.Connection, number: int) -> None:
    held = db.execute("SELECT file, content FROM copies WHERE document = ?", [number]).fetchall()
    db.execute("DELETE FROM documents WHERE id = ?", [number])
    for file, content in held:
        contents.release(db, content)
        db.execute("UPDATE files SET stamp = NULL WHERE id = ?", [file])
        forget_if_unused(db, file)


def forget_if_unused(db: sqlite3.Connection, file: int) -> None:
    query = "DELETE FROM files WHERE id = :id AND NOT EXISTS (SELECT 1 FROM copies WHERE file = :id)"
    db.execute(query, {"id": file})


def settle(db: sqlite3.Connection, number: int, changes: Changes) -> None:
    """Show the document's best copy: the text that was shared, else the fullest that was published."""
    query = "SELECT content, title, EXISTS (SELECT 1 FROM shares WHERE document = d.id) FROM documents d"
    content, title, shared = db.execute(f"{query} WHERE id = ?", [number]).fetchone()
    rows = db.execute(
        f"""SELECT path, {COLUMNS} FROM copies JOIN files ON files.id = file WHERE document = ?
        ORDER BY content IS ? DESC, size >= ? DESC, published DESC, missing, size DESC, copies.id
        LIMIT 20""",
        [number, content if shared else None, identity.THIN_CHARACTERS],
    ).fetchall()
    copies = [Copy(*row[1:]) for row in rows]
    if shared and (not copies or copies[0].content != content):
        db.execute("DELETE FROM shares WHERE document = ?", [number])
        changes.withdrawn.append(title)
    if not copies:
        db.execute("DELETE FROM documents WHERE id = ?", [number])
        changes.dropped += 1
        return
    best, source = copies[0], rows[0][0]
    if best.content != content and number not in changes.added:
        changes.updated.add(number)
    db.execute(
        "UPDATE documents SET (content, title, source, doi, link, published) = (?,?,?,?,?,?) WHERE id = ?",
        [
            best.content,
            next((copy.title for copy in copies if copy.title), one_line(Path(os.fsdecode(source)).name)),
            source,
            next((copy.doi for copy in copies if copy.doi), ""),
            next((copy.link for copy in copies if copy.link), ""),
            best.published,
            number,
        ],
    )

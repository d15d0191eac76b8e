"""Adding files to the library: only those that changed, in small transactions."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from readalike import terminal
from readalike.documents.model import Document, Found, Unread
from readalike.documents.reader import read_files
from readalike.documents.walk import Walk, absolute, walk
from readalike.library import copies, database
from readalike.library.store import Library, Record

_BATCH_FILES = 128
_BATCH_SECONDS = 1.0
_BATCH_ENTRIES = 2000  # keeps a long list from locking out other commands

_Read = tuple[str, list[Found]]


@dataclass
class AddReport:
    changes: copies.Changes = field(default_factory=copies.Changes)
    files_read: int = 0  # that gave at least one document
    unchanged_files: int = 0
    ignored_files: int = 0  # of other kinds
    missing_files: int = 0  # that have gone from a folder since it was added; their documents are kept
    unread: list[Unread] = field(default_factory=list)
    skipped: list[Record] = field(default_factory=list)  # added, but with no summary


class _Known(NamedTuple):
    id: int
    stamp: str | None
    problems: str
    missing: bool
    has_copies: bool


def add_paths(library: Library, paths: Iterable[str | os.PathLike[str]]) -> AddReport:
    named = dict.fromkeys(map(absolute, paths))
    tree = walk(named)
    report = AddReport(ignored_files=tree.ignored, unread=tree.unread)
    known = _known_files(library, tree, named)
    changed = []
    for path, stamp in tree.files.items():
        file = known.get(path)
        # A file that failed is tried again when it changes, or when it is named by itself.
        if file is None or file.stamp != stamp or (file.problems and path in named):
            changed.append(path)
        else:
            report.unchanged_files += file.has_copies
            report.unread += [Unread(Path(path), reason) for reason in file.problems.splitlines()]
    _note_missing(library, tree, known, report)
    if changed:
        _read(library, changed, tree, report)
    library.summarise()
    if touched := report.changes.added | report.changes.updated:
        report.skipped = [record for record in library.skipped() if record.id in touched]
    return report


def _known_files(library: Library, tree: Walk, named: Iterable[str]) -> dict[str, _Known]:
    query = """SELECT path, id, stamp, problems, missing, EXISTS (SELECT 1 FROM copies WHERE file = files.id)
        FROM files WHERE path BETWEEN ? AND ?"""
    ranges = [database.below(path) if path in tree.folders else (os.fsencode(path),) * 2 for path in named]
    rows = (row for bounds in ranges for row in library.db.execute(query, bounds))
    return {os.fsdecode(row[0]): _Known(*row[1:]) for row in rows}


def _note_missing(library: Library, tree: Walk, known: dict[str, _Known], report: AddReport) -> None:
    moved = {path: file for path, file in known.items() if file.missing == (path in tree.files)}
    if not moved:
        return
    with library.transaction():
        for path, file in moved.items():
            missing = not os.path.lexists(path)
            copies.mark_missing(library.db, file.id, missing)
            if missing:
                copies.forget_if_unused(library.db, file.id)
                report.missing_files += file.has_copies


def _read(library: Library, files: list[str], tree: Walk, report: AddReport) -> None:
    with closing(read_files(files)) as results, terminal.progress("Reading", len(files)) as advance:
        for batch in _batches(results):
            (last,) = library.db.execute("SELECT coalesce(max(id), 0) FROM documents").fetchone()
            _store(library, batch, tree, report)
            # Summarised while the workers read on. A long list is left to the end, for a bar of its own.
            if sum(len(contents) for _, contents in batch) <= 2 * _BATCH_FILES:
                library.summarise(since=last + 1)
            advance(len(batch))


def _batches(results: Iterator[_Read]) -> Iterator[list[_Read]]:
    batch: list[_Read] = []
    due = time.monotonic() + _BATCH_SECONDS
    for result in results:
        batch.append(result)
        if len(batch) == _BATCH_FILES or time.monotonic() > due:
            yield batch
            batch, due = [], time.monotonic() + _BATCH_SECONDS
    yield batch


def _store(library: Library, batch: list[_Read], tree: Walk, report: AddReport) -> None:
    db = library.db
    with library.transaction():
        for path, contents in batch:
            documents = [found for found in contents if isinstance(found, Document)]
            unread = [found for found in contents if isinstance(found, Unread)]
            file = _open_file(library, path)
            for count, document in enumerate(documents, 1):
                copies.store(db, file, document, report.changes)
                if count % _BATCH_ENTRIES == 0:
                    db.execute("COMMIT")
                    db.execute("BEGIN IMMEDIATE")
                    file = _open_file(library, path)
            if not unread:  # an entry that is merely damaged has not left its list
                copies.drop_others(db, file, {document.entry for document in documents}, report.changes)
            problems = "\n".join(terminal.inert(problem.reason) for problem in unread)
            db.execute(
                "UPDATE files SET stamp = ?, problems = ? WHERE id = ?", [tree.files[path], problems, file]
            )
            report.unread += unread
            report.files_read += bool(documents)


def _open_file(library: Library, path: str) -> int:
    """The file's number. It has no stamp, and so will be read again, until all of it is stored."""
    name = [os.fsencode(path)]
    library.db.execute(
        "INSERT INTO files (path) VALUES (?) ON CONFLICT (path) DO UPDATE SET stamp = NULL", name
    )
    return int(library.db.execute("SELECT id FROM files WHERE path = ?", name).fetchone()[0])

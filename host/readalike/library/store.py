"""The library as the rest of readalike sees it. Listing it loads no table and no heavy module."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from readalike import paths
from readalike.errors import ReadalikeError
from readalike.library import database

if TYPE_CHECKING:
    from readalike.table import Digest, Table

_IS_SHARED = (
    "EXISTS (SELECT 1 FROM shares WHERE document = d.id"
    " AND scope = (SELECT value FROM settings WHERE name = 'scope'))"
)
_RECORD = f"d.id, title, source, doi, link, published, {_IS_SHARED}, topic, skipped, d.content"
_DIGESTED = """documents d LEFT JOIN digests g ON g.content = d.content
    AND g."table" = (SELECT id FROM tables WHERE fingerprint = ?)"""


class Record(NamedTuple):
    id: int
    title: str  # else its file's name
    source: str
    doi: str
    link: str
    published: bool
    shared: bool
    topic: str | None
    skipped: str | None  # why it has no summary
    content: int  # changes whenever the text does

    @property
    def address(self) -> str:
        """Where a stranger can get the document, if that is known."""
        return self.link or (f"https://doi.org/{self.doi}" if self.doi else "")


class KeptTable(NamedTuple):
    fingerprint: str
    id: bytes
    name: str


class Library:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self.db = db
        self.folder = folder
        self._tables: dict[str, Table] = {}

    @classmethod
    def open(cls, folder: Path | None = None, *, create: bool = True) -> Self:
        folder = folder or paths.home()
        try:
            return cls(database.connect(folder / database.FILE_NAME, create=create), folder)
        except sqlite3.DatabaseError as error:
            raise database.explained(error, folder / database.FILE_NAME) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self.db.close()
        if error and database.is_failure(error):
            raise database.explained(error, self.folder / database.FILE_NAME) from error

    def transaction(self) -> AbstractContextManager[None]:
        return database.transaction(self.db)

    @property
    def id(self) -> bytes:
        return bytes(self._get("id"))

    def counts(self) -> tuple[int, int]:
        """How many documents there are, and how many of them are shared."""
        total, shared = self.db.execute(f"SELECT count(*), total({_IS_SHARED}) FROM documents d").fetchone()
        return total, int(shared)

    def records(self, shared: bool | None = None, table: Table | None = None) -> Iterator[Record]:
        """All documents in the order of their numbers, or only the shared or only the private ones."""
        condition = {None: "1", True: _IS_SHARED, False: f"NOT {_IS_SHARED}"}[shared]
        return map(_record, self._select(_RECORD, condition, table))

    def record(self, number: int, table: Table | None = None) -> Record:
        for row in self._select(_RECORD, "d.id = ?", table, number):
            return _record(row)
        raise ReadalikeError(f"There is no document {number}. 'readalike list' shows the numbers.")

    def skipped(self) -> list[Record]:
        """The documents that the table could not judge."""
        return list(map(_record, self._select(_RECORD, "skipped IS NOT NULL", None)))

    def topics(self, table: Table | None = None) -> list[str]:
        query = f"SELECT DISTINCT topic FROM {_DIGESTED} WHERE topic IS NOT NULL"
        return [topic for (topic,) in self.db.execute(query, [self._fingerprint(table)])]

    def sources(self, number: int) -> list[str]:
        """Every file in which a document was found."""
        query = "SELECT DISTINCT path FROM copies JOIN files ON files.id = file WHERE document = ? ORDER BY 1"
        return [os.fsdecode(path) for (path,) in self.db.execute(query, [number])]

    def text(self, number: int) -> str:
        from readalike.library import contents

        return contents.load(self.db, self.record(number).content)

    def remove(self, numbers: Iterable[int]) -> None:
        """Forget documents, with their text. Their files are untouched, and can be added again."""
        from readalike.library import copies

        with self.transaction():
            for number in numbers:
                copies.remove_document(self.db, number)

    def share(self, numbers: Iterable[int]) -> None:
        with self.transaction():
            query = "INSERT OR IGNORE INTO shares SELECT id, ? FROM documents WHERE id = ?"
            self.db.executemany(query, [(self.scope, number) for number in numbers])

    def unshare(self, numbers: Iterable[int]) -> None:
        """In every scope, so that the end of an event cannot bring a document back on the air."""
        with self.transaction():
            self.db.executemany("DELETE FROM shares WHERE document = ?", [(number,) for number in numbers])

    def ever_shared(self) -> set[int]:
        """The documents that are shared now, or will be again when the scope ends."""
        return {number for (number,) in self.db.execute("SELECT document FROM shares")}

    @property
    def scope(self) -> str:
        """The name under which shares are made now, such as an event's. Usually empty."""
        return str(self._get("scope"))

    @property
    def scope_settings(self) -> dict[str, Any]:
        """The badge settings that replace the owner's until the scope ends."""
        import json

        return dict(json.loads(self._get("scope settings") or "{}"))

    def set_scope_settings(self, settings: Mapping[str, Any]) -> None:
        import json

        self._set("scope settings", json.dumps(settings))

    def begin_scope(self, name: str, table: Table | str | None = None) -> None:
        """Share under `name` from now on. Earlier shares rest until it ends."""
        if not name:
            raise ValueError("a scope needs a name")
        kept = self.keep_table(table) if table else None
        if kept:
            self.summarise(kept)
        with self.transaction():
            if name != self.scope:
                self.end_scope()
                self._set("table before scope", self._get("table"))
                self._set("scope", name)
            if kept:
                self._set("table", kept.fingerprint)

    def end_scope(self) -> None:
        """Go back to the earlier table, and to the earlier shares that were not unshared meanwhile."""
        with self.transaction():
            if not self.scope:
                return
            self.db.execute("DELETE FROM shares WHERE scope != ''")
            self._set("scope", "")
            self.set_scope_settings({})
            self._set("table", self._get("table before scope"))
        if not self.db.in_transaction:
            self.summarise()

    @property
    def table_name(self) -> str:
        names = {kept.fingerprint: kept.name for kept in self.kept_tables()}
        return names.get(self._get("table"), "default")

    def table(self) -> Table:
        """The table in use. A library takes the default one when it first has something to summarise."""
        from readalike.table import Table

        if not self._get("table"):
            if not self.counts()[0]:
                return Table.default()
            fingerprint = self.keep_table("default").fingerprint
            with self.transaction():
                self._set("table", self._get("table") or fingerprint)
        return self.load_table(self._get("table"))

    def use_table(self, table: Table | str) -> bool:
        """Summarise the stored texts under a table, and only then switch. Says whether it is another."""
        before, kept = self._get("table"), self.keep_table(table)
        if self.scope and kept.id != self.table().id:
            raise ReadalikeError(
                "You have joined an event, and its badges match only under its table. "
                "Run 'readalike event leave' first."
            )
        self.summarise(kept)
        self._set("table", kept.fingerprint)
        return kept.fingerprint != before

    def keep_table(self, table: Table | str) -> Table:
        """Take a copy, so that the library outlives the table's file and upgrades of readalike."""
        from readalike.library import tables

        kept = tables.keep(self, table)
        self._tables[kept.fingerprint] = kept
        return kept

    def kept_tables(self) -> list[KeptTable]:
        return [KeptTable(*row) for row in self.db.execute("SELECT fingerprint, table_id, name FROM tables")]

    def load_table(self, fingerprint: str) -> Table:
        from readalike.library import tables

        if fingerprint not in self._tables:
            self._tables[fingerprint] = tables.load(self, fingerprint)
        return self._tables[fingerprint]

    def summarise(self, table: Table | None = None, *, since: int | None = None) -> None:
        """Digest what has no digest under a table yet; with `since`, quietly and from that document on."""
        query = f"SELECT DISTINCT d.content FROM {_DIGESTED} WHERE g.content IS NULL AND d.id >= ?"
        if missing := [row[0] for row in self.db.execute(query, [self._fingerprint(table), since or 0])]:
            from readalike.library import tables

            table = table or self.table()
            if all(kept.fingerprint != table.fingerprint for kept in self.kept_tables()):
                self.keep_table(table)
            tables.digest_all(self, table, missing, quietly=since is not None)

    def digests(self, table: Table | None = None) -> list[tuple[Record, Digest]]:
        """Every document that has a summary, the private ones too."""
        self.summarise(table)
        return self._digests("1", table)

    def shared(self, table: Table | None = None) -> list[tuple[Record, Digest]]:
        """The only documents whose title, link or summary may enter a pack."""
        self.summarise(table)
        return self._digests(_IS_SHARED, table)

    def digest(self, number: int, table: Table | None = None) -> Digest | None:
        return next((digest for _, digest in self._digests("d.id = ?", table, number)), None)

    def nearest(self, summaries: Iterable[bytes], table: Table | None = None) -> list[Record | None]:
        """For each summary, the own document most like it, private or not."""
        from readalike.library.likeness import Likeness

        own = self.digests(table)
        if not own:
            return [None for _ in summaries]
        likeness = Likeness(table or self.table(), [digest.summary for _, digest in own])
        return [None if (at := likeness.nearest(summary)) is None else own[at][0] for summary in summaries]

    def _digests(self, condition: str, table: Table | None, *values: object) -> list[tuple[Record, Digest]]:
        from readalike.library.tables import unpack

        columns = f"{_RECORD}, summary, keywords, features"
        rows = self._select(columns, f"summary IS NOT NULL AND {condition}", table, *values)
        return [(_record(row[:-3]), unpack(*row[-3:])) for row in rows]

    def _select(self, columns: str, condition: str, table: Table | None, *values: object) -> list[Any]:
        # Fetched at once: a cursor left open behind a pager would keep other commands from writing.
        query = f"SELECT {columns} FROM {_DIGESTED} WHERE {condition} ORDER BY d.id"
        return self.db.execute(query, [self._fingerprint(table), *values]).fetchall()

    def _fingerprint(self, table: Table | None) -> str | None:
        return table.fingerprint if table else self._get("table")

    def _get(self, name: str) -> Any:
        row = self.db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return row[0] if row else None

    def _set(self, name: str, value: object) -> None:
        self.db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, value])


def _record(row: tuple[Any, ...]) -> Record:
    number, title, source, doi, link, published, shared, *rest = row
    return Record(number, title, os.fsdecode(source), doi, link, bool(published), bool(shared), *rest)

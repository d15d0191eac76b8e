"""The owner's side of a sync: library, settings, focus and crowd become a pack, and finds come home."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from readalike import tableserver
from readalike.device.dialogue import Dialogue
from readalike.device.sources import PackSource, Received
from readalike.device.survey import Harvest
from readalike.errors import ReadalikeError
from readalike.finds import Find, FindStore
from readalike.finds.heard import Heard
from readalike.hierarchy.focus import emphasis
from readalike.library import Library
from readalike.pack import PackFiles, SharedDocument, TablePart, build_pack
from readalike.settings import Settings
from readalike.table import Table
from readalike.table.base import SHIPPED

_MAX_FETCHES = 3  # in one sync: each can wait ten seconds for a server that is down


def library_pack(library: Library, tables: Sequence[Table], settings: Settings, heard: Heard) -> PackFiles:
    """The pack of a library under one or two tables. Only the first one's summaries go on the air."""
    digests = [{record.id: digest for record, digest in library.digests(table)} for table in tables]
    parts = [
        TablePart(
            table.for_badge(),
            table.compile(list(own.values()), settings.strictness, heard.crowd(table.id), emphasis(table)),
        )
        for table, own in zip(tables, digests, strict=True)
    ]
    shared = [
        SharedDocument(record.title, record.address, [own.get(record.id) for own in digests])
        for record, _ in library.shared(tables[0])
    ]
    has_private = len(shared) < len(digests[0])
    return build_pack(parts, shared, settings.for_badge(), has_private=has_private, owner=library.id.hex())


def empty_pack(table: Table, settings: Settings) -> PackFiles:
    """A pack for nobody's badge: a table and the radio's settings, and nothing about any person."""
    radio = Settings(channel=settings.channel, group_key=settings.group_key)
    return build_pack([TablePart(table.for_badge(), table.compile([]))], (), radio.for_badge())


class OwnLibrary(PackSource):
    def __init__(self, library: Library, dialogue: Dialogue, table: Table | None = None) -> None:
        self.owner = library.id.hex()
        self.library = library
        self._dialogue = dialogue
        self._settings = Settings.load()
        self._chosen_table = table
        self._fetches = 0
        self._just_heard: set[str] = set()
        self._tables: dict[str, Table | None] = {}

    @cached_property
    def _table(self) -> Table:
        return self._chosen_table or self.library.table()

    def known_crowds(self) -> Sequence[str]:
        return Heard.load().crowd_digests

    def receive(self, harvest: Harvest) -> Received:
        new = FindStore().add(self._named(harvest.finds))
        self._just_heard.update(harvest.unknown_tables)
        with Heard.changing() as heard:
            heard.note_tables(harvest.unknown_tables)
            for table, summaries in harvest.crowds.items():
                heard.note_crowd(table, summaries)
            heard.crowd_digests = harvest.crowd_digests
        return Received(len(new))

    def pack(self) -> PackFiles:
        heard = Heard.load()
        for table_id in heard.tables:
            if (second := self._obtain(table_id)) and second is not self._table:
                try:
                    return library_pack(self.library, [self._table, second], self._settings, heard)
                except ReadalikeError as error:  # a stranger's table must not keep the badge from its own
                    self._dialogue.tell(f"The table '{second.name}' was left out. {error}")
        return library_pack(self.library, [self._table], self._settings, heard)

    def _named(self, finds: Sequence[Find]) -> list[Find]:
        """A badge holds no title of a private document, so the library says which one an alert rests on."""
        named = list(finds)
        nameless = [at for at, find in enumerate(finds) if find.summary and not find.own_document]
        for table_id in {finds[at].table for at in nameless}:
            if table := self._tables.get(table_id) or self._at_hand(table_id):
                places = [at for at in nameless if finds[at].table == table_id]
                nearest = self.library.nearest([bytes.fromhex(finds[at].summary) for at in places], table)
                for at, record in zip(places, nearest, strict=True):
                    if record:
                        named[at] = replace(finds[at], own_document=record.title, private=not record.shared)
        return named

    def _obtain(self, table_id: str) -> Table | None:
        if table_id not in self._tables:
            self._tables[table_id] = self._at_hand(table_id) or self._fetch(table_id)
        return self._tables[table_id]

    def _at_hand(self, table_id: str) -> Table | None:
        if table_id == self._table.id.hex():
            return self._table
        for kept in self.library.kept_tables():
            if kept.id.hex() == table_id:
                return self.library.load_table(kept.fingerprint)
        return next((table for table in map(Table.load, SHIPPED) if table.id.hex() == table_id), None)

    def _fetch(self, table_id: str) -> Table | None:
        try:
            if not self._settings.table_server:
                raise ReadalikeError(
                    "To fetch it, run 'readalike settings --table-server URL' and sync again."
                )
            self._fetches += 1
            if self._fetches > _MAX_FETCHES:
                return None
            table = tableserver.fetch(self._settings.table_server, bytes.fromhex(table_id))
        except ReadalikeError as error:
            if table_id in self._just_heard or self._settings.table_server:
                self._dialogue.tell(f"The badge heard the unknown table {table_id}. {error}")
            return None
        self._dialogue.tell(f"Fetched the table '{table.name}', which the badge heard nearby.")
        return self.library.keep_table(table)

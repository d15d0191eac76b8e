import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from documents import makers
from documents.makers import PROSE
from readalike.documents import read_paths
from readalike.documents.places import find_collections

ZOTERO = """
CREATE TABLE libraries (libraryID, type); INSERT INTO libraries VALUES (1, 'user'), (2, 'feed');
CREATE TABLE itemTypes (itemTypeID, typeName);
INSERT INTO itemTypes VALUES (1, 'book'), (2, 'attachment'), (3, 'note');
CREATE TABLE items (itemID, itemTypeID, libraryID, key);
INSERT INTO items VALUES (1,1,1,'A'), (2,1,1,'B'), (3,1,1,'C'), (4,1,2,'D'), (5,2,1,'E'), (6,3,1,'F');
CREATE TABLE fields (fieldID, fieldName); INSERT INTO fields VALUES (1, 'title'), (2, 'abstractNote');
CREATE TABLE itemDataValues (valueID, value);
INSERT INTO itemDataValues VALUES (1,'Dunes'), (2,'Pools'), (3,'Trashed'), (4,'Feed'), (5,'Sand moves.');
CREATE TABLE itemData (itemID, fieldID, valueID);
INSERT INTO itemData VALUES (1,1,1), (1,2,5), (2,1,2), (3,1,3), (4,1,4);
CREATE TABLE deletedItems (itemID); INSERT INTO deletedItems VALUES (3);
CREATE TABLE itemAttachments (itemID, parentItemID, contentType, path);
INSERT INTO itemAttachments VALUES (5, 2, 'application/pdf', 'storage:pools.pdf');
CREATE TABLE creators (creatorID, lastName); CREATE TABLE itemCreators (itemID, creatorID);
CREATE TABLE tags (tagID, name); CREATE TABLE itemTags (itemID, tagID);
"""


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_zotero_is_read_while_locked_without_trash_or_feeds(tmp_path, journal):
    for key, name in (("E", "pools"), ("X", "trashed")):
        (tmp_path / "storage" / key).mkdir(parents=True)
        makers.pdf(tmp_path / "storage" / key / f"{name}.pdf", [[PROSE]])
    with closing(sqlite3.connect(tmp_path / "zotero.sqlite")) as zotero:
        zotero.executescript(f"PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = {journal}; {ZOTERO}")
        zotero.execute("UPDATE itemDataValues SET value = 'Not committed'")
        before = {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()}
        reading = read_paths([tmp_path])
        assert {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()} == before
    assert [(d.title, d.text) for d in reading.documents] == [("Dunes", "Sand moves."), ("Pools", PROSE)]
    assert not reading.unread


def test_a_calibre_folder_is_read_through_its_database_alone(tmp_path, shared):
    shutil.copy(shared / "files/calibre-metadata.db", tmp_path / "metadata.db")
    book = tmp_path / "Lewis Carroll" / "Alice (17)"
    book.mkdir(parents=True)
    shutil.copy(shared / "files/calibre-metadata.opf", book / "metadata.opf")
    assert {document.source.name for document in read_paths([tmp_path]).documents} == {"metadata.db"}


def test_collections_are_found_where_settings_point_and_in_default_folders(tmp_path):
    files = {
        ".zotero/zotero/x.default/prefs.js": (
            f'user_pref("extensions.zotero.dataDir", {json.dumps(str(tmp_path / "papers"))});'
        ),
        ".config/calibre/global.py.json": "damaged",
        "papers/zotero.sqlite": "",
        "Calibre Library/metadata.db": "",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(content)
    found = [(program, path.parent.name) for program, path in find_collections(tmp_path)]
    assert found == [("Zotero", "papers"), ("Calibre", "Calibre Library")]

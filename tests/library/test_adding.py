import json
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from readalike.errors import ReadalikeError
from readalike.library import Library, adding, database
from readalike.library.adding import add_paths

FIXTURE = Path(__file__).parents[1] / "fixtures" / "library-1.sqlite"


def entries(path, *items):
    path.write_text(json.dumps(items))
    return path


def test_adding_again_reads_only_what_changed(library, write):
    folder = write("a").parent
    write("b")
    (folder / "bad.pdf").write_text("no PDF")
    assert add_paths(library, [folder]).files_read == 2
    write("b", "home/baking")
    report = add_paths(library, [folder])
    assert (report.files_read, report.unchanged_files, report.changes.updated) == (1, 1, {2})
    assert [unread.source.name for unread in report.unread] == ["bad.pdf"]
    assert [record.topic for record in library.records()] == ["science/space", "home/baking"]


def test_the_same_document_from_several_places_is_one(library, write, tmp_path, text):
    path = write("a")
    (tmp_path / "copy.md").write_bytes(path.read_text().encode("utf-16"))
    listed = {"title": "Comets", "DOI": "10.1234/A", "abstract": text("science/space", "a")}
    add_paths(library, [path, tmp_path / "copy.md", entries(tmp_path / "list.json", listed)])
    (record,) = library.records()
    assert (record.title, record.doi.lower(), len(library.sources(record.id))) == ("Comets", "10.1234/a", 3)


def test_works_that_share_only_a_title_or_a_doi_stay_apart(library, tmp_path, text):
    poems = [{"title": "Collected poems", "author": name} for name in ("Walrus", "Carpenter")]
    topics = ("science/space", "science/sea")
    chapters = [{"title": topic, "DOI": "10.1234/book", "abstract": text(topic, 1)} for topic in topics]
    add_paths(library, [entries(tmp_path / "list.json", *poems, *chapters)])
    assert library.counts() == (4, 0)


def test_a_moved_file_keeps_its_document_and_its_share(library, write):
    path = write("a")
    add_paths(library, [path.parent])
    library.share([1])
    moved = path.rename(path.with_name("moved.txt"))
    add_paths(library, [path.parent])
    assert [(record.source, record.shared) for record in library.records()] == [(str(moved), True)]


def test_an_entry_that_leaves_its_list_leaves_the_library(library, tmp_path):
    path = entries(tmp_path / "list.json", {"title": "Stays"}, {"title": "Goes"})
    add_paths(library, [path])
    path.write_text("[{")
    assert add_paths(library, [path]).unread and library.counts()[0] == 2
    add_paths(library, [entries(path, {"title": "Stays"})])
    assert [record.title for record in library.records()] == ["Stays"]


def test_an_interrupted_add_keeps_what_it_finished(library, write, monkeypatch):
    folder = [write(name) for name in "abcde"].pop().parent
    store = adding.copies.store

    def interrupted(db, file, document, changes):
        store(db, file, document, changes)
        if document.source.name == "d.txt":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(adding, "_BATCH_FILES", 1)
        patch.setattr(adding.copies, "store", interrupted)
        add_paths(library, [folder])
    assert [record.title for record in library.records() if record.topic] == ["a.txt", "b.txt", "c.txt"]
    assert add_paths(library, [folder]).files_read == 2


def test_two_commands_at_once_do_no_harm(write, tables, tmp_path):
    folder = [write(f"d{number}") for number in range(150)].pop().parent
    tables[0].save(tmp_path / "t.table")
    command = [sys.executable, "-m", "readalike", "add", folder, "--table", tmp_path / "t.table"]
    processes = [subprocess.Popen(command) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    with Library.open() as library:
        assert len(library.digests()) == library.counts()[0] == 150


def test_changing_table_needs_no_original_file(library, write, tables, tmp_path):
    add_paths(library, [write("a", "science/sea")])
    expected = tables[1].digest([library.text(1)])
    shutil.rmtree(tmp_path / "papers")
    tables[1].save(tmp_path / "t.table")
    library.use_table(str(tmp_path / "t.table"))
    (tmp_path / "t.table").unlink()
    with Library.open() as reopened:
        assert reopened.table().name == "second"
        assert [digest for _, digest in reopened.digests()] == expected
        assert len(reopened.digests(tables[0])) == 1


def test_removing_leaves_no_trace_and_the_file_can_be_added_again(library, write, home):
    path = write("unmentionable")
    add_paths(library, [path])
    library.remove([1])
    assert b"unmentionable" not in (home / database.FILE_NAME).read_bytes()
    assert library.db.execute("SELECT count(*) FROM contents").fetchone() == (0,)
    assert add_paths(library, [path]).changes.added == {2}


def test_the_nearest_document_may_be_a_private_one(library, write, text):
    add_paths(library, [write("a"), write("b", "science/sea")])
    (heard,) = library.table().summarize([text("science/sea", "other")])
    nearest, malformed = library.nearest([heard, b"\xff\xff"])
    assert (nearest.title, nearest.shared, malformed) == ("b.txt", False, None)


def test_format_1_opens_and_a_newer_or_damaged_one_is_refused(home, tables):
    path = Path(shutil.copyfile(FIXTURE, home / database.FILE_NAME))
    with Library.open() as library:
        library.use_table(tables[0])
        assert [(record.title, record.topic) for record, _ in library.shared()] == [
            ("Comets", "science/space")
        ]
        library.db.execute("PRAGMA user_version = 2")
    with pytest.raises(ReadalikeError, match="Upgrade"):
        Library.open()
    path.write_bytes(b"damaged" * 100)
    with pytest.raises(ReadalikeError, match="cannot be read") as caught:
        Library.open()
    assert isinstance(caught.value.__cause__, sqlite3.DatabaseError)

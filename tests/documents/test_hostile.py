import gzip
import os
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents import makers
from documents.makers import PROSE
from readalike.documents import Document, Unread, read_paths
from readalike.documents.formats import FORMATS, read_file
from readalike.documents.workers import Allowance, Workers
from readalike.errors import ReadalikeError

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes or sparse files")


@pytest.mark.parametrize(
    ("name", "seconds", "cause"), [("hang", 0.2, "took more"), ("crash", 50, "crashed"), ("swell", 50, "MB")]
)
def test_an_unruly_parser_costs_one_file(name, seconds, cause):
    with Workers("documents.makers:unruly_parser") as workers:
        (refused,) = workers.read(Path(name), Allowance(seconds, megabytes=100))
        (after,) = workers.read(Path("next"), Allowance(50, megabytes=100))
    assert cause in refused.reason and after.text == "fine"


@posix
@pytest.mark.parametrize("suffix", [".txt", ".pdf", ".epub", ".bib", ".sqlite"])
def test_a_huge_file_is_refused_by_its_size(tmp_path, suffix):
    path = tmp_path / f"huge{suffix}"
    with path.open("wb") as stream:
        stream.truncate(2 << 30)
    assert "2,048 MB" in read_file(path)[0].reason


def test_a_zip_bomb_is_refused_before_it_is_unpacked(tmp_path):
    path = makers.archive(tmp_path / "bomb.docx", {"_rels/.rels": "<Relationships/>"})
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for _ in range(101):
            part.write(bytes(1 << 20))
    assert "unpacks to more than" in read_file(path)[0].reason


def test_a_gzip_bomb_of_empty_lines_is_refused(tmp_path):
    path = tmp_path / "bomb.jsonl.gz"
    path.write_bytes(gzip.compress(b"\n" * (2 << 20)))
    assert "far more lines" in read_file(path)[0].reason


def test_xml_entities_are_refused(tmp_path):
    path = tmp_path / "schedule.xml"
    path.write_text('<!DOCTYPE s [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><schedule>&b;</schedule>')
    assert "entities" in read_file(path)[0].reason


@posix
def test_a_folder_of_oddities_gives_its_documents_and_a_reason_for_the_rest(tmp_path):
    for name in ("good.txt", ".hidden.txt", "~$lock.docx", "photo.jpg", "old.doc", "bad.pdf"):
        (tmp_path / name).write_text(PROSE)
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "self.txt").symlink_to(tmp_path / "self.txt")
    (tmp_path / "empty.md").touch()
    os.mkfifo(tmp_path / "pipe.txt")
    reading = read_paths([tmp_path, tmp_path / "good.txt"])
    reasons = {unread.source.name: unread.reason for unread in reading.unread}
    assert [document.name for document in reading.documents] == ["good.txt"]
    assert set(reasons) == {"loop", "self.txt", "empty.md", "pipe.txt", "old.doc", "bad.pdf"}
    assert "loop" in reasons["loop"] and "DOCX" in reasons["old.doc"] and "damaged" in reasons["bad.pdf"]


def test_a_missing_path_and_an_empty_folder_get_one_line(tmp_path):
    with pytest.raises(ReadalikeError, match="no file or folder"):
        read_paths([tmp_path / "absent"])
    with pytest.raises(ReadalikeError, match="no readable document"):
        read_paths([tmp_path]).require()


SYNTAX = [
    "@a{k,",
    "title=",
    "{",
    "}",
    "\\",
    '"',
    ",",
    "\n",
    "TY  - J",
    "ER  -",
    "[",
    "]",
    "<p>",
    "é",
    "title",
]


@settings(max_examples=150)
@given(
    st.sampled_from(sorted(FORMATS)),
    st.binary(max_size=200) | st.lists(st.sampled_from(SYNTAX)).map(lambda parts: "".join(parts).encode()),
)
def test_any_bytes_give_documents_with_text_or_a_reason(tmp_path_factory, suffix, data):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    path.write_bytes(data)
    results = read_file(path)
    assert results
    for found in results:
        assert found.reason if isinstance(found, Unread) else isinstance(found, Document) and found.full_text

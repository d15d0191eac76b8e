import pytest

from events.support import TEXTS, trained
from readalike.events.file import Event
from readalike.library import Library
from readalike.library.adding import add_paths


@pytest.fixture(autouse=True)
def no_real_world(monkeypatch, tmp_path):
    """No test finds the board or the Zotero library of whoever runs it."""
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    monkeypatch.delenv("CALIBRE_CONFIG_DIRECTORY", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="session")
def own_table():
    return trained("own")


@pytest.fixture(scope="session")
def event():
    return Event("Moot", trained("moot"), 6, "0123456789abcdef" * 2)


@pytest.fixture(scope="session")
def other_event():
    return Event("Fair", trained("fair"), 11, "fedcba9876543210" * 2)


@pytest.fixture
def event_file(event, tmp_path):
    event.save(tmp_path / "moot.event")
    return tmp_path / "moot.event"


@pytest.fixture
def documents(tmp_path):
    """One published document on each topic."""
    folder = tmp_path / "my papers"
    folder.mkdir()
    for number, (topic, text) in enumerate(TEXTS.items()):
        entry = f"@article{{{topic}, title={{{topic}}}, doi={{10.5555/{number}}}, abstract={{{text * 5}}}}}"
        (folder / f"{topic}.bib").write_text(entry)
    return folder


@pytest.fixture
def empty_library(own_table):
    """Its table needs no encoder."""
    with Library.open() as opened:
        opened.use_table(own_table)
        yield opened


@pytest.fixture
def library(empty_library, documents):
    """Birds and ships are shared, and bread is private."""
    add_paths(empty_library, [documents])
    empty_library.share(record.id for record in empty_library.records() if record.title != "bread")
    return empty_library

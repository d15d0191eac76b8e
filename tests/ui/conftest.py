import pytest
from playwright.sync_api import expect, sync_playwright

from readalike import programme
from readalike.corpus import Row
from readalike.events.file import Event
from readalike.table import Table
from ui.support import MARKUP, PATIENCE_MS, demo_talks

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")  # its event loop must not outlast these tests
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture(scope="session")
def event():
    talks = [*demo_talks(), Row("", "Grußwort", "Guten Morgen"), Row("odd", MARKUP, "Too short")]
    return Event("Field <b>day</b>", programme.attach(Table.default(), talks), 6, "0123456789abcdef" * 2)


@pytest.fixture(scope="session")
def event_file(event, tmp_path_factory):
    path = tmp_path_factory.mktemp("event") / "field.event"
    event.save(path)
    return path

"""The library, settings, focus and crowd on their way to a badge, and tables that it heard."""

import threading
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from device.support import TEXTS, FolderLink
from readalike import tableserver
from readalike.device.dialogue import Dialogue
from readalike.device.flash import Options, flash_badge
from readalike.device.packing import OwnLibrary, empty_pack
from readalike.device.sync import sync_badge
from readalike.errors import ReadalikeError
from readalike.finds import FindStore
from readalike.hierarchy.focus import Focus
from readalike.settings import Settings
from readalike_badge import wire


class Listener(Dialogue):
    def __init__(self):
        super().__init__()
        self.told = []

    def tell(self, message):
        self.told.append(message)


@pytest.fixture
def owned(blank, library, monkeypatch):
    monkeypatch.setattr("readalike.device.packing.SHIPPED", ())  # they are slow to load
    flash_badge(FolderLink(blank), OwnLibrary(library, Dialogue()), Dialogue(), Options())

    def sync():
        dialogue = Listener()
        report = sync_badge(FolderLink(blank), OwnLibrary(library, dialogue), dialogue)
        report.told = " ".join(dialogue.told)
        return report

    blank.sync = sync
    return blank


@pytest.fixture
def server(tables):
    with tableserver.TableServer(tables[1:]) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def meet(board, table, topic):
    """A neighbour under this table stays for some minutes. Returns how many entries the inbox gained."""
    badge = board.boot()
    before, frame = len(badge.inbox), wire.summaries_frame(table.id, table.summarize([TEXTS[topic] * 3]))
    for now in range(0, 200_000, 1000):
        badge.core.receive(now, b"\x02" + topic.encode(), frame, len(frame), -50)
        badge.tick(now)
    return len(badge.inbox) - before


def test_a_private_document_is_on_no_badge_but_is_named_at_home(owned, tables):
    assert (meet(owned, tables[0], "ships"), meet(owned, tables[0], "bread")) == (1, 0)
    everything = b"".join(owned.files().values())
    assert b"Raptors" in everything
    assert b"Secret" not in everything
    owned.sync()
    (find,) = FindStore().read()
    assert (find.own_document, find.private, find.topic) == ("Secret voyage", True, "home ships")


def test_settings_focus_and_unsharing_reach_the_badge(owned, library, tables):
    Settings.change(contact="me@example.org", channel=6, strictness="many", table_server="http://127.0.0.1:1")
    Focus(("home birds",), {}).save()
    library.unshare(record.id for record in library.records())
    assert owned.sync().status["shared"] == 0
    settings = owned.boot().pack.settings
    assert (settings["contact"], settings["channel"], settings["strictness"]) == ("me@example.org", 6, "many")
    assert (meet(owned, tables[0], "ships"), meet(owned, tables[0], "birds")) == (0, 1)
    assert b"Raptors" not in b"".join(data for name, data in owned.files().items() if name.startswith("pack"))


def test_the_crowd_goes_into_the_next_compile_and_is_fetched_once(owned, tables, monkeypatch):
    crowd, compiled_with = [bytes((0, 0, n)).ljust(30, b"\0") for n in range(1, 101)], []
    compile_interests = type(tables[0])._compile

    def spy(table, digests, heard, emphasis):
        compiled_with.append(heard)
        return compile_interests(table, digests, heard, emphasis)

    monkeypatch.setattr(type(tables[0]), "_compile", spy)
    owned.boot().data.store_crowd(tables[0].id, list(enumerate(crowd)))
    first, second = owned.sync(), owned.sync()
    owned.boot().data.store_crowd(tables[0].id, [(0, b"\0\0\xff".ljust(30, b"\0"))])
    third = owned.sync()
    assert compiled_with == [crowd] * 3
    assert second.traffic.received < first.traffic.received - 3000
    assert (second.changed, third.changed) == (set(), set())


def test_an_unknown_table_is_fetched_once_a_server_is_set_and_then_both_match(owned, tables, server):
    meet(owned, tables[1], "birds")
    assert "settings --table-server" in owned.sync().told
    assert (owned.sync().told, FindStore().read()) == ("", [])
    Settings.change(table_server=server.address)
    assert "Fetched the table 'away'" in owned.sync().told
    assert (meet(owned, tables[1], "birds"), meet(owned, tables[0], "ships")) == (1, 1)
    server.files.clear()
    assert (owned.sync().new_finds, owned.sync().changed) == (2, set())
    assert [table.id for table in owned.boot().pack.tables] == [table.id for table in tables]


@pytest.mark.parametrize(
    ("served", "message"), [(None, "answered 404"), (b"junk", "damaged"), (0, "another table")]
)
def test_a_server_that_fails_or_lies_does_not_stop_the_sync(owned, tables, site, served, message):
    if served is not None:
        (site.folder / tableserver.file_name(tables[1].id)).write_bytes(served or tables[0].to_bytes())
    Settings.change(table_server=site.address)
    meet(owned, tables[1], "birds")
    assert message in owned.sync().told
    assert len(owned.boot().pack.tables) == 1


def test_a_second_table_that_cannot_keep_to_the_focus_is_left_out(owned, tables, server):
    Settings.change(table_server=server.address)
    Focus(("home birds",), {}).save()
    meet(owned, tables[1], "ships")
    assert "was left out" in owned.sync().told
    assert len(owned.boot().pack.tables) == 1


def test_any_static_host_can_serve_an_export(run, tables, site, tmp_path):
    tables[1].save(tmp_path / "away.table")
    assert run("serve", tmp_path / "away.table", "--export", site.folder / "tables")[0] == 0
    assert tableserver.fetch(f"{site.address}/tables/", tables[1].id).name == "away"


def test_the_server_is_on_loopback_and_has_only_its_tables(run, server, library):
    assert server.server_address[0] == "127.0.0.1"
    for path in ("/", "/../settings.json", "/0000000000000000.table"):
        with pytest.raises(HTTPError, match="404"):
            urlopen(server.address + path)
    assert "Cannot listen" in run("serve", "--port", server.server_port)[2]


def test_a_download_has_a_size_limit(tables, server, monkeypatch):
    monkeypatch.setattr(tableserver, "MAX_DOWNLOAD_BYTES", 100)
    with pytest.raises(ReadalikeError, match="is over"):
        tableserver.fetch(server.address, tables[1].id)


def test_a_pack_for_a_hub_depends_on_nothing_personal(tables):
    personal = Settings(contact="me@example.org", strictness="strict", listen_only=True, channel=6)
    assert empty_pack(tables[0], personal) == empty_pack(tables[0], Settings(channel=6))

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from device.support import TEXTS, FolderBoard, FolderLink, Owner, small_pack
from readalike.corpus import Row
from readalike.device import images, ports
from readalike.device.dialogue import Dialogue
from readalike.device.flash import Options, flash_badge
from readalike.library import Library
from readalike.library.adding import add_paths
from readalike.paper.training import train


@pytest.fixture(autouse=True)
def no_real_world(monkeypatch):
    """No test reaches the real download site, or a board that happens to be plugged in."""
    monkeypatch.setattr(images, "SITE", "none:")
    monkeypatch.delenv(images.SITE_VARIABLE, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    assert not ports.usb_ports()


@pytest.fixture
def site(tmp_path):
    """A static web host on loopback: its folder, its address, and the paths that it was asked for."""

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.asked.append(self.path)

        def log_message(self, *_):
            pass

    folder = tmp_path / "site"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.folder, server.address, server.asked = folder, f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def blank(tmp_path):
    return FolderBoard(tmp_path / "board")


@pytest.fixture
def badge(blank):
    flash_badge(FolderLink(blank), Owner(small_pack(5)), Dialogue(), Options())
    return blank


@pytest.fixture(scope="session")
def tables():
    """Two tables with different ids, that each know birds, ships and bread."""

    def trained(name):
        return train(
            [Row(f"{name} {topic}", "", text) for topic, text in TEXTS.items() for _ in range(4)], name=name
        )

    return trained("home"), trained("away")


@pytest.fixture
def library(tables, tmp_path):
    """Its document on birds is shared, and that on ships is private."""
    folder = tmp_path / "documents"
    folder.mkdir()
    for title, topic in (("Raptors", "birds"), ("Secret voyage", "ships")):
        (folder / f"{title}.md").write_text(f"# {title}\n\n" + f"{TEXTS[topic]}\n" * 5)
    with Library.open() as opened:
        opened.use_table(tables[0])
        add_paths(opened, [folder])
        opened.share(record.id for record in opened.records() if record.title == "Raptors")
        assert opened.counts() == (2, 1)
        yield opened

"""The commands as users run them, on virtual boards."""

import json
import time
from types import SimpleNamespace

import pytest

from device.support import TEXTS
from readalike.device import ports, virtual
from readalike.device.console import Console
from readalike.device.dialogue import Dialogue
from readalike.device.link import Link
from readalike.device.packing import OwnLibrary
from readalike.device.sync import sync_badge
from readalike.finds import FindStore
from readalike.settings import Settings
from readalike_badge import wire
from readalike_badge.shell import records

pytestmark = pytest.mark.usefixtures("micropython")


def contents(name):
    return b"".join(
        path.read_bytes() for path in (virtual.folder_of(name) / "flash").rglob("*") if path.is_file()
    )


def alert(name, table):
    frame = wire.summaries_frame(table.id, table.summarize([TEXTS["birds"] * 3]))
    with ports.attach(name) as port, Console(port) as line:
        line.status()
        return line.ask(f"hear {frame.hex()}", "alert")


def test_a_day_with_one_badge(run, library, tables):
    assert "is not a badge" in run("watch", "--port", "virtual")[2]
    Settings.change(contact="me@example.org")
    assert "1 document on the air" in run("flash", "--port", "virtual")[1]
    unchanged = json.loads(run("sync", "--port", "virtual", "--json")[1])
    assert (unchanged["files_copied"], unchanged["traffic"]["written"]) == (0, 0)

    status, output, _ = run("doctor", "--port", "virtual", "--pretend", "--json")
    checks = {check["name"]: check for check in json.loads(output)}
    assert (status, checks["kernel"]["ok"], checks["heap"]["ok"]) == (0, True, True)
    assert 'like your "Raptors"' in checks["neighbour"]["detail"]
    assert "0 neighbours" in run("watch", "--port", "virtual", "--seconds", 0)[1]

    alert("virtual", tables[0])
    assert run("wipe", "--port", "virtual")[0] == 1
    assert b"me@example.org" in contents("default")
    assert "1 new find" in run("wipe", "--port", "virtual", "--yes")[1]
    assert not [
        trace for trace in (b"me@example.org", b"Raptors", b"home birds") if trace in contents("default")
    ]

    library.unshare(record.id for record in library.records())
    _, output, errors = run("sync", "--port", "virtual")
    assert "0 documents on the air" in output
    assert "share --suggest" in errors


def test_a_hub_gets_nothing_personal_and_only_failed_boards_are_redone(run, library, tables, home):
    Settings.change(contact="me@example.org")
    run("flash", "--port", "virtual:1")
    alert("virtual:1", tables[0])
    (virtual.folder_of("3") / "flash").mkdir(parents=True)
    (virtual.folder_of("3") / "flash/notes.txt").write_text("mine")

    with ports.attach("virtual:2"):
        status, output, errors = run("flash", "--all", "--port", "virtual:1-3")
    assert (status, errors.splitlines()[-1][:54]) == (
        1,
        "readalike: 2 of 3 boards failed: virtual:2, virtual:3.",
    )
    assert all(text in output for text in ("1 new find kept apart", "is in use", "holds other files"))

    status, output, _ = run("flash", "--all", "--port", "virtual:1-3", "--yes")
    assert [line.split(None, 1)[1] for line in output.splitlines()] == [
        "already done.",
        "flashed.",
        "flashed.",
    ]
    assert not [name for name in "123" if b"me@example.org" in contents(name) or b"Raptors" in contents(name)]
    (kept,) = (home / "inboxes").glob("*.json")
    assert ("Raptors" in run("inbox", "--file", kept)[1], FindStore().read()) == (True, [])


def test_two_badges_show_a_link_that_works_one_way(run, library, monkeypatch):
    run("flash", "--port", "virtual:a")
    Settings.change(listen_only=True)
    run("flash", "--port", "virtual:b")
    monkeypatch.setattr("readalike.device.doctor.PROBE_S", 4)
    status, output, _ = run("doctor", "--port", "virtual:a,virtual:b", "--json")
    links = {check["name"]: check["ok"] for check in json.loads(output) if " to " in check["name"]}
    assert (status, links) == (1, {"virtual:a to virtual:b": True, "virtual:b to virtual:a": False})


def test_a_badge_in_light_sleep_can_be_synced(run, library):
    run("flash", "--port", "virtual")
    # After a restart of its own, a badge does not stay awake for a host.
    (virtual.folder_of("default") / "flash/data/boots").write_bytes(records.inbox_line({"resume_ms": 60_000}))
    with ports.attach("virtual") as port:
        time.sleep(3)
        assert sync_badge(Link(port), OwnLibrary(library, Dialogue()), Dialogue()).status["shared"] == 1


def test_a_session_outlasts_a_short_watchdog(run, library):
    run("flash", "--port", "virtual")
    with virtual.VirtualBoard() as board:
        link = Link(ports.Port("virtual", board.device, virtual=True))
        assert link.knock()
        link.run([b"import machine; machine.WDT(timeout=20_000)"], int)
        link.call([])
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("readalike.standins.bench.time", SimpleNamespace(time=lambda: time.time() + 60))
            assert not board.bench.watchdog_expired()

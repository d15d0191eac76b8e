"""What badges that were set up from event files make of each other's frames."""

import json
from dataclasses import replace

import pytest

import firmware.support  # noqa: F401 (it gives CPython the badge's AES module)
from events.support import trained
from readalike.device import ports
from readalike.device.console import Console
from readalike.device.packing import library_pack
from readalike.device.wording import describe
from readalike.events import membership
from readalike.finds.heard import Heard
from readalike.meeting.node import Node
from readalike.settings import Settings
from readalike_badge import wire


def badge_of(library, event, number):
    membership.join(library, event)
    library.share(record.id for record in library.records())
    return Node(number, library_pack(library, [library.table()], Settings.load(), Heard.load()).readinto)


def finds(listener, datagrams):
    for datagram in datagrams:
        listener.hear(datagram)
    return listener.finds()


def test_badges_match_across_a_rebuilt_table(library, event):
    early, late = badge_of(library, event, 0), badge_of(library, replace(event, table=trained("moot")), 1)
    assert len(finds(late, early.speak(0, 1))) == 3


@pytest.mark.parametrize("key", ["fedcba9876543210" * 2, ""])
def test_a_badge_with_another_key_reads_no_summary(library, event, key):
    datagrams = badge_of(library, event, 0).speak(0, 1)
    secrets = [event.table.id, *(wire.padded(digest.summary) for _, digest in library.shared())]
    assert not any(secret in datagram for secret in secrets for datagram in datagrams)
    assert len(finds(badge_of(library, event, 1), datagrams)) == 3
    assert not finds(badge_of(library, replace(event, group_key=key), 2), datagrams)


def test_a_real_badge_follows_the_event_and_says_what_it_cannot_read(
    run, micropython, library, event, event_file
):
    foreign = badge_of(library, replace(event, group_key="ab" * 16), 0).speak(0, 1)[0][8:]
    newer = foreign[:2] + bytes([wire.VERSION + 1]) + foreign[3:]
    membership.leave(library)
    run("event", "join", event_file)
    status = json.loads(run("flash", "--port", "virtual", "--json")[1])["status"]
    assert (status["tables"], status["channel"], status["shared"]) == ([event.table.id.hex()], 6, 0)
    with ports.attach("virtual") as port, Console(port) as line:
        line.status()
        for frame, said in ((newer, "Update readalike"), (foreign, "group key")):
            assert said in describe(line.ask(f"hear {frame.hex()}", "notice"))
        assert line.status()["core"]["scored"] == 0
    run("event", "leave")
    status = json.loads(run("sync", "--port", "virtual", "--json")[1])["status"]
    assert (status["tables"], status["channel"], status["shared"]) == ([library.table().id.hex()], 1, 2)


def test_a_semantic_table_trained_again_keeps_its_id(run, shared, tmp_path):
    def train(name):
        schedule = shared / "files/schedule-pretalx-rc3.json"
        return json.loads(run("train", schedule, "-o", tmp_path / name, "--name", name, "--json")[1])["id"]

    assert train("monday") == train("friday")

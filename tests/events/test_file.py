import json
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from events.support import TEXTS, files_in, standing, trained, wrapped
from readalike import programme
from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.events import file
from readalike.events.file import Event
from readalike.picking.handout import event_pack
from readalike.picking.rehearsal import built_on_badge
from readalike.terminal import inert
from readalike_badge.talks.picked import PickedPack

FIXTURES = Path(__file__).parents[1] / "fixtures"
HEADER = {"name": "Moot", "channel": 6, "group_key": ""}
TALK = {"topic": "moot birds", "title": "Owls", "text": TEXTS["birds"], "link": "", "track": ""}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3
)


def test_the_first_format_still_opens():
    event = Event.load(FIXTURES / "moot-1.event")
    assert (event.name, event.channel, event.group_key) == ("Moot", 6, "0123456789abcdef" * 2)
    assert [(talk.title, talk.topic) for talk in event.talks] == [("Owls", "moot birds"), ("Eulen", "")]
    assert event.id == "11a734f9b7e9a941"  # libraries that have joined are known by it


def test_the_file_is_as_documented(event):
    header = {"name": event.name, "channel": event.channel, "group_key": event.group_key}
    assert event.to_bytes() == wrapped(header, event.table.to_bytes())


@given(
    st.text(min_size=1, max_size=80).map(inert).filter(bool),
    st.integers(1, 11),
    st.binary(min_size=16, max_size=16),
)
def test_an_event_survives_its_file(event, name, channel, key):
    read = Event.from_bytes(Event(name, event.table, channel, key.hex()).to_bytes())
    assert (read.name, read.table.id, read.channel, read.group_key) == (
        name,
        event.table.id,
        channel,
        key.hex(),
    )


def test_every_cut_and_every_changed_byte_is_refused():
    data = (FIXTURES / "moot-1.event").read_bytes()
    for at in range(len(data)):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]):
            with pytest.raises(ReadalikeError, match=r"cut short or damaged|not an event file"):
                Event.from_bytes(damaged)


@given(st.sampled_from(list(HEADER)), JSON)
@example("channel", True)
@example("channel", 6.0)
@example("group_key", None)
@example("name", "Moot\x1b[2J")
@example("name", "\ud800")
def test_any_field_under_a_right_checksum_is_sound_or_refused(event, name, value):
    try:
        read = Event.from_bytes(wrapped(HEADER | {name: value}, event.table.to_bytes()))
    except ReadalikeError as error:
        assert "damaged" in str(error)
    else:
        assert type(getattr(read, name)) is type(HEADER[name]) and getattr(read, name) == value
        assert read.name == inert(read.name) and 1 <= read.channel <= 11 and len(read.group_key) in (0, 32)


@given(st.binary() | st.sampled_from([b"[]", b"null", b"{}", b"[" * 60_000, b"9" * 5000]))
def test_any_other_header_is_refused(event, header):
    with pytest.raises(ReadalikeError, match="damaged"):
        Event.from_bytes(wrapped(header, event.table.to_bytes()))


@given(st.data())
def test_a_table_changed_under_a_right_checksum_is_the_same_or_refused(event, data):
    table = bytearray(event.table.to_bytes())
    table[data.draw(st.integers(0, len(table) - 1))] ^= data.draw(st.integers(1, 255))
    try:
        assert Event.from_bytes(wrapped(HEADER, bytes(table))).table.fingerprint == event.table.fingerprint
    except ReadalikeError as error:
        assert "damaged" in str(error)


@given(
    st.sampled_from(list(TALK)), JSON | st.sampled_from(["\ud800", "a\nb", "/", "😀" * 300]), st.booleans()
)
def test_any_field_of_a_talk_gives_a_working_badge_or_is_refused(event, name, value, alone):
    talks = json.dumps([TALK | {name: value}, *[TALK] * (not alone)]).encode()
    data = wrapped(HEADER, event.table.attach("programme", talks).to_bytes())
    try:
        files = event_pack(Event.from_bytes(data), str)
    except ReadalikeError as error:
        assert alone and "No talk" in str(error)
    else:
        title = PickedPack(files.readinto, lambda *_: 0).talk_title(0)
        assert title == inert(title) and built_on_badge(files, [0]).table_id == event.table.id


def test_a_file_cannot_hold_more_talks_than_training_accepts(event):
    talks = [Row("", "", "")] * (programme.MAX_TALKS + 1)
    with pytest.raises(ReadalikeError, match="damaged"):
        Event.from_bytes(wrapped(HEADER, programme.attach(event.table, talks).to_bytes()))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda event: event.to_bytes()[:-1], "cut short"),
        (lambda event: b"", "cut short"),
        (lambda event: event.to_bytes().replace(b"\n", b"\r\n"), "not an event file"),
        (lambda event: event.table.to_bytes(), "not an event file"),
        (lambda event: b"\n<!DOCTYPE html><title>Sign in</title>", "web page"),
        (lambda event: wrapped(b"", b"", version=2), "Upgrade"),
        (lambda event: wrapped(HEADER, event.table.attach("programme", b"[1]").to_bytes()), "damaged"),
    ],
)
def test_a_refused_file_gets_one_line_and_changes_nothing(run, home, library, event, tmp_path, make, cause):
    (tmp_path / "bad").write_bytes(make(event))
    before = files_in(home)
    status, output, errors = run("event", "join", tmp_path / "bad")
    assert (status, output, errors.count("\n")) == (1, "", 1) and cause in errors
    assert files_in(home) == before


def test_a_refused_file_creates_no_library(run, home, tmp_path):
    for place in (tmp_path, tmp_path / "absent", FIXTURES / "settings-1.json"):
        assert run("event", "join", place)[0] == 1
    assert not files_in(home)


def test_the_size_is_capped_both_ways(event, event_file, monkeypatch):
    monkeypatch.setattr(file, "MAX_BYTES", event_file.stat().st_size - 1)
    for job in (event.to_bytes, partial(Event.load, event_file)):
        with pytest.raises(ReadalikeError, match="is over"):
            job()


@pytest.fixture
def site(tmp_path):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_link_is_joined_and_a_bad_one_keeps_its_secret(run, site, event, event_file):
    for path, cause in (("absent", "404"), ("", "web page"), ("ä b", "404")):
        status, _, errors = run("event", "join", f"{site}/{path}?token=hush")
        assert status == 1 and cause in errors and "hush" not in errors
    status, _, errors = run("event", "join", site.replace("//", "//me:hush@"))
    assert status == 1 and "password" in errors and "hush" not in errors
    event_file = event_file.rename(event_file.with_name("große Halle.event"))
    assert run("event", "join", f"{site}/{event_file.name}?token=hush")[0] == 0
    assert standing() == (event.table.id, [], event.settings)


def test_create_makes_a_private_file_with_a_key_of_its_own_and_the_talks(run, tmp_path):
    talks = [Row("moot birds", "Owls", "At dusk."), Row("", "Eulen", "Am Abend.")]
    programme.attach(trained("moot"), talks).save(tmp_path / "t")
    for name in ("a.event", "b.event"):
        assert run("event", "create", "--table", tmp_path / "t", "-o", tmp_path / name)[0] == 0
    first, second = Event.load(tmp_path / "a.event"), Event.load(tmp_path / "b.event")
    assert (first.name, first.talks) == ("a", talks) and "" != first.group_key != second.group_key
    assert os.name == "nt" or (tmp_path / "a.event").stat().st_mode & 0o077 == 0
    assert "1 talk (too little text to judge):\n- Eulen" in run("event", "show", tmp_path / "a.event")[1]


def test_create_says_at_once_that_a_programme_is_too_long_for_a_badge(run, event, tmp_path):
    for count in (500, 501):
        programme.attach(event.table, [Row("moot birds", "Owls", "")] * count).save(tmp_path / "t")
        errors = run("event", "create", "--table", tmp_path / "t", "-o", tmp_path / "e")[2]
        assert ("only at the desk" in errors) == (count > 500)


def test_creating_again_keeps_all_that_is_not_changed(run, event, event_file):
    before = event_file.read_bytes()
    assert "Changed" not in run("event", "create", "-o", event_file)[2]
    assert event_file.read_bytes() == before
    assert "Changed: the channel." in run("event", "create", "-o", event_file, "--channel", 2)[2]
    assert Event.load(event_file).id == event.id
    assert "Changed: the key." in run("event", "create", "-o", event_file, "--group-key", "none")[2]
    assert Event.load(event_file).group_key == ""


def test_create_replaces_no_other_file_and_checks_its_options(run, event, tmp_path):
    table = tmp_path / "moot.table"
    event.table.save(table)
    before = files_in(tmp_path)
    for wrong in (["-o", table], ["-o", tmp_path], ["--channel", 12], ["--name", ""], ["--group-key", "abc"]):
        status, _, errors = run("event", "create", "--table", table, "-o", tmp_path / "new", *wrong)
        assert (status, errors.count("\n")) == (1, 1)
    errors = run("event", "create", "--table", "my talks.csv", "-o", tmp_path / "new")[2]
    assert "Train one from it first: readalike train" in errors and files_in(tmp_path) == before


@pytest.mark.parametrize("form", [(), ("--json",)])
def test_no_command_prints_the_key(run, event, event_file, form):
    for action in (
        ["create", "-o", event_file],
        ["show", event_file],
        ["join", event_file],
        ["show"],
        ["leave"],
    ):
        status, output, errors = run("event", *action, *form)
        assert status == 0 and event.group_key not in output + errors
    assert event.group_key not in repr(event)

"""The page's requests, without a browser."""

import base64
import json
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from readalike.device.virtual import VirtualBoard
from readalike.hierarchy import dictionary_for
from readalike.library import Library
from readalike.settings import Settings
from readalike.table import Table
from readalike.ui import api, explorer
from readalike.ui.desk.calls import Desk
from readalike.ui.desk.counter import Counter
from readalike.ui.explorer.pair import Pair
from readalike.ui.packing import Carried, pack_of
from readalike.ui.server import create_app
from ui.support import demo_file


def caller(parts):
    client = create_app(explorer.PAGE, parts, "token").test_client()

    def call(path, **fields):
        response = client.post(f"/token/api/{path}", json=fields)
        assert response.status_code in (200, 422)
        return response.json

    call.names = [rule.rule.removeprefix("/token/api/") for rule in client.application.url_map.iter_rules()]
    return call


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("READALIKE_HOME", str(tmp_path_factory.mktemp("home")))
        dictionary = dictionary_for()
    with explorer.opened(dictionary) as parts:
        yield caller(parts)


def key_of(call, title):
    return next(entry["key"] for entry in call("documents/list") if entry["title"] == title)


def shared():
    with Library.open() as library:
        return [record.title for record in library.records(shared=True)]


def test_the_page_and_the_commands_agree(call, run):
    cuckoo, otter = demo_file("cuckoo"), demo_file("sea-otter")
    run("add", otter)
    first, second = key_of(call, "Cuckoo"), key_of(call, "Sea otter")
    assert second.startswith("library:")
    printed = json.loads(run("topics", otter, "--json")[1])["topics"]
    assert call("topics/histogram", document=second)["bars"][:10] == printed
    focus = {"aspect": "Biology", "profile": "Birds=2"}
    printed = run("compare", cuckoo, otter, "--json", *(f"--{name}={focus[name]}" for name in focus))[1]
    compared = call("topics/compare", first=first, second=second, **focus)
    assert compared["distance"] == json.loads(printed)["distance"]
    assert {"topic": "Biology", "distance": compared["distance"]} in compared["aspects"]
    assert first not in [near["key"] for near in call("topics/nearest", document=first)]


def test_a_file_is_read_by_the_one_reader_whatever_its_name(call):
    def opened(name, data):
        return call("documents/open", name=name, data=base64.b64encode(data).decode())

    for name in ("../../axle.md", "C:\\axle.MD", "CON.md", "axle"):
        key = opened(name, demo_file("axle").read_bytes())
        assert "axle" in call("topics/histogram", document=key)["text"]
    assert opened("scan.pdf", b"%PDF-1.4 cut")["error"].startswith("scan.pdf: ")
    assert "does not read" in opened("slides.pptx", b"PK")["error"]
    assert "empty" in opened("empty.txt", b"")["error"]


def test_only_what_was_previewed_is_shared(call, run, tmp_path):
    paper = tmp_path / "paper.md"
    paper.write_bytes(demo_file("axle").read_bytes())
    run("add", paper)
    assert "out of date" in call("library/share", ticket="guess")["error"]
    (number,) = (one["id"] for one in call("library/list")["documents"])

    ticket = call("library/show", id=number)["ticket"]
    paper.write_bytes(demo_file("cuckoo").read_bytes())
    run("add", paper)
    assert "error" in call("library/share", ticket=ticket)

    (number,) = (one["id"] for one in call("library/list")["documents"])
    ticket = call("library/show", id=number)["ticket"]
    assert run("table", "use", "paper")[0] == 0
    assert "error" in call("library/share", ticket=ticket)
    assert shared() == []

    assert call("library/share", ticket=call("library/show", id=number)["ticket"]) == {"shared": 1}
    assert shared() == ["Cuckoo"]


def test_the_practice_library_never_touches_the_owners(call, run, home):
    assert call("library/list")["practice"]
    assert call("library/share", ticket=call("library/plan", suggest=True)["ticket"])["shared"]
    assert not list(home.iterdir())
    ticket = call("library/show", id=1)["ticket"]
    run("add", demo_file("axle"))
    assert "error" in call("library/share", ticket=ticket)
    assert shared() == []


def heard_and_alerted(call, left, right, metres=2):
    """After five minutes: the wakes are random, and a badge that sends nothing can take two to hear."""
    meeting = call("badges/start", left=left, right=right)["meeting"]
    for _ in range(30):
        seen = call("badges/step", meeting=meeting, ms=10_000, metres=metres)
    return [tuple(one["counters"][name] > 0 for name in ("received", "alerts")) for one in seen["badges"]]


def test_badges_alert_only_on_a_like_reader_in_range(call):
    assert heard_and_alerted(call, "astronomer", "stargazer") == [(True, True), (True, True)]
    assert heard_and_alerted(call, "astronomer", "mechanic") == [(True, False), (True, False)]
    assert heard_and_alerted(call, "astronomer", "stargazer", metres=60) == [(False, False), (False, False)]


def test_the_owners_virtual_badge_matches_on_private_documents_and_sends_none(call, run):
    run("add", demo_file("cuckoo").parent)
    Settings.change(group_key="ab" * 16)
    assert heard_and_alerted(call, "you", "naturalist") == [(True, True), (False, False)]


def test_the_screen_is_that_of_the_board_on_micropython(run, micropython, tmp_path):
    table = Table.load("paper")
    (digest,) = table.digest([demo_file("spiral-galaxy").read_text(encoding="utf-8")])
    pack = pack_of([Carried("Spiral galaxy", "", digest, shared=True)], table, Settings())
    assert run("flash", "--port", "virtual", "--table", "paper")[0] == 0
    pair = Pair(tmp_path, [pack, pack])
    ours = pair.badges[0].screen().pixels[10:].repeat(2, axis=0).repeat(2, axis=1)  # below the battery gauge
    pair.switch_off()
    board, deadline = VirtualBoard(), time.monotonic() + 60
    pack.write(board.folder / "flash" / "pack")
    with board:
        while not (theirs := board.bench.screen()) or (theirs.pixels[20:] != ours[:-1]).any():
            assert time.monotonic() < deadline
            time.sleep(0.05)
    assert ours.any()


def test_a_badge_can_be_wiped_from_its_own_menu(call):
    meeting = call("badges/start", left="mechanic", right="birdwatcher")["meeting"]

    def press(long):
        return call("badges/step", meeting=meeting, ms=1100, presses=[{"long": long}])["badges"][0]["lines"]

    assert any(press(long=False)[-1].startswith("Wipe") for _ in range(15))
    for long in (True, False, True, True):
        lines = press(long)
    assert lines[0] == "Problem"


NAMES = "document first second topic aspect profile language text name data id ids suggest ticket left right"
NAMES += " strictness meeting presses ms metres side long choices talk title abstract link shared"
KNOWN = (
    "demo:0",
    "demo:99",
    "library:1",
    "opened:0",
    "Biology",
    "Birds=9",
    "keywords=0",
    "all",
    "you",
    "\ud800",
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12) | st.sampled_from(KNOWN),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES.split()), inner, max_size=4)
    ),
    max_leaves=6,
)
VALID = {
    "document": "demo:0",
    "first": "demo:1",
    "second": "demo:2",
    "topic": "Biology",
    "id": 1,
    "text": "a",
}


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data(), fields=st.dictionaries(st.sampled_from(NAMES.split()), VALUES, max_size=4))
def test_any_request_gets_an_answer_or_one_line(call, data, fields):
    slow = ("topics/tree", "documents/open")  # the first reads no field, and the second starts a process
    names = [name for name in call.names if not name.startswith("/") and name not in slow]
    answer = call(data.draw(st.sampled_from(names)), **VALID | fields)
    assert not isinstance(answer, dict) or "\n" not in answer.get("error", "")


@pytest.fixture(scope="module")
def desk(event):
    desk = Desk(event, Counter("virtual", None))
    call = caller([api.calls("desk", desk.calls())])
    call.begun = call("desk/begin")
    yield call
    desk.close()


@given(choice=st.dictionaries(st.sampled_from(["talk", "title", "abstract", "link", "shared"]), VALUES))
def test_any_choice_at_the_desk_gets_a_preview_or_one_line(desk, choice):
    answer = desk("desk/preview", visit=desk.begun["visit"], choices=[choice])
    assert len(answer) == 1
    assert "could not be read" not in str(answer)


def test_the_desk_states_its_limits_and_keeps_the_key(desk, event, home):
    def refusal(name, **fields):
        return desk(name, **{"visit": desk.begun["visit"]} | fields)["error"]

    assert event.group_key not in json.dumps(desk.begun)
    assert "Remove some" in refusal("desk/preview", choices=[{"talk": 0}] * 21)
    assert "Shorten it" in refusal("desk/preview", choices=[{"abstract": "a" * 10_001}])
    assert "cannot be chosen" in refusal("desk/preview", choices=[{"talk": len(event.talks) - 2}])
    assert "Shorten it" in refusal("desk/hand-out", choices=[{"talk": 0}], contact="é" * 100)
    assert "nothing to match on" in refusal("desk/hand-out", choices=[{"title": "Short"}])
    assert "has ended" in refusal("desk/hand-out", choices=[{"talk": 0}], visit="earlier")
    assert not list(home.iterdir())

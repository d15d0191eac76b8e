"""The stored formats, and a badge on CPython, where its files are in a folder."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from badge.synthetic import paper_part, semantic_part
from readalike.pack import build_pack
from readalike_badge.shell import records, storage
from readalike_badge.shell.badge import Badge
from readalike_badge.shell.surface import Surface

FIXTURES = Path(__file__).parents[1] / "fixtures"
finds = st.lists(st.fixed_dictionaries({"title": st.text(max_size=40)}), min_size=1, max_size=5)


def started(root):
    badge = Badge(str(root), 0, Surface(128, 64))
    badge.start()
    return badge


@pytest.fixture
def root(tmp_path):
    shutil.copytree(FIXTURES / "pack-1", tmp_path / "pack")
    return tmp_path


@given(finds, st.integers(0, 2000))
def test_a_torn_inbox_keeps_its_whole_lines_and_takes_more(written, cut):
    lines = [records.inbox_line(find) for find in written]
    whole = sum(len(b"".join(lines[: count + 1])) <= cut for count in range(len(lines)))
    data = b"".join(lines)[:cut] + records.inbox_line({"n": 1})
    assert records.read_inbox(data) == [*written[:whole], {"n": 1}]


@given(st.binary(max_size=80))
def test_noise_is_no_record_and_no_event(noise):
    assert records.read_inbox(noise) == []
    assert records.read_line(noise) is None


def test_the_first_format_opens(root):
    shutil.copytree(FIXTURES / "badge-data-1", root / "data")
    badge = started(root)
    assert (badge.problem, len(badge.inbox), badge.setting("strictness")) == ("", 2, "strict")
    stored = records.read_inbox((root / "data/inbox").read_bytes())
    assert [find["kind"] for find in stored] == ["table", "alert", "swap"]
    assert records.read_crowd(next((root / "data").glob("crowd-*")).read_bytes()) == [b"\1" * 30]


@pytest.mark.parametrize("name", ["inbox", "settings"])
def test_a_newer_format_is_refused_and_left_alone(root, name):
    newer = b"\n2" + records.inbox_line({"n": 1})[2:]
    (root / "data").mkdir()
    (root / "data" / name).write_bytes(newer)
    badge = started(root)
    assert "newer" in badge.problem and not badge.core and (root / "data" / name).read_bytes() == newer
    with pytest.raises(records.NewerFormat):
        records.read_crowd(b"rAc\2")


def test_a_choice_on_the_badge_stands_until_the_host_changes_its_own(root):
    started(root).choose("strictness", "many")
    build_pack([semantic_part()], settings={"contact": "changed"}).write(root / "pack")
    assert started(root).core.strictness == 0
    build_pack([paper_part()], settings={"strictness": "strict"}).write(root / "pack")
    assert started(root).core.strictness == 2


def test_damaged_settings_mean_silence(root):
    started(root).choose("listen_only", True)
    (root / "data/settings").write_bytes(b"\n1 0 {}")
    assert started(root).core.listen_only


def test_a_full_inbox_drops_nothing_and_has_room_for_a_swap(root):
    inbox = started(root).inbox
    while inbox.add({"kind": "alert", "topic": "x" * 3000}):
        pass
    assert inbox.add({"kind": "swap", "title": "x" * 3000}) and inbox.end <= storage.INBOX_BYTES
    end, numbers = inbox.end, []
    while entry := inbox.before(end):
        numbers.append(entry[0]["n"])
        end = entry[1]
    assert numbers == list(range(len(inbox), 0, -1))


@given(st.lists(st.sampled_from(["tap", "hold", "alert", "wait"]), max_size=40), st.booleans())
def test_any_presses_are_safe_and_every_page_closes(tmp_path_factory, steps, screen):
    root = tmp_path_factory.mktemp("badge")
    shutil.copytree(FIXTURES / "pack-1", root / "pack")
    shutil.copytree(FIXTURES / "badge-data-1", root / "data")
    badge = Badge(str(root), 0, Surface(120, 68) if screen else None)
    badge.start()
    for step in steps:
        if step == "alert":
            badge.core.pretend()
        elif step != "wait":
            badge.menu.press(badge.now, step == "hold")
        badge.tick(badge.now + (16_000 if step == "wait" else 1100))
    for _ in range(20):
        badge.tick(badge.now + 20_000)
    assert not badge.menu.page and not badge.problem

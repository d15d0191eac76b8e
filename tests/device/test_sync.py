import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from device.support import FolderBoard, FolderLink, Owner, image, small_pack
from readalike import boards
from readalike.device import bootloader, images, steps
from readalike.device.dialogue import Dialogue
from readalike.device.flash import Options, flash_badge
from readalike.device.link import FlashFull
from readalike.device.sources import ReadyPack
from readalike.device.sync import Declined, sync_badge
from readalike.errors import ReadalikeError
from readalike.finds import FindStore

YES, NO = Dialogue(agree=True), Dialogue()


def sync(board, pack, dialogue=NO):
    return sync_badge(FolderLink(board), Owner(pack), dialogue)


def test_an_unchanged_sync_copies_nothing(badge):
    badge.changes = 0
    report = sync(badge, small_pack(5))
    assert (report.changed, report.traffic.written, report.traffic.sessions, badge.changes) == (
        set(),
        0,
        1,
        0,
    )


def test_one_more_document_in_the_largest_library_sends_at_most_64_kb(badge):
    sync(badge, small_pack(4999, topics=300))
    report = sync(badge, small_pack(5000, topics=300))
    assert report.status["shared"] == 5000
    assert report.traffic.written < report.traffic.sent <= 64_000


def test_finds_come_back_once_and_leave_the_badge(badge):
    made = [badge.find("Owls"), badge.find("Ñandú")]
    assert sync(badge, small_pack(5)).new_finds == 2
    assert [(find.id, find.topic) for find in FindStore().read()] == [(made[0], "Owls"), (made[1], "Ñandú")]
    assert len(badge.boot().inbox) == 0
    assert sync(badge, small_pack(5)).new_finds == 0


def test_finds_stay_on_the_badge_if_they_cannot_be_stored(badge):
    badge.find()
    FindStore().path.write_text("{")
    with pytest.raises(ReadalikeError, match="damaged"):
        sync(badge, small_pack(5))
    assert len(badge.boot().inbox) == 1


def test_another_librarys_badge_is_left_as_it_is_and_started_again(badge):
    badge.find()
    before, link = badge.files(), FolderLink(badge)
    with pytest.raises(Declined, match="another library"):
        sync_badge(link, Owner(small_pack(6, owner="b2")), NO)
    assert (badge.files(), link.starts, FindStore().read()) == (before, 1, [])


def test_taking_a_badge_over_keeps_its_finds_apart_and_leaves_nothing_of_its_owner(badge):
    sync(badge, small_pack(5, contact="first@example.org"))
    made = badge.find()
    badge.boot().data.store_crowd(b"smalltab", [(0, b"x" * 30)])
    report = sync(badge, small_pack(0, owner="b2"), YES)
    assert [find.id for find in FindStore(report.kept_apart).read()] == [made]
    assert sync(badge, small_pack(0, owner="b2")).new_finds == 0
    everything = b"".join(name.encode() + data for name, data in badge.files().items())
    assert not [
        trace
        for trace in (b"first@example", b"Title 1", b"data/crowd", b"Ornithology")
        if trace in everything
    ]


def test_nobodys_badge_is_adopted_without_a_question(blank):
    flash_badge(FolderLink(blank), ReadyPack(small_pack(0, owner="")), NO, Options())
    assert sync(blank, small_pack(3)).status["shared"] == 3


@pytest.mark.parametrize(("owners", "kept"), [(("", ""), False), (("", "a1"), False), (("a1", "a1"), True)])
def test_a_wearers_choices_stay_only_with_their_own_badge(blank, owners, kept):
    first, second = (ReadyPack(small_pack(0, owner=owner)) for owner in owners)
    flash_badge(FolderLink(blank), first, NO, Options())
    blank.boot().choose("strictness", "strict")
    flash_badge(FolderLink(blank), second, NO, Options())
    assert (blank.boot().setting("strictness") == "strict") == kept


def test_damaged_and_stale_files_are_mended(badge):
    good = badge.files()
    piece = next(name for name in good if name.startswith("pack/") and name != "pack/manifest")
    for name in (piece, "readalike_badge/core.mpy", "readalike_badge/core.py", "pack/0123456789abcdef"):
        (badge.root / name).write_bytes(b"damaged")
    assert sync(badge, small_pack(5)).changed == {f"/{piece}", "/readalike_badge/core.mpy"}
    assert badge.files() == good


def test_a_badge_whose_owner_cannot_be_read_is_asked_about(badge):
    (badge.root / "pack/manifest").write_bytes(b"damaged")
    with pytest.raises(Declined, match="may be someone else's"):
        sync(badge, small_pack(5))
    assert sync(badge, small_pack(5), YES).status["shared"] == 5


@pytest.mark.parametrize("foreseen", [True, False])
def test_full_flash_is_one_line_and_keeps_the_old_pack(badge, monkeypatch, foreseen):
    badge.blocks -= badge._free_blocks() - 4
    if not foreseen:
        monkeypatch.setattr(badge, "_statvfs", lambda _path: (4096, 4096, 512, 400))
    with pytest.raises(FlashFull, match=r"too full.*Share fewer"):
        sync(badge, small_pack(2000))
    assert badge.boot().pack.shared == 5


def test_the_watchdog_is_lengthened_on_a_badge_and_not_started_on_any_other_board(blank):
    with pytest.raises(ReadalikeError, match="not a badge yet"):
        sync(blank, small_pack(5))
    assert blank.watchdog_ms is None
    flash_badge(FolderLink(blank), Owner(small_pack(5)), NO, Options())
    sync(blank, small_pack(5))
    assert blank.watchdog_ms >= 60_000


def test_a_board_that_is_exchanged_midway_is_not_written_to(badge):
    def exchange():
        badge.chip_number = b"second"

    before = badge.files()
    with pytest.raises(ReadalikeError, match="Another board"):
        sync_badge(FolderLink(badge, between_sessions=exchange), Owner(small_pack(9)), NO)
    assert badge.files() == before


@pytest.mark.parametrize("name", ["main.py", "boot.py", "data/readings.csv", "lib/sensor.py"])
def test_flash_asks_before_erasing_someones_files_and_spares_a_memory_card(blank, name):
    for path in (blank.root / name, blank.root / "sd/photo.jpg"):
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(b"import mine")
    before = blank.files()
    with pytest.raises(Declined, match=rf"other files \({name.split('/')[0]}\)"):
        flash_badge(FolderLink(blank), Owner(small_pack(5)), NO, Options())
    assert blank.files() == before
    flash_badge(FolderLink(blank), Owner(small_pack(5)), YES, Options())
    assert [path for path, data in blank.files().items() if data == b"import mine"] == ["sd/photo.jpg"]


def test_the_wiring_is_never_guessed_and_once_chosen_it_stays(blank):
    class Chooser(Dialogue):
        def choose(self, question, options):
            assert options == ["c3-supermini", "xiao-c3", "other"]
            return "xiao-c3"

    def wired(dialogue):
        flash_badge(FolderLink(blank), Owner(small_pack(1)), dialogue, Options())
        return json.loads(blank.files()["board.json"])["name"]

    assert [wired(NO), wired(Chooser()), wired(NO)] == ["bare-esp32c3", "xiao-c3", "xiao-c3"]


@pytest.mark.parametrize(
    ("machine", "message"),
    [
        ("Raspberry Pi Pico W with RP2040", "chip is RP2040. Use a board with"),
        ("Generic ESP32S2 module with ESP32S2", "chip is ESP32S2"),
        ("Generic ESP32 module with ESP32", "atoms3 has an ESP32-S3, but .* has an ESP32. .*t-display"),
    ],
)
def test_the_wrong_chip_changes_nothing(tmp_path, machine, message):
    board = FolderBoard(tmp_path / "board", machine=machine)
    with pytest.raises(ReadalikeError, match=message):
        flash_badge(FolderLink(board), Owner(small_pack(1)), YES, Options(boards.load("atoms3")))
    assert board.changes == 0


@given(st.lists(st.integers(0, 9000), max_size=50), st.randoms())
def test_any_files_arrive_whole_in_steps_that_fit_the_heap(tmp_path_factory, sizes, chance):
    board = FolderBoard(tmp_path_factory.mktemp("any") / "board")
    noise = chance.randbytes(37) * 250
    files = {f"d/é{number}": noise[:size] for number, size in enumerate(sizes)}
    work = list(steps.writing((f"/{path}", data) for path, data in files.items()))
    assert all(len(step.payload()) < 6000 for step in work)
    FolderLink(board).call(work)
    assert {path: data for path, data in board.files().items() if path != "boot.py"} == files


def test_the_systems_log_between_replies_does_no_harm(badge):
    class Chatty(FolderLink):
        def run(self, scripts, advance):
            return super().run(scripts, advance).replace(b"\r\n", b"\r\nW (312) wifi: \xff~\r\n")

    assert sync_badge(Chatty(badge), Owner(small_pack(6)), NO).traffic.sessions == 2


@pytest.mark.parametrize("flaw", ["old", "no deflate", "no espnow", "files elsewhere"])
def test_another_python_is_replaced_only_after_a_question(blank, monkeypatch, tmp_path, flaw):
    modules = blank._modules
    blank.version = (1, 22, 2) if flaw == "old" else blank.version
    if flaw == "files elsewhere":
        monkeypatch.setattr(blank, "_statvfs", lambda _path: (0, 0, 0, 0))
    monkeypatch.setattr(
        blank, "_modules", lambda: {name: m for name, m in modules().items() if f"no {name}" != flaw}
    )
    monkeypatch.setattr(
        bootloader, "identify", lambda _port: bootloader.Found(images.CHIPS["esp32c3"], False, "")
    )
    monkeypatch.setattr(bootloader, "reset", lambda _port: None)
    (tmp_path / "image.bin").write_bytes(image(5))
    with pytest.raises(Declined, match="To erase it, pass --yes"):
        flash_badge(FolderLink(blank), Owner(small_pack(1)), NO, Options(image=tmp_path / "image.bin"))

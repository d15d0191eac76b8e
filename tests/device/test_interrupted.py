"""Wherever a sync fails, the badge starts with the old pack or the new, and no find is lost."""

import random
import shutil

import pytest

from device.support import FolderBoard, FolderLink, Owner, small_pack
from readalike.device import firmware
from readalike.device.dialogue import Dialogue
from readalike.device.flash import Options, flash_badge
from readalike.device.sync import sync_badge
from readalike.errors import ReadalikeError
from readalike.finds import FindStore
from readalike.pack import read_manifest
from readalike_badge.shell import records

OLD, NEW = small_pack(5), small_pack(60)
OLD_ID, NEW_ID = (read_manifest(pack.manifest).id for pack in (OLD, NEW))


@pytest.fixture(autouse=True)
def small_firmware(monkeypatch):
    """Two modules, so that the faults fall on the sync's own steps and not on a long listing."""
    modules = {"/main.py": b"new", "/readalike_badge/a.mpy": b"new a", "/readalike_badge/b.mpy": b"new b"}
    monkeypatch.setattr(firmware, "files", lambda _processor: modules)


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _file: None)


class Trial:
    def __init__(self, folder):
        shutil.rmtree(folder, ignore_errors=True)
        FindStore().clear()
        self.board = FolderBoard(folder)
        OLD.write(folder / "pack")
        (folder / "readalike_badge").mkdir()
        for module in ("a", "b"):
            (folder / f"readalike_badge/{module}.mpy").write_bytes(b"old")
        self.made = [self.board.find() for _ in range(3)]
        self.booted = set()

    def restart_and_check(self):
        """The badge runs between any two sessions, and finds something more."""
        badge = self.board.boot()
        assert not badge.problem
        badge.pack.verify()
        assert badge.pack.id in (OLD_ID, NEW_ID)
        self.booted.add(badge.pack.id)
        on_badge = (
            records.read_inbox(badge.data.read("inbox"))[-len(badge.inbox) :] if len(badge.inbox) else []
        )
        assert {find["id"] for find in on_badge} | {find.id for find in FindStore().read()} == set(self.made)
        self.made.append(self.board.find())

    def sync(self, fault=None, at=0):
        link = FolderLink(self.board, fault, at, self.restart_and_check)
        try:
            sync_badge(link, Owner(NEW), Dialogue())
        except ReadalikeError as error:
            assert not link.plugged, error
        return link

    def finish(self):
        sync_badge(FolderLink(self.board), Owner(NEW), Dialogue())
        assert [find.id for find in FindStore().read()] == self.made
        badge = self.board.boot()
        assert (badge.pack.id, len(badge.inbox)) == (NEW_ID, 0)
        files = self.board.files()
        assert {name for name in files if name.startswith(("pack/", "staging/"))} == {
            f"pack/{name}" for name in ("manifest", *NEW.pieces)
        }


@pytest.mark.filterwarnings("ignore:invalid escape sequence")  # a flipped bit can make one
def test_the_link_is_cut_or_corrupted_at_200_seeded_points(tmp_path):
    length = Trial(tmp_path / "board").sync().crossed
    chance, after_cuts, repeated = random.Random(6), set(), 0
    for point in range(200):
        fault = ("cut", "flip", "cut", "drop")[point % 4]
        trial = Trial(tmp_path / "board")
        # A fifth of the points fall on the last steps, where the switch is made.
        link = trial.sync(fault, chance.randrange(length - 1200 if point % 5 == 0 else 0, length))
        files = trial.board.files()
        assert files["readalike_badge/a.mpy"][:3] == files["readalike_badge/b.mpy"][:3]
        if fault == "cut":
            after_cuts.add(trial.board.boot().pack.id)
        else:
            assert trial.board.boot().pack.id == NEW_ID  # the same command recovers
            repeated += link.traffic.sessions > 2
        trial.finish()
    assert after_cuts == {OLD_ID, NEW_ID}
    assert repeated > 90


def test_the_power_is_cut_at_every_change_to_the_flash(tmp_path):
    whole = Trial(tmp_path / "board")
    whole.sync()
    assert whole.board.changes > 20
    for change in range(whole.board.changes):
        trial = Trial(tmp_path / "board")
        trial.board.changes_until_power_cut = change
        assert not trial.sync().plugged
        trial.finish()


def test_a_first_flash_that_was_cut_goes_on_without_a_question(blank):
    pack = Owner(small_pack(400, topics=300))
    with pytest.raises(ReadalikeError, match="check the cable"):
        flash_badge(FolderLink(blank, "cut", 62_000), pack, Dialogue(), Options())
    assert "main.py" not in blank.files()
    report = flash_badge(FolderLink(blank), pack, Dialogue(), Options())
    assert report.traffic.written < sum(map(len, pack.files.pieces.values())) - 25_000


def test_a_flash_that_stores_wrong_bytes_never_gets_the_new_pack(tmp_path, monkeypatch):
    trial = Trial(tmp_path / "board")
    monkeypatch.setattr(trial.board, "_store", lambda path, data: path.write_bytes(data[:-1] + b"?"))
    with pytest.raises(ReadalikeError, match="damaged"):
        sync_badge(FolderLink(trial.board, between_sessions=trial.restart_and_check), Owner(NEW), Dialogue())
    assert trial.booted == {OLD_ID}

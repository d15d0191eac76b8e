"""The real esptool against a mock bootloader, and the real mpremote against the MicroPython unix port."""

import json
import time
from contextlib import ExitStack
from dataclasses import replace

import pytest

from device.bare_board import bare_board
from device.support import TEXTS, Owner, image, small_pack
from readalike.device import bootloader, console, flash, images, link, survey
from readalike.device.console import Console
from readalike.device.dialogue import Dialogue
from readalike.device.link import Link, LinkBroken
from readalike.device.ports import Port
from readalike.device.sync import Declined, sync_badge
from readalike.finds import FindStore
from readalike_badge import wire

pytestmark = pytest.mark.usefixtures("micropython")


@pytest.fixture
def plug(monkeypatch, tmp_path):
    """Plugs in a blank board with some chip. Its `image` is a file to install."""
    take = survey.take

    def plug_in(chip):
        machine = f"Generic module with {chip.upper()}"  # the unix port calls itself Linux
        monkeypatch.setattr(survey, "take", lambda *given: replace(take(*given), machine=machine))
        board = stack.enter_context(bare_board(chip))
        board.image = tmp_path / "micropython.bin"
        board.image.write_bytes(image(images.CHIPS[chip].number, images.CHIPS[chip].offset))
        board.link = lambda: Link(Port(board.port, board.port))
        return board

    with ExitStack() as stack:
        yield plug_in


@pytest.fixture
def running(plug):
    board = plug("esp32c3")
    board.runs = "micropython"
    flash.flash_badge(board.link(), Owner(small_pack(5)), Dialogue(), flash.Options())
    return board


@pytest.mark.parametrize(
    ("chip", "name"), [("esp32", "t-display"), ("esp32s3", "atoms3"), ("esp32c3", "c3-supermini")]
)
def test_a_blank_board_becomes_a_badge_that_alerts_and_whose_inbox_comes_back(
    run, plug, library, tables, chip, name
):
    board = plug(chip)
    status, output, errors = run("flash", "--port", board.port, "--image", board.image, "--board", name)
    assert (status, board.writes) == (0, 1), errors
    assert "1 document on the air" in output
    verify = ("verify-flash", {"esp32": "0x1000"}.get(chip, "0"), str(board.image))
    assert bootloader._esptool(board.link().port, *verify)[0]

    frame = wire.summaries_frame(tables[0].id, tables[0].summarize([TEXTS["birds"] * 3]))
    with Console(board.link().port) as line:
        deadline = time.monotonic() + 90  # the frame is lost whenever the radio sleeps
        while not line.status()["inbox"] and time.monotonic() < deadline:
            board.bench.transmit(bytes(frame))

    assert "1 new find" in run("sync", "--port", board.port)[1]
    (find,) = json.loads(run("inbox", "--json")[1])
    assert (find["topic"], find["own_document"]) == ("home birds", "Raptors")


def test_an_image_for_another_chip_and_other_firmware_are_both_left_alone(run, plug, monkeypatch):
    board = plug("esp32c3")
    options = flash.Options(image=board.image)
    bootloader.install(
        board.link().port, bootloader.Found(images.CHIPS["esp32c3"], True, ""), board.image, int
    )
    board.runs = "other firmware"
    monkeypatch.setattr(console, "PATIENCE_S", 0.2)
    with pytest.raises(Declined, match="holds other firmware"):
        flash.flash_badge(board.link(), Owner(small_pack(1)), Dialogue(), options)
    board.image.write_bytes(image(9))
    status, _, errors = run("flash", "--port", board.port, "--image", board.image, "--yes")
    assert "is for an ESP32-S3, and this board has an ESP32-C3" in errors.splitlines()[-1]
    assert (status, board.writes) == (1, 1)


def test_a_board_that_stays_in_download_mode_is_reset_by_hand_after_its_finds_are_saved(running, monkeypatch):
    class Hand(Dialogue):
        def tell(self, message):
            if "Press the reset button" in message:
                assert [find.topic for find in FindStore().read()] == ["Owls"]
                running.runs = "micropython"

    keep_a_find(running)
    running.stays_in_download_mode = True
    monkeypatch.setattr(flash, "FIRST_START_S", 0.3)
    options = flash.Options(image=running.image, reinstall=True)
    report = flash.flash_badge(running.link(), Owner(small_pack(6)), Hand(), options)
    assert (report.installed, report.status["shared"]) == ("micropython.bin", 6)


def test_damaged_bytes_and_a_pulled_cable(running, monkeypatch):
    keep_a_find(running)
    running.flip_at = 5000
    report = sync_badge(running.link(), Owner(small_pack(60)), Dialogue())
    assert (running.flip_at, report.traffic.sessions, report.status["shared"]) == (None, 4, 60)

    running.cut_at = 7000
    with monkeypatch.context() as patch, pytest.raises(LinkBroken, match="check the cable"):
        patch.setattr(console, "PATIENCE_S", 3)
        sync_badge(running.link(), Owner(small_pack(90)), Dialogue())
    running.plugged = True
    with Console(running.link().port) as line:
        assert line.status(5)["shared"] == 60
    assert sync_badge(running.link(), Owner(small_pack(90)), Dialogue()).status["shared"] == 90
    assert [find.topic for find in FindStore().read()] == ["Owls"]


def test_a_board_that_restarts_whenever_its_port_opens(running, monkeypatch):
    running.deaf_after_opening_s = 0.5
    monkeypatch.setattr(link, "BOOT_S", 1.0)
    monkeypatch.setattr(link, "QUIET_S", 4.0)
    report = sync_badge(running.link(), Owner(small_pack(6)), Dialogue())
    assert report.status["shared"] == 6
    assert report.traffic.sessions > 2


def keep_a_find(board):
    from readalike_badge.shell import records

    find = {"n": 1, "id": "ab", "kind": "alert", "topic": "Owls", "keywords": []}
    (board.bench.flash / "data/inbox").write_bytes(records.inbox_line(find))

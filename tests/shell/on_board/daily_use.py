"""What a wearer does in a day, by the buttons."""

import os

from hardware.chip import chip
from rig import (
    ASLEEP_MS,
    STARTED_MS,
    Neighbour,
    alert,
    choose,
    flashes,
    frame_about,
    hold,
    inbox,
    keep_sending,
    on,
    open_menu,
    page,
    tap,
    title,
    until,
)

from firmware.support import SPACE


@on("all")
def a_sleeping_badge_alerts_on_a_neighbour(board):
    yield ASLEEP_MS
    assert not (any(chip.led()) or (chip.panel and chip.panel.lit()))
    yield from alert()
    assert inbox()[0]["topic"] == "Space" and inbox()[0]["own_document"].startswith("Space")
    count = yield from flashes(3000)  # four a second, but a start of the radio can join two
    assert 9 <= count <= 13 if "led" in chip.board else not count, count
    assert not chip.panel or chip.panel.lit()
    assert chip.chirps == ("buzzer_pin" in chip.board)
    assert chip.slept_ms and not board.resets


@on("c3-supermini")
def alone_it_sleeps_most_of_the_time_and_writes_nothing(board):
    chip.version = (1, 29)
    yield ASLEEP_MS
    writes, slept_ms = board.writes, chip.slept_ms
    yield 1_200_000
    assert chip.slept_ms - slept_ms > 0.88 * 1_200_000 and board.writes == writes
    assert len({address for address, _, _ in board.sent}) == 2


@on("xiao-c3")
def the_processor_rests_while_the_radio_listens(board):
    yield ASLEEP_MS
    board.app.badge.core.schedule.hold(board.app.badge.now, 10_000, True)
    yield from until(lambda: chip.station, 10_000)
    chip.spun_us = 0
    yield 5000
    assert chip.station and chip.spun_us < 500_000


@on("heltec-v3")
def an_unseen_alert_waits_behind_a_blink_and_a_press_in_the_dark_only_shows_it(board):
    yield STARTED_MS
    yield from alert()
    yield 21_000
    assert not chip.panel.lit() and (yield from flashes(8000)) == 2
    yield from hold()
    assert title(board) == "A match nearby" and not board.app.badge.core.meeting
    yield 16_000
    assert (yield from flashes(8000)) == 0


@on("m5stickc-plus2", "s3-devkitc-1", "c3-supermini")
def waving_warmer_and_swapping(board):
    yield STARTED_MS
    other = Neighbour(board, contact="Ada")
    yield from other.run(lambda: title(board) == "A match nearby")
    yield 1100
    yield from hold()
    yield from other.run(lambda: other.badge.core.meeting and page(board).corner != "searching")
    theirs = other.badge.core.meeting.view()
    assert (title(board), page(board).word) == (theirs["colour"], theirs["word"])
    far = yield from flashes(4000)
    other.rssi = -45
    yield from other.run(lambda: page(board).corner == "warmer" and page(board).blink[3] < 400)
    assert (yield from flashes(4000)) > 2 * far
    other.badge.core.swap()
    yield from other.run(lambda: "offer" in page(board).text[0])
    assert not other.badge.seen("card")
    yield from hold()
    yield from other.run(lambda: other.badge.seen("card") and title(board) == "Swapped")
    assert other.badge.seen("card")[0]["contact"] == "Zoë" and inbox()[-1]["contact"] == "Ada"


@on("t-display")
def a_hold_meant_for_another_page_never_agrees_to_a_swap(board):
    yield STARTED_MS
    other = Neighbour(board)
    yield from other.run(lambda: other.badge.seen("alert"))
    other.badge.core.wave(other.badge.seen("alert")[0])
    other.badge.core.swap()
    yield from other.run(lambda: page(board) and page(board).word)
    chip.press(900)
    ends = chip.now_ms() + 5000
    yield from other.run(lambda: chip.now_ms() > ends)
    assert not other.badge.seen("card")
    while not page(board).options:
        yield from tap()
    yield from choose(board, "End")
    assert not board.app.badge.core.meeting and not board.app.badge.menu.pinned


@on("t-display", "c3-supermini")
def settings_outlast_a_power_cut_and_listen_only_is_silent(board):
    yield STARTED_MS
    for label in ("Listen only", "Alerts"):
        yield from open_menu(board)
        yield from choose(board, label)
    board.cut_power()
    yield 10
    board.sent.clear()
    yield STARTED_MS
    assert not board.app.probe()
    yield 15_000
    assert not board.sent and board.app.badge.core.strictness == 2


@on("c3-supermini")
def one_led_counts_the_place_in_a_list(board):
    yield STARTED_MS
    yield from open_menu(board)
    for place in (1, 2, 3):
        assert (yield from flashes(2 * page_period(board))) == 2 * place
        yield from tap()


def page_period(board):
    return board.app.badge.blink()[3]


@on("m5stickc-plus2")
def the_second_button_chooses_and_mute_outlasts_a_power_cut(board):
    yield STARTED_MS + 500
    yield from tap(button=1)
    board.cut_power()
    yield STARTED_MS
    assert "muted 60 min" in page(board).text[2]
    ends = chip.now_ms() + 15_000
    yield from keep_sending(frame_about(SPACE), lambda: chip.now_ms() > ends)
    assert not inbox() and not chip.chirps


@on("atoms3")
def the_inbox_is_paged_and_not_this_again_is_heeded(board):
    chip.version = (1, 29)
    yield STARTED_MS
    yield from alert()
    yield from tap()
    yield from choose(board, "Close")
    yield from open_menu(board)
    yield from choose(board, "Inbox (1)")
    assert (title(board), page(board).corner) == ("Match", "1/1")
    yield from hold()
    yield from choose(board, "Not this again")
    yield 130_000
    ends = chip.now_ms() + 20_000
    yield from keep_sending(frame_about(SPACE, seed=5), lambda: chip.now_ms() > ends, sender=9)
    assert len(inbox()) == 1 and board.app.badge.core.counters["matches"] > 1


@on("heltec-v3")
def an_unknown_table_is_noted_once_and_another_key_is_told(board):
    yield STARTED_MS
    foreign = frame_about(SPACE, table=b"stranger")
    for _ in range(2):
        yield from keep_sending(foreign, lambda: board.app.badge.notice)
        board.cut_power()
        yield STARTED_MS
    assert [(find["kind"], find["table"]) for find in inbox()] == [("table", b"stranger".hex())]
    yield from keep_sending(b"rA\x01\x81" + bytes(66), lambda: title(board) == "Other group nearby")


@on("t-display", "c3-supermini")
def a_wipe_leaves_no_trace_on_the_chip_even_if_the_power_is_cut(board):
    yield STARTED_MS
    yield from alert()
    secrets = (b"example.org", "Zoë".encode(), b'"own_document"')
    assert all(secret in board.memory for secret in secrets)
    yield from tap()
    yield from until(lambda: not page(board), 20_000)
    yield from open_menu(board)
    yield from choose(board, "Wipe")
    yield from choose(board, "Yes")
    board.cut_at_write = board.writes + 200
    yield from hold()
    yield 5000
    assert (
        board.resets == ["soft", "power cut"] and not os.listdir("/pack") and "wiping" not in os.listdir("/")
    )
    assert not any(secret in board.memory for secret in secrets)
    assert not board.app.badge.core

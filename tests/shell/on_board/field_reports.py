"""Failures that people have reported from real ESP32 boards, and that a badge must survive."""

import os

from hardware.chip import FACTORY_MAC, chip
from rig import (
    ASLEEP_MS,
    STARTED_MS,
    alert,
    choose,
    driver,
    flashes,
    frame_about,
    inbox,
    interrupt,
    keep_sending,
    on,
    open_menu,
    page,
    read,
    tap,
    title,
    until,
    write,
)

from firmware.support import BAKING, SPACE, address


def radio_is_on():
    yield from until(lambda: chip.station and not chip.saves_power, 10_000, 5)


@on("c3-supermini")
def reception_that_stops_without_an_error_is_restarted(board):
    chip.version = (1, 29)
    yield STARTED_MS
    yield from keep_sending(b"noise", lambda: board.app.radio.received)
    chip.deaf = True
    yield from until(lambda: not chip.deaf, 320_000, 1000)
    yield from alert()
    yield from until(lambda: board.resets, 1_000_000, 5000)  # silence again: the heap is given back too
    assert board.resets == ["soft"]


@on("t-display")
def a_heap_that_starves_wifi_is_given_back_before_reception_stops(board):
    chip.version = (1, 29)
    yield STARTED_MS
    yield from keep_sending(b"noise", lambda: board.app.radio.received)
    yield 160_000
    assert not board.resets
    chip.free_memory = 8000
    yield from until(lambda: board.resets, 40_000, 1000)
    assert board.resets == ["soft"]


@on("c3-supermini")
def a_buffer_error_cycles_the_radio_and_keeps_the_matches(board):
    chip.version = (1, 29)
    yield STARTED_MS
    yield from alert(SPACE)
    driver().out_of_step = True
    yield from alert(BAKING, within_ms=200_000)
    sent = len(board.sent)
    yield 10_000
    assert len(board.sent) > sent and board.app.radio.restarts == 1 and not board.resets
    assert [find["topic"] for find in inbox()] == ["Space", "Baking"]


@on("s3-devkitc-1")
def half_stored_frames_are_never_read_and_a_long_one_is_survived(board):
    yield STARTED_MS
    board.app.probe()
    for number in range(1000):
        chip.hear(address(0), b"noise %d" % number)
        yield 2
    assert board.app.radio.received > 50 and board.app.radio.restarts == 0
    yield from keep_sending(bytes(1400), lambda: board.app.radio.restarts)
    yield from alert()


@on("c3-supermini")
def every_wake_sets_power_saving_off_and_the_channel(board):
    yield STARTED_MS
    board.app.badge.pack.settings["channel"] = 6
    yield ASLEEP_MS
    board.sent.clear()
    for _ in range(5):
        yield from until(lambda: not chip.station, 10_000, 5)
        yield from until(lambda: chip.station, 10_000, 5)
        yield 5
        assert (chip.channel, chip.saves_power) == (6, False)
    chip.loss = 0.8
    yield from alert(within_ms=60_000)
    assert {channel for _, _, channel in board.sent} == {6}


@on("xiao-c3")
def a_badge_that_shares_nothing_sends_nothing_and_listens(board):
    yield STARTED_MS
    board.app.badge.pack.shared = 0
    yield 100
    board.sent.clear()
    yield from alert()
    yield 10_000
    assert not board.sent and not board.app.radio.send_errors


@on("xiao-c3")
def send_errors_do_not_end_the_loop(board):
    yield from until(lambda: board.sent, 20_000)
    driver().jammed = True
    yield from until(lambda: board.app.radio.send_errors, 20_000)
    board.sent.clear()
    yield from until(lambda: board.sent, 20_000)
    assert not board.resets


@on("t-display", "heltec-v3")
def buttons_and_display_respond_in_silence_and_in_a_flood(board):
    yield ASLEEP_MS
    assert not chip.panel.lit()
    yield from tap()
    assert chip.panel.lit()
    frames = [frame_about(4, seed) for seed in range(50)]
    board.app.badge.core.schedule.hold(board.app.badge.now, 5000, True)
    yield from radio_is_on()
    chip.press(100)
    for number in range(1000):
        chip.hear(b"\x02floo" + bytes((number % 100,)), frames[number % 50])
        yield number % 3 == 0
    assert title(board) == "Menu" and board.app.radio.received > 100


@on("atoms3")
def a_newer_badge_is_noticed_and_versions_and_counts_are_shown(board):
    yield STARTED_MS
    newer = b"rA\x02" + frame_about(SPACE)[3:]
    yield from keep_sending(newer, lambda: title(board) == "Newer badges nearby")
    yield from until(lambda: board.sent, 10_000)
    yield from open_menu(board)
    yield from choose(board, "About")
    version, _, channel, counts = page(board).text
    assert version.startswith("readalike 0.") and channel == "Channel 1"
    assert counts.startswith("Sent ") and "Sent 0" not in counts and "received 0" not in counts


@on("esp32-devkitc")
def it_starts_with_wifi_left_on_and_an_access_point_up(board):
    chip.station = chip.access_point = True
    chip.channel = 11
    yield from until(lambda: board.sent, 15_000)
    sender, _, channel = board.sent[0]
    assert channel == 1 and not chip.access_point and sender != FACTORY_MAC and sender[0] & 3 == 2


@on("c3-supermini")
def a_board_that_needs_low_power_is_heard_and_a_probe_shows_a_one_way_link(board):
    yield STARTED_MS
    board.app.probe()
    yield 10_000
    probe = next(frame for _, frame, _ in board.sent if not frame.startswith(b"rA"))
    assert sum(frame == probe for _, frame, _ in board.sent) == 20
    board.app.radio.txpower_dbm = None
    yield from until(lambda: not chip.station, 10_000)
    board.sent.clear()
    board.app.probe()
    yield from keep_sending(probe, lambda: board.app.counters()["probes_heard"] >= 20)
    yield 10_000
    assert not board.sent


@on("m5stickc-plus2")
def control_c_stops_it_and_the_watchdog_leaves_time_to_copy(board):
    yield STARTED_MS
    yield from alert()
    interrupt()
    yield 600_000
    assert board.resets == ["stopped"] and not (chip.station or chip.panel.lit() or any(chip.led()))
    yield 1_300_000
    assert board.resets == ["stopped", "watchdog"] and len(inbox()) == 1 and board.app.badge.core


@on("xiao-c3")
def a_hang_ends_by_the_watchdog(board):
    yield STARTED_MS
    chip.later(0, lambda: chip.pass_time(100_000_000))
    yield 35_000
    assert board.resets == ["watchdog"] and board.app.badge.core


@on("s3-devkitc-1")
def it_stays_awake_after_a_reset_and_after_a_press(board):
    yield 19_000
    assert not chip.slept_ms
    yield 10_000
    assert chip.slept_ms
    yield from tap()
    slept_ms = chip.slept_ms
    yield 19_000
    assert chip.slept_ms == slept_ms


@on("c3-supermini", "atoms3")
def on_a_computers_native_usb_it_never_sleeps(board):
    chip.usb_host = True
    yield 70_000
    assert chip.usb_host and not chip.slept_ms
    chip.usb_host = False
    yield 30_000
    assert chip.slept_ms


@on("c3-supermini")
def a_weak_battery_is_given_rest_and_files_stay_whole(board):
    yield STARTED_MS
    yield from alert()
    yield 12_000
    stored = read("/data/inbox")
    chip.version, chip.sags, chip.radio_starts = (1, 29), True, 0
    yield 600_000
    assert 3 < chip.radio_starts < 10 and set(board.resets) == {"brown-out"}
    assert "battery" in board.app.badge.problem and (yield from flashes(4000)) == 3
    chip.sags = False
    board.sent.clear()
    yield from until(lambda: board.sent, 900_000, 1000)
    assert read("/data/inbox") == stored and not board.app.badge.problem


@on("heltec-v3")
def the_battery_is_read_on_either_revision_and_an_impossible_reading_is_unknown(board):
    chip.version = (1, 29)
    yield STARTED_MS
    for level in (0, 1):
        chip.battery_enable_level, chip.battery_mv = level, 3800 + 120 * level
        yield 36_000
        assert abs(board.app.badge.battery - (50 + 20 * level)) <= 1
    chip.battery_mv = 0
    yield 200_000
    board.sent.clear()
    yield 10_000
    assert board.app.badge.battery is None and board.sent and not board.app.badge.problem


@on("m5stickc-plus2")
def an_empty_battery_rests_the_radio_until_it_is_charged(board):
    chip.version, chip.battery_mv = (1, 29), 3200
    yield 120_000
    starts = chip.radio_starts
    yield 120_000
    assert chip.radio_starts == starts and "battery" in board.app.badge.problem
    chip.battery_mv = 3700
    yield 120_000
    assert chip.radio_starts > starts and not board.app.badge.problem


@on("xiao-c3")
def thousands_of_senders_cost_no_heap_and_no_reset(board):
    yield STARTED_MS
    board.app.probe()
    yield from radio_is_on()
    try:
        driver().peers_table.clear()
        raise AssertionError("the stand-in's table is not locked")
    except TypeError:
        pass
    for number in range(2000):
        chip.hear(b"\x02\x00" + number.to_bytes(4, "big"), b"noise")
        yield 3
        assert len(driver().peers_table) < 60
    assert board.app.radio.received > 1900 and not board.resets
    yield from alert()


@on("xiao-c3")
def a_peers_table_that_cannot_be_emptied_is_freed_by_a_reset_that_loses_nothing(board):
    chip.version, chip.unfamiliar_dicts = (1, 29), True
    yield STARTED_MS
    yield from alert()
    board.app.badge.core.mute(3600)
    session, most, number = board.app.badge.session, 0, 0
    while chip.now_ms() < 400_000:
        yield from until(lambda: chip.station, 20_000, 20)
        for _ in range(20):
            number += 1
            chip.hear(b"\x02\x00" + number.to_bytes(4, "big"), b"noise")
        yield 20
        most = max(most, len(driver().peers_table))
    assert 1 <= len(board.resets) <= 3 and set(board.resets) == {"soft"} and most <= 300
    yield STARTED_MS
    badge = board.app.badge
    assert len(inbox()) == 1 and badge.core.muted_s() > 3000 and badge.session == session


@on("c3-supermini", "heltec-v3")
def a_kernel_that_counts_wrongly_is_shown_and_nothing_is_sent(board):
    os.remove("/readalike_badge/kernel.mpy")
    write("/readalike_badge/kernel.py", b"PLANE_BYTES = 28\nweigh = None\ndef self_test(): return False")
    yield STARTED_MS
    assert "self-test" in page(board).text[0] and (yield from flashes(8000)) == 6 and not board.sent


@on("heltec-v3")
def firmware_for_another_chip_says_so(board):
    compiled = read("/readalike_badge/kernel.mpy")
    write("/readalike_badge/kernel.mpy", compiled[:2] + bytes((compiled[2] & 3 | 10 << 2,)) + compiled[3:])
    yield STARTED_MS
    assert "another chip" in page(board).text[0] and chip.panel.lit()


@on("t-display")
def a_missing_or_vanishing_pack_says_so(board):
    yield STARTED_MS
    for name in os.listdir("/pack"):
        write("/pack/" + name, b"")
    yield from until(lambda: title(board) == "Problem", 15_000)
    board.cut_power()
    yield STARTED_MS
    assert "readalike sync" in page(board).text[0] and board.resets == ["power cut"]


@on("heltec-v3")
def a_display_that_does_not_answer_leaves_a_working_badge(board):
    chip.panel = None
    yield STARTED_MS
    assert "display" in board.app.badge.problem
    yield from alert()


@on("xiao-c3")
def a_crash_is_recorded_and_the_badge_starts_again(board):
    yield STARTED_MS
    board.app.badge.core.tick = lambda now: 1 // 0
    yield 10_000
    assert board.resets == ["reset"] and "ZeroDivision" in board.app.starts.crash
    yield from alert()

"""The stored files on real littlefs, with the power cut in the middle of a write."""

import os

from hardware.chip import chip
from rig import STARTED_MS, alert, inbox, on, read, title, until, write

from readalike_badge import crowd
from readalike_badge.shell import records


@on("xiao-c3")
def a_cut_at_any_write_keeps_the_old_content_or_the_new(board):
    chip.version, cuts, step = (1, 29), 0, 1
    path = "/data/crowd-" + b"semantic".hex()
    while True:
        yield from until(lambda: "app" in board.scope, 300_000, 100)
        badge, done = board.app.badge, []
        finds, strictness = inbox(), badge.setting("strictness")
        chosen = "many" if strictness == "strict" else "strict"

        def work(badge=badge, done=done, chosen=chosen, step=step):
            board.app.starts.succeeded()
            board.cut_at_write = board.writes + step
            badge.inbox.add({"kind": "table", "table": "%016x" % step})
            done.append("find")
            badge.choose("strictness", chosen)
            done.append("setting")
            badge.data.store_crowd(b"semantic", [(step, bytes((step,)) * 30), (0, bytes((step,)) * 30)])
            badge.save()
            board.cut_at_write = 0

        chip.later(0, work)
        yield 10
        if len(board.resets) == cuts:
            break
        cuts, step = cuts + 1, step + 1
        yield from until(lambda: "app" in board.scope, 5000, 100)
        badge, after = board.app.badge, inbox()
        assert badge.core and not badge.problem and not badge.setting("listen_only")
        assert after[: len(finds)] == finds and len(after) - len(finds) in ((1,) if done else (0, 1))
        assert len(badge.inbox) == len(after)
        assert badge.setting("strictness") in ((chosen,) if "setting" in done else (strictness, chosen))
        assert all(summary == summary[:1] * 30 for summary in crowd.summaries(read(path)[4:]))
    assert cuts > 20


@on("c3-supermini")
def an_alert_wears_few_blocks(board):
    yield 15_000
    erases = board.erases
    yield from alert()
    assert 0 < board.erases - erases <= 5


@on("c3-supermini")
def a_find_made_during_a_sync_survives_it(board):
    yield STARTED_MS
    add = board.app.badge.inbox.add
    add({"kind": "table", "table": "fetched"})
    acknowledgement = records.acknowledgement(inbox()[-1]["n"])
    add({"kind": "table", "table": "later"})
    write("/data/acked", acknowledgement)
    board.cut_power()
    yield STARTED_MS
    assert len(board.app.badge.inbox) == 1 and inbox()[-1]["table"] == "later"
    write("/data/acked", records.acknowledgement(inbox()[-1]["n"]))
    board.cut_power()
    yield STARTED_MS
    assert "inbox" not in os.listdir("/data")
    yield from alert()
    assert inbox()[0]["n"] == 3


@on("heltec-v3")
def full_flash_is_reported_and_the_badge_still_alerts(board):
    yield STARTED_MS
    write("/large", bytes(4000 * (os.statvfs("/")[3] - 10)))
    try:
        for number in range(100):
            write("/%d" % number, bytes(4000))
    except OSError as error:
        assert error.errno == 28
    board.app.badge.core.pretend()
    yield 100
    assert title(board) == "Pretend match"
    board.app.badge.save()
    assert "full" in board.app.badge.problem and not board.resets

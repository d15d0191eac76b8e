"""A wearer with no computer, at the shipped main.py. The pack is that of picking/made_up.py."""

import sys

from rig import STARTED_MS, choose, hold, inbox, keep_sending, open_menu, page, tap, title, until

from readalike_badge import wire
from readalike_badge.talks import qr

ICE_TRACK = 2  # after Baking and Coffee


def on_air(board):
    del board.sent[:]
    yield 12_000
    return {frame[wire.BODY_AT :] for _, frame, _ in board.sent}


def pick_here(board):
    yield from hold()
    yield from choose(board, "Pick it")


def picks_by_button_meets_a_neighbour_and_gets_a_code(board):
    yield STARTED_MS
    assert title(board) == "Pick your talks" and not (yield from on_air(board))
    yield from tap(1 + ICE_TRACK)
    assert page(board).text == ["Ice", "4 talks, 0 picked"]
    yield from hold()
    yield from pick_here(board)
    yield from tap(2)
    yield from pick_here(board)
    assert (title(board), page(board).text) == ("Picked, 2 of 8", ["Ice 2"])

    board.cut_power()
    yield STARTED_MS
    pack = board.app.badge.pack
    summaries = [bytes(pack.talk_summary(talk)) for talk in range(pack.talks)]
    assert (yield from on_air(board)) == {summaries[8] + summaries[10]}
    yield 20_000
    frame = bytes(wire.summaries_frame(pack.tables[0].id, [summaries[0], summaries[11], summaries[19]]))
    yield from keep_sending(frame, lambda: title(board) == "A match nearby")
    assert page(board).text[0] == "They picked “Ice 3”" and len(inbox()) == 1

    yield 40_000
    yield from tap()  # the alert, which nobody saw
    yield 20_000
    yield from open_menu(board)
    yield from choose(board, "Finds as QR")
    yield 45_000
    cells, side = qr.encode(b"https://example.org/talks/Ice/3")
    surface = board.app.badge.menu.surface
    scale = 4 if surface.height == 128 else 2
    left, top = {64: (7, 7), 68: (9, 9), 128: (14, 3)}[surface.height]
    for at, cell in enumerate(cells):
        x, y = left + at % side * scale, top + at // side * scale
        assert surface.buffer[(y >> 3) * surface.width + x] >> (y & 7) & 1 != cell & 1
    yield from tap()
    assert page(board).text == ["No more finds."]
    yield 40_000
    assert [name for name in sys.modules if ".talks." in name] == ["readalike_badge.talks.picked"]


def a_ninth_talk_is_refused_and_dropping_the_last_ends_the_broadcast(board):
    yield STARTED_MS
    yield from tap()
    for _ in range(2):
        yield from hold()
        for _ in range(4):
            yield from pick_here(board)
            yield from tap()
    yield from hold()
    yield from pick_here(board)
    assert title(board) == "No room" and board.app.badge.pack.picks == tuple(range(8))
    yield from tap()
    for _ in range(8):
        yield from hold()
        yield from choose(board, "Drop it")
        yield from tap()
    assert not board.app.badge.pack.picks and not (yield from on_air(board))


def a_power_cut_at_any_write_keeps_the_earlier_picks_or_the_new(board):
    yield STARTED_MS
    yield from tap()
    yield from hold()
    yield from tap()
    yield from pick_here(board)
    board.cut_power()
    for cuts in range(100):
        yield from until(lambda: "app" in board.scope, 300_000, 100)
        yield STARTED_MS
        assert board.app.badge.core and board.app.badge.pack.picks in ((1,), (1, 0))
        board.app.starts.succeeded()
        yield from open_menu(board)
        yield from choose(board, "Pick talks")
        yield from tap()
        yield from hold()
        yield from hold()
        before, resets = board.app.badge.pack.picks, len(board.resets)
        board.cut_at_write = board.writes + cuts + 1
        yield from hold()  # picks the first talk, or drops it
        board.cut_at_write = 0
        if len(board.resets) == resets:
            break
    assert cuts > 3 and {before, board.app.badge.pack.picks} == {(1,), (1, 0)}


def each_row_feeds_the_dog(board):
    yield STARTED_MS
    badge, fed = board.app.badge, []
    assert badge.feed == board.app.watchdog.feed
    badge.feed = lambda: fed.append(1)
    yield from tap()
    yield from hold()
    yield from pick_here(board)
    assert len(fed) > badge.pack.tables[0].topics


def a_board_with_no_display_stays_silent(board):
    yield STARTED_MS
    yield from tap(3)
    assert not (yield from on_air(board)) and not board.app.badge.problem

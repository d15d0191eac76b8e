"""What the scenarios share. They run on MicroPython, against the shipped main.py, in simulated time."""

import os

from hardware import espnow
from hardware.chip import chip

from firmware import support
from readalike_badge import wire
from readalike_badge.shell import records

for _name in os.listdir(support.FOLDER):  # out of reach once the board's flash is mounted
    support.readinto(_name, 0, bytearray(1))

STARTED_MS = 2000
ASLEEP_MS = 23_000


def on(*_boards):
    """Names the boards to run a scenario on. test_on_board.py reads them from the source."""
    return lambda scenario: scenario


def driver():
    return espnow.ESPNow()


def page(board):
    return board.app.badge.menu.page


def title(board):
    return page(board) and page(board).title


def read(path):
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def write(path, data):
    with open(path, "wb") as file:
        file.write(data)


def inbox():
    return records.read_inbox(read("/data/inbox"))


def until(condition, within_ms, step_ms=10):
    for _ in range(within_ms // step_ms):
        if condition():
            return
        yield step_ms
    raise AssertionError("still waiting after %d ms" % within_ms)


def tap(times=1, button=0):
    for _ in range(times):
        chip.press(100, button)
        yield 450


def hold():
    chip.press(900)
    yield 1300


def choose(board, label):
    """Tap down the list to the option that starts like this, and hold."""
    labels = [text for text, _ in page(board).options]
    yield from tap(next(place for place, text in enumerate(labels) if text.startswith(label)))
    yield from hold()


def open_menu(board):
    if board.app.badge.menu.surface and not page(board):
        yield from tap()
    while not (page(board) and page(board).options):
        yield from tap()


def frame_about(topic, seed=0, table=support.SEMANTIC):
    return bytes(wire.summaries_frame(table, [support.about(topic, seed)]))


def keep_sending(frame, condition, within_ms=30_000, sender=1):
    """A neighbour repeats a frame until it has had its effect."""
    address = support.address(sender)
    yield from until(lambda: chip.hear(address, frame) or condition(), within_ms, 20)


def alert(topic=support.SPACE, seed=0, within_ms=30_000):
    before, started = len(inbox()), chip.now_ms()
    size = len(read("/data/inbox"))
    frame = frame_about(topic, seed)
    yield from keep_sending(frame, lambda: _size("/data/inbox") > size, within_ms, sender=topic + 1)
    yield 1500
    assert [find["kind"] for find in inbox()[before:]] == ["alert"], chip.now_ms() - started


def _size(path):
    try:
        return os.stat(path)[6]
    except OSError:
        return 0


def flashes(ms):
    """How often the LED comes on in that time."""
    count, was_lit = 0, any(chip.led())
    for _ in range(ms // 10):
        yield 10
        count += any(chip.led()) and not was_lit
        was_lit = any(chip.led())
    return count


def interrupt():
    def control_c():
        raise KeyboardInterrupt

    chip.later(0, control_c)


class Neighbour:
    """Another badge's core in range of the board, listening all the time."""

    def __init__(self, board, **settings):
        self.badge, self.rssi = support.Badge(seed=7, **settings), -70
        self._board, self._heard = board, len(board.sent)

    def run(self, condition, within_ms=30_000):
        yield from until(lambda: self._step() or condition(), within_ms)

    def _step(self):
        badge, sent = self.badge, self._board.sent
        badge.now = badge.now + 10 & support.MASK
        for address, frame, _ in sent[self._heard :]:
            badge.core.receive(badge.now, address, frame, len(frame), self.rssi)
        self._heard = len(sent)
        for frame in badge.tick():
            chip.hear(badge.core.address, frame, self.rssi)

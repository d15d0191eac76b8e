"""The stand-ins in real time, as the virtual board uses them."""

import queue
import shutil
import subprocess
import threading
import time
from contextlib import contextmanager

from badge.synthetic import semantic_summary
from readalike import boards
from readalike.standins import Bench
from readalike_badge import wire
from readalike_badge.shell import records

PATIENCE_S = 60


class Running:
    def __init__(self, bench, process):
        self.bench, self._process, self._events = bench, process, queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        for line in self._process.stdout:
            self._events.put(records.read_line(line) or {"event": None})

    def ask(self, line, event):
        self._process.stdin.write(line + b"\n")
        self._process.stdin.flush()
        while (answer := self._events.get(timeout=PATIENCE_S))["event"] != event:
            pass
        return answer


@contextmanager
def running(folder, board_files, name):
    board = boards.load(name)
    bench = Bench(folder / name, air=folder / "air", chip=board.chip)
    shutil.copytree(board_files, bench.flash, dirs_exist_ok=True)
    (bench.flash / "board.json").write_bytes(board.config())
    with subprocess.Popen(bench.command(), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            badge = Running(bench, process)
            assert badge.ask(b"", "status")["problem"] is None
            yield badge
        finally:
            process.kill()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_serial_lines_buttons_and_screen(tmp_path, board_files):
    with running(tmp_path, board_files, "m5stickc-plus2") as badge:
        test = badge.ask(b"selftest", "selftest")
        assert test["ok"] and test["pack_ok"] and test["kernel"] == "viper"
        for nonsense in (b"\xff\xfe", b"x" * 2000, b"hear zz", b"pretend 0", b"pretend " + b"00" * 290):
            assert badge.ask(nonsense, "error")["text"]
        assert badge.ask(b"pretend", "alert")["pretend"]
        eventually(lambda: badge.bench.screen().pixels[0, 0, 1] == 255 and any(badge.bench.led()))
        before = badge.bench.screen().rgb
        badge.bench.press()
        eventually(lambda: badge.bench.screen().rgb != before)
        frame = wire.summaries_frame(b"semantic", [semantic_summary(1, 9)])
        assert badge.ask(b"hear " + frame.hex().encode(), "alert")["topic"] == "Baking"
        assert badge.ask(b"status", "status")["inbox"] == 1


def test_two_boards_hear_each_other(tmp_path, board_files):
    with running(tmp_path, board_files, "xiao-c3") as one, running(tmp_path, board_files, "atoms3") as other:
        for badge in (one, other):
            badge.ask(b"probe", "probe")
        for badge in (one, other):
            eventually(lambda badge=badge: badge.ask(b"status", "status")["probes_heard"])
        assert one.bench.sent() and not one.bench.watchdog_expired()

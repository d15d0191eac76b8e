"""On MicroPython: receive.py PACK JOB ROUNDS. Prints the least nanoseconds a frame, and bytes allocated."""

import gc
import os
import random
import sys
import time

from readalike_badge import wire
from readalike_badge.core import Core
from readalike_badge.pack import Pack
from readalike_badge.schedule import Schedule
from readalike_badge.schedule_duty import Duty

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FRAMES = 32
CACHED_TOPICS = 32
folder, job, rounds = sys.argv[1], sys.argv[2], int(sys.argv[3])
files: "dict[str, Any]" = {}
board: "Any" = time, gc  # their MicroPython functions are unknown to the type checker


def readinto(name: str, offset: int, buffer: bytearray) -> int:
    if name not in files:
        files[name] = open(folder + "/" + name, "rb")  # noqa: SIM115
    files[name].seek(offset)
    return files[name].readinto(buffer)


def quiet_summary(core: Core, topic: int) -> bytes:
    matcher = core.matchers[0]
    while True:
        summary = bytes([topic & 255, topic >> 8, 0, 0] + [random.getrandbits(8) for _ in range(26)])
        if matcher.score(summary) < matcher.threshold:
            return summary


def main() -> None:
    random.seed(1)
    pack = Pack(readinto)
    if "sealed" in job:
        pack.settings["group_key"] = "00" * 16
    core = Core(pack, 0, os.urandom, Schedule if "scheduled" in job else Duty)
    topics = core.matchers[0].topics if "uncached" in job else CACHED_TOPICS
    batches = [[quiet_summary(core, (7 * n + k) % topics) for k in range(7)] for n in range(FRAMES)]
    heard = [
        (b"\x02abcd" + bytes([n]), core._finish(wire.summaries_frame(pack.tables[0].id, batch, 20)))
        for n, batch in enumerate(batches)
    ]
    length = len(heard[0][1])
    sift, receive = core.matchers[0].sift, core.receive
    clock, heap = board
    used = int if "counted" in job else heap.mem_alloc  # which walks the whole heap
    least, allocated = 1 << 40, 0
    for round_ in range(rounds + 1):  # the first warms the cache
        core._allowance = FRAMES
        if "repeat" not in job:
            core._sieve.age(300 * round_)
        if "idle" in job and round_:
            continue
        before, start = used(), clock.ticks_us()
        if "score" in job:
            for _, frame in heard:
                sift(frame, 20, length, 1)
        else:
            for address, frame in heard:
                receive(0, address, frame, length, -60)
        took = clock.ticks_diff(clock.ticks_us(), start)
        if round_:
            least, allocated = min(least, took), max(allocated, used() - before)
        else:
            core.crowd.held = 0
            core.crowd.ranks[:512] = bytes(512)  # as after a while in a crowd, when few summaries are kept
    counters = core.counters
    assert not counters["matches"] + counters["dropped"] + counters["rejected"], counters
    assert "repeat" in job or counters["repeats"] <= rounds // 10, counters
    print(least * 1000 // FRAMES, allocated)


main()

"""The baseline: Searchlight with striped probing (Bakht, Trower and Kravets, 2012).

Each period has an anchor slot and a probe slot. The probe visits the even slots of the period's first
half, in a random order, and slots overflow a little. A slot opens and closes with a beacon.
"""

from collections.abc import Callable
from dataclasses import dataclass

from readalike.simulation.assumptions import Assumptions, airtime_s
from readalike.simulation.battery import C3
from readalike_badge.schedule import TURN_FRAMES
from readalike_badge.schedule_duty import SAVINGS, Duty
from readalike_badge.ticks import add, diff

_OVERFLOW_MS = 6  # room for a beacon at the edge of a neighbour's slot
_FULL_FRAME_BYTES = 230
_ANSWER_MS = 60


@dataclass(frozen=True)
class Tuning:
    slot_ms: int
    beacon_frames: int
    answers: bool = False  # beyond the paper: news is answered with a whole turn, as the default does

    def slots(self, current_ma: float, assumed: Assumptions, frames: int) -> int:
        """The longest period that draws at least this current on a C3 even if it hears nothing."""
        listening_ms = assumed.start_ms + self.slot_ms + _OVERFLOW_MS
        sending_ms = 2 * min(self.beacon_frames, frames) * airtime_s(_FULL_FRAME_BYTES) * 1000
        charge = listening_ms * C3.listen_ma + sending_ms * (C3.send_ma - C3.listen_ma)
        return max(int(2 * charge / (current_ma - C3.sleep_ma) / self.slot_ms), 4)


# The best median of those that `python tools/crowd_figures.py tuning` tries.
TUNED = {
    "pair": Tuning(55, 1, answers=True),
    "corridor": Tuning(55, 1, answers=True),
    "hall": Tuning(100, 1),
}


class Searchlight(Duty):
    def __init__(
        self,
        now: int,
        frames: int,
        getrandbits: Callable[[int], int],
        tuning: Tuning,
        current_ma: float,
        assumed: Assumptions,
    ) -> None:
        super().__init__(now, frames, getrandbits)
        self._tuning = tuning
        self._slots = slots = tuning.slots(current_ma, assumed, frames)
        self._probes = sorted(range(2, slots // 2 + 2, 2), key=lambda _: getrandbits(16))
        self._beacons = 0  # four a period
        self._period_at = self._beacon_at = add(now, self._random(slots * tuning.slot_ms))
        self._answers = 0
        self._answer_at: int | None = None

    def poll(self, now: int) -> int:
        self.allowance = SAVINGS
        return super().poll(now)

    def heard(
        self, now: int, address: bytes, frame: bytes | bytearray, at: int, size: int, novel: bool
    ) -> None:
        if novel and self._answers and self.ready and self._answer_at is None:
            self._answers -= 1
            self.wake_at = self._answer_at = add(now, 10 + self._random(16))
            self._listen(now, _ANSWER_MS)

    def _due(self, now: int) -> int:
        due = diff(self._beacon_at, now)
        return due if self._answer_at is None else min(due, diff(self._answer_at, now))

    def _act(self, now: int) -> int:
        if self._answer_at is not None and diff(self._answer_at, now) <= 0:
            self._answer_at = None
            self._listen(now, _ANSWER_MS)
            return TURN_FRAMES
        slot_ms = self._tuning.slot_ms
        period, step = divmod(self._beacons, 4)
        self._beacons += 1
        if step in (0, 2):
            self._answers = 4 * self._tuning.answers
            self._listen(now, slot_ms + _OVERFLOW_MS)
            self._beacon_at = add(self._beacon_at, slot_ms)
        elif step == 1:
            self._beacon_at = add(self._period_at, self._probes[period % len(self._probes)] * slot_ms)
        else:
            self._beacon_at = self._period_at = add(self._period_at, self._slots * slot_ms)
        return self._tuning.beacon_frames

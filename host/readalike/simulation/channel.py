"""One radio channel: carrier sense, airtime, fading, collisions and loss."""

from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass, field

import numpy as np
import simpy

from readalike.simulation.assumptions import BACKOFF_SLOTS, DIFS_S, SLOT_S, Assumptions, airtime_s
from readalike.simulation.scenarios import STEP_S

_MARGIN = 10 ** (6 / 10)  # the mean signal at the stated range, where the weakest readable is 1
_WEAKEST_DBM = -94
_DRAWS = 1 << 16

Deliver = Callable[[int, int, bytes, int], None]  # receiver, sender, frame, RSSI


@dataclass(slots=True)
class _Transmission:
    sender: int
    start: float
    end: float
    signal: np.ndarray  # its mean strength at every badge
    overlaps: list["_Transmission"] = field(default_factory=list)


class Channel:
    """A frame is one event for all its receivers, whose fates are drawn together when it ends."""

    def __init__(
        self,
        env: simpy.Environment,
        positions: np.ndarray,
        assumed: Assumptions,
        random: np.random.Generator,
        deliver: Deliver,
    ) -> None:
        badges = positions.shape[1]
        self.listens_from = np.full(badges, np.inf)
        self.listens_until = np.full(badges, np.inf)
        self.busy_s = np.zeros(len(positions))  # in each step, as sensed in the middle of the scene
        self.sent = self.collided = 0
        self._env, self._positions, self._assumed = env, positions, assumed
        self._random, self._deliver = random, deliver
        self._capture = 10 ** (assumed.capture_db / 10)
        # Drawing afresh for each frame would cost more than the rest of the channel. A lost frame fades to 0.
        fades = 10 ** (random.normal(0, assumed.fading_db, _DRAWS + badges) / 10)
        self._fades = fades * (random.random(len(fades)) >= assumed.loss)
        self._draws: list[int] = []
        self._active: list[_Transmission] = []
        self._busy_until = 0.0

    def send(self, sender: int, queue: deque[bytes]) -> Generator[simpy.Event, None, float]:
        """Send until the queue is empty, and return the time spent transmitting."""
        env, transmitting = self._env, 0.0
        while queue:
            signal, in_middle = self._signal(sender)
            clear = env.now
            while True:
                yield env.timeout(clear - env.now + DIFS_S + self._draw() % BACKOFF_SLOTS * SLOT_S)
                # One that began within this slot cannot be sensed yet: that is how neighbours collide.
                sensed = env.now - SLOT_S / 2
                ends = [t.end for t in self._active if t.start < sensed and t.signal[sender] >= 1]
                if not ends:
                    break
                clear = max(ends)
            duration = airtime_s(len(queue[0]))
            transmission = self._begin(_Transmission(sender, env.now, env.now + duration, signal), in_middle)
            yield env.timeout(duration)
            transmitting += duration
            self._end(transmission, queue.popleft())
        return transmitting

    def _draw(self) -> int:
        if not self._draws:
            self._draws = self._random.integers(_DRAWS, size=4096).tolist()
        return self._draws.pop()

    def _signal(self, sender: int) -> tuple[np.ndarray, bool]:
        places = self._positions[int(self._env.now / STEP_S)]
        range_m, exponent = self._assumed.range_m, self._assumed.path_exponent
        signal = _MARGIN * (range_m / np.maximum(np.abs(places - places[sender]), 1)) ** exponent
        in_middle = abs(places[sender]) <= range_m * _MARGIN ** (1 / exponent)
        return np.fmax(signal, 0), in_middle  # NaN, for a badge that is elsewhere, becomes 0

    def _begin(self, transmission: _Transmission, in_middle: bool) -> _Transmission:
        for other in self._active:
            other.overlaps.append(transmission)
        transmission.overlaps += self._active
        self._active.append(transmission)
        self.sent += 1
        if in_middle and transmission.end > self._busy_until:
            fresh = transmission.end - max(transmission.start, self._busy_until)
            self.busy_s[int(transmission.start / STEP_S)] += fresh
            self._busy_until = transmission.end
        return transmission

    def _end(self, transmission: _Transmission, frame: bytes) -> None:
        self._active = [other for other in self._active if other is not transmission]
        listening = (self.listens_from <= transmission.start) & (self.listens_until >= transmission.end)
        listening[transmission.sender] = False
        receivers = listening.nonzero()[0]
        at = self._draw()
        strength = transmission.signal[receivers] * self._fades[at : at + len(receivers)]
        readable = strength >= 1
        if transmission.overlaps:
            before = np.count_nonzero(readable)
            interference = np.zeros(len(receivers))
            for other in transmission.overlaps:
                rival = other.signal[receivers]
                interference += rival
                readable &= receivers != other.sender
                if other.start < transmission.start - SLOT_S:
                    readable &= rival < 1  # a receiver stays with the frame whose preamble it caught
            readable &= strength >= self._capture * interference
            self.collided += int(np.count_nonzero(readable) < before)
            transmission.overlaps = []
        levels = (10 * np.log10(strength[readable]) + _WEAKEST_DBM).astype(int)
        for receiver, level in zip(receivers[readable].tolist(), levels.tolist(), strict=True):
            self._deliver(receiver, transmission.sender, frame, level)

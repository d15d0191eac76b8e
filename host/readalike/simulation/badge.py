"""One badge: the firmware's core, and a model of the clock, processor and radio around it."""

import random
from collections import deque
from collections.abc import Callable, Generator
from functools import partial
from typing import Any

import simpy

from readalike.simulation.assumptions import RING_OVERHEAD_BYTES, SEAL_BYTES, Assumptions
from readalike.simulation.battery import Usage
from readalike.simulation.channel import Channel
from readalike_badge import events
from readalike_badge.core import Core
from readalike_badge.pack import Pack

TICKS = 1 << 30

# The driver lists every address that it hears. The main loop's limits, for where only a reset empties it.
MOST_PEERS = 300
PEERS_SPARE = 40
BETWEEN_RESETS_MS = 120_000


class Badge:
    """The processor keeps its own time, which runs ahead of the simulation's while it has a backlog.

    So a frame is given to the core as it arrives, with the time at which it will be read, and needs no event.
    """

    def __init__(
        self,
        env: simpy.Environment,
        channel: Channel,
        number: int,
        pack: Pack,
        schedule: Callable[..., Any],
        assumed: Assumptions,
        seed: int,
        seconds: float,
        sealed: bool,
        resets: bool,
    ) -> None:
        """A `sealed` badge pays the bytes and time of a group key. Its frames are not really encrypted."""
        chance = random.Random(seed)
        self.usage = Usage()
        self.matched: dict[int, float] = {}  # when each neighbour first matched, before the alert budget
        self.alerts = self.received = self.dropped = self.resets = 0
        self._env, self._channel, self._number, self._assumed = env, channel, number, assumed
        self._padding = bytes(SEAL_BYTES * sealed)
        self._frame_ms = assumed.frame_ms + assumed.seal_ms * sealed
        self._resets = resets
        self._ticks_per_s = 1000 * (1 + chance.uniform(-1, 1) * assumed.drift_ppm / 1e6)
        self._first_tick = TICKS - chance.uniform(0, 2000 * seconds)  # half the clocks wrap during the run
        self._make_core = partial(Core, pack, random=chance.randbytes, schedule=schedule)
        self._boot(0, None)
        self._free_at = 0.0  # when the processor will have done all that it has been given
        self._unread: deque[float] = deque()  # when each frame in the ring will be taken out
        self._outbox: deque[bytes] = deque()
        self._sending = False
        self._on_since: float | None = None
        self._alarm_at = self._wake_at = 0.0
        self._alarm: simpy.Event | None = None
        self._set_alarm(0)

    def receive(self, sender: int, address: bytes, frame: bytes, rssi: int) -> None:
        now, unread, assumed = self._env.now, self._unread, self._assumed
        while unread and unread[0] <= now:
            unread.popleft()
        full = len(self._peers) >= MOST_PEERS
        if (len(unread) + 1) * (len(frame) + RING_OVERHEAD_BYTES) > assumed.ring_bytes or full:
            self.dropped += 1
            return
        self.received += 1
        if self._resets:
            self._peers.add(address)
        arrived = self._ticks(now)
        if self._free_at > now:
            now = self._free_at
            unread.append(now)
        core = self.core
        counters, planned = core.counters, core.schedule.wake_at
        scored, misses = counters["scored"], counters["misses"]
        core.receive(arrived, address, frame, len(frame) - len(self._padding), rssi)
        scored, misses = counters["scored"] - scored, counters["misses"] - misses
        self._free_at = now
        if scored or core.schedule.wake_at != planned:
            self._work(self._frame_ms + scored * assumed.score_ms + misses * assumed.miss_ms)
            self._pass(sender)
        else:  # most frames are repeats, after which a pass has nothing to do: pay for it, but skip it
            self._work(self._frame_ms + assumed.pass_ms)

    def finish(self) -> None:
        if self._on_since is not None:
            self.usage.radio_s += max(self._env.now - self._on_since, 0)

    def _boot(self, now: float, state: bytes | None) -> None:
        self.core = self._make_core(self._ticks(now), state=state)
        self.core.every_match = True
        self._peers: set[bytes] = set()
        self._may_reset_at = now + BETWEEN_RESETS_MS / 1000

    def _ticks(self, seconds: float) -> int:
        return int(self._first_tick + seconds * self._ticks_per_s) % TICKS

    def _work(self, ms: float) -> None:
        self._free_at += ms / 1000
        if self._on_since is None:
            self.usage.processor_s += ms / 1000

    def _pass(self, sender: int = -1) -> None:
        """One pass of the main loop."""
        core, assumed, began = self.core, self._assumed, self._free_at
        frames = core.tick(self._ticks(began))
        self._work(assumed.pass_ms + len(frames) * self._frame_ms)
        for kind, _ in core.take_events():
            if kind == events.MATCH:
                self.matched.setdefault(sender, began)
            elif kind == events.ALERT:
                self.alerts += 1
                self._work(assumed.alert_ms)
        if frames:
            self._outbox.extend(frame + self._padding for frame in frames)
            if not self._sending:
                self._sending = True
                self._env.process(self._send())
        wake_at = began + core.wait_ms / self._ticks_per_s
        if core.radio_on and self._on_since is None:
            self._start_radio()
        elif not core.radio_on and self._on_since is not None and not self._sending:
            self._stop_radio()
        wake_at = max(wake_at, self._free_at)
        if self._alarm is None or wake_at < self._alarm_at - 0.001:
            self._set_alarm(wake_at)
        self._wake_at = wake_at

    def _start_radio(self) -> None:
        self._on_since = self._free_at
        self._work(self._assumed.start_ms)
        self._channel.listens_from[self._number] = self._free_at
        self._channel.listens_until[self._number] = float("inf")

    def _stop_radio(self) -> None:
        assert self._on_since is not None
        self._free_at = max(self._free_at, self._env.now)
        self.usage.radio_s += self._free_at - self._on_since
        self._channel.listens_until[self._number] = self._free_at
        self._on_since = None
        self._work(self._assumed.sleep_ms)

    def _send(self) -> Generator[simpy.Event, None, None]:
        yield self._env.timeout(max(self._free_at - self._env.now, 0))
        self.usage.sending_s += yield from self._channel.send(self._number, self._outbox)
        self._sending = False
        if not self.core.radio_on and self._on_since is not None:
            self._stop_radio()

    def _set_alarm(self, at: float) -> None:
        self._alarm_at = self._wake_at = at
        self._alarm = self._env.timeout(max(at - self._env.now, 0))
        self._alarm.callbacks.append(self._ring)

    def _ring(self, alarm: simpy.Event) -> None:
        if alarm is not self._alarm:
            return
        if self._wake_at > self._alarm_at:  # put off since: cheaper to learn now than to cancel each time
            self._set_alarm(self._wake_at)
            return
        self._alarm = None
        self._free_at = max(self._free_at, self._env.now)
        nearly_full = len(self._peers) >= MOST_PEERS - PEERS_SPARE
        if nearly_full and self._free_at >= self._may_reset_at and not self._sending:
            self._reset()
        self._pass()

    def _reset(self) -> None:
        if self._on_since is not None:
            self._stop_radio()
        self.resets += 1
        self._work(self._assumed.reset_ms + self._assumed.start_ms)
        self._boot(self._free_at, self.core.save())

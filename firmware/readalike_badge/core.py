"""The badge's behaviour, free of I/O: time, frames and presses go in; frames and events come out."""

from binascii import unhexlify

from readalike_badge import events, wire
from readalike_badge.attention import Attention, Match
from readalike_badge.crowd import BATCH, Crowd
from readalike_badge.matcher import Matcher
from readalike_badge.native import const
from readalike_badge.pack import Pack
from readalike_badge.schedule import Schedule
from readalike_badge.sieve import Sieve, judge
from readalike_badge.summary import STRICTNESS
from readalike_badge.ticks import add, diff
from readalike_badge.wire import classify

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from readalike_badge.meeting import Meeting
    from readalike_badge.schedule_duty import Duty

_PASS = const(32)  # new frames between two ticks, which keeps the buttons alive in a flood
_EVENTS = const(32)
_ADDRESS_S = const(780)  # and up to 255 s more, so that the change has no rhythm
_PAST_ADDRESSES = const(4)  # a wave may come an hour after the frame that caused it
_OVERDUE_S = const(60)  # how long a change of address waits for the radio to be off
_CROWD_FLUSH_S = const(120)

# Copies of constants that the receive path would otherwise look up for every frame.
_SUMMARY_BYTES = const(30)
_SCHEDULE_AT = const(4)
_SHARES_AT = const(11)
_BODY_AT = const(20)
_REPEAT = const(1)
_DAMAGED = const(2)
_len = len  # MicroPython searches its built-ins one by one


class Core:
    FRAMES_PER_PASS = _PASS

    def __init__(
        self,
        pack: Pack,
        now_ms: int,
        random: "Callable[[int], bytes]",
        schedule: "Callable[..., Duty] | None" = None,
        state: "bytes | None" = None,
    ) -> None:
        settings = pack.settings
        self.pack, self.random = pack, random
        names = "sent received repeats scored misses matches alerts rejected foreign dropped"
        self.counters = {name: 0 for name in names.split()}  # noqa: C420
        self.matchers = [Matcher(pack, index, self.counters) for index in range(len(pack.tables))]
        self.set_strictness(STRICTNESS.index(settings.get("strictness", "normal")))
        self.listen_only = bool(settings.get("listen_only"))
        self.every_match = False
        self.attention = Attention(settings.get("alerts_per_hour", 6))
        self.crowd = Crowd(random(2))
        self.meeting: Meeting | None = None
        self.waves: list[tuple[int, bytes]] = []  # when others waved, and who: see meeting.welcome
        self.unknown_tables: list[bytes] = []
        self.noticed: list[str] = []
        self.address = b""
        self.addresses = b""  # the present one, then those before it
        self.seconds = 0  # of running, over all resets; unlike the ticks it never wraps
        self.radio_on, self.wait_ms = False, 0
        self.schedule = (schedule or Schedule)(now_ms, self._frames(), self._random_bits)
        self.now_ms = self._second_ms = now_ms
        self._seal = None
        if settings.get("group_key"):
            from readalike_badge.seal import Seal

            self._seal = Seal(unhexlify(settings["group_key"]))
        if state:
            from readalike_badge.state import restore

            restore(self, state)
        self._sieve = Sieve(self.seconds, random(1)[0])
        self._events: list[tuple[str, Any]] = []
        self._table_ids, self._tables = pack.table_ids, len(pack.tables)
        self._waiting = self.attention.waiting
        self._allowance, self._page, self._crowd_s = _PASS, 0, self.seconds
        self._alert_s = 0
        self._change_address()

    def receive(
        self, now_ms: int, address: bytes, frame: "bytes | bytearray", length: int, rssi: int
    ) -> None:
        """Take in one frame from the air. Any bytes are safe. Without a match, nothing is allocated."""
        counters = self.counters
        counters["received"] += 1
        if length > _len(frame) or _len(address) != 6:
            counters["rejected"] += 1
            return
        if self._seal:
            opened = self._seal.open(frame, length)
            if not opened:
                table = classify(frame, length, b"", 0)
                code = table if table in (wire.NOT_OURS, wire.NEWER) else wire.LOCKED
                self._receive_other(now_ms, address, frame, length, rssi, code)
                return
            frame, length = self._seal.opened, opened
        table = classify(frame, length, self._table_ids, self._tables)
        if table < 0:
            self._receive_other(now_ms, address, frame, length, rssi, table)
            return
        if not self._allowance:
            counters["dropped"] += 1
            return
        verdict = judge(frame, length, address, self._sieve.memory)
        if verdict > _REPEAT:
            counters["rejected" if verdict == _DAMAGED else "dropped"] += 1
            self.schedule.noise(address, length)
            return
        self.schedule.heard(now_ms, address, frame, _SCHEDULE_AT, length, not verdict)
        if address in self._waiting:
            self._waiting[address].heard_s = self.seconds
        if self.meeting:
            self.meeting.sense(address, rssi)
        if verdict:
            counters["repeats"] += 1
            return
        self._allowance -= 1
        counters["scored"] += length // _SUMMARY_BYTES
        if not table:
            self.crowd.held = self.crowd.offer(frame, _BODY_AT, length)
        found = self.matchers[table].sift(frame, _BODY_AT, length, frame[_SHARES_AT])
        if found:
            self._advance(now_ms)
            for match in self.matches(address, frame, table, found, rssi):
                counters["matches"] += 1
                if self.every_match:
                    self._events.append((events.MATCH, match))  # uncapped, as no badge asks for these
                self.attention.offer(match, self.seconds)

    def tick(self, now_ms: int) -> "Sequence[bytes]":
        """The frames to send now. Afterwards, `radio_on`, `wait_ms` and `address` say what else to do."""
        self._sieve.held += _PASS - self._allowance
        self._allowance = _PASS
        self._advance(now_ms)
        held = self.crowd.held
        if held and self.seconds >= self._crowd_s + (1 if held == BATCH else _CROWD_FLUSH_S):
            self._crowd_s = self.seconds
            self.emit(events.CROWD, (self.pack.tables[0].id, self.crowd.take()))
        schedule = self.schedule
        schedule.frames = self._frames()
        if self.meeting and not self.meeting.keep(now_ms):
            self.dismiss()
        count = min(schedule.poll(now_ms), schedule.frames)
        frames: Sequence[bytes] = self._next_pages(count) if count else ()
        wait_ms = diff(schedule.wake_at, now_ms)
        if self.meeting:
            frame = self.meeting.poll(now_ms) if schedule.ready else None
            if frame:
                frames = list(frames) + [self._finish(frame)]
            wait_ms = min(wait_ms, self.meeting.wait_ms(now_ms))
        elif not frames and self.seconds >= self._address_s + (_OVERDUE_S if self.radio_on else 0):
            self._change_address()
        if self._waiting:
            if self.seconds >= self._alert_s:
                self._alert()
            wait_ms = min(wait_ms, 1000 * (self._alert_s - self.seconds))
        self.radio_on, self.wait_ms = schedule.radio_on, max(wait_ms, 0)
        return frames

    def take_events(self) -> "Sequence[tuple[str, Any]]":
        if not self._events:
            return ()
        taken, self._events = self._events, []
        return taken

    def save(self) -> bytes:
        from readalike_badge.state import save

        return save(self)

    def neighbours(self) -> int:
        return self._sieve.neighbours()

    def set_strictness(self, strictness: int) -> None:
        self.strictness = strictness
        for matcher in self.matchers:
            matcher.threshold = matcher.thresholds[strictness]

    def reload(self) -> None:
        """The pack's interests and shares have changed. What is on the air is judged afresh."""
        self.dismiss()
        self.matchers.clear()  # first, so that two caches never take memory at once
        self.matchers.extend(Matcher(self.pack, index, self.counters) for index in range(self._tables))
        self.set_strictness(self.strictness)
        self._waiting.clear()
        self._sieve.forget(self.seconds)

    def mute(self, seconds: int) -> None:
        """No alerts and no waves from others for a while."""
        self.attention.muted_until_s, self._alert_s = self.seconds + seconds, 0
        self.emit(events.SAVE)

    def muted_s(self) -> int:
        return max(self.attention.muted_until_s - self.seconds, 0)

    def not_again(self, find: "dict[str, Any]") -> None:
        self.attention.dislike(wire.padded(unhexlify(find["summary"])))
        self.emit(events.SAVE)

    def wave(self, find: "dict[str, Any]") -> bool:
        """Call the badge behind a find. False if this one may not send, or the find is not a real one."""
        from readalike_badge.meeting import wave

        return not self.listen_only and wave(self, find)

    def swap(self) -> None:
        if self.meeting:
            self.meeting.agree()

    def dismiss(self) -> None:
        if self.meeting:
            self.meeting.end()
            self.meeting = None

    def pretend(self, summary: "bytes | None" = None) -> bool:
        """Play a neighbour who shares this summary, or one made to match. True if that raised an alert."""
        from readalike_badge.pretend import pretend

        return pretend(self, summary)

    def explain(self, match: Match) -> "dict[str, Any]":
        from readalike_badge.explain import explain

        return explain(self.pack, self.matchers[match.table], match)

    def matches(
        self, address: bytes, frame: "bytes | bytearray", table: int, found: int, rssi: int
    ) -> "list[Match]":
        """Those summaries of a frame that `Matcher.sift` found."""
        matcher, matches, at = self.matchers[table], [], _BODY_AT
        threshold = matcher.threshold_for(frame[_SHARES_AT])
        while found:
            if found & 1:
                summary = bytes(frame[at : at + _SUMMARY_BYTES])
                score = matcher.score(summary)
                matches.append(Match(address, summary, table, score, score - threshold, rssi))
            found, at = found >> 1, at + _SUMMARY_BYTES
        return matches

    def emit(self, kind: str, value: "Any" = None) -> None:
        if len(self._events) >= _EVENTS and kind in (events.ALERT, events.CARD):
            del self._events[0]
        if len(self._events) < _EVENTS:
            self._events.append((kind, value))

    def _receive_other(
        self, now_ms: int, address: bytes, frame: "bytes | bytearray", length: int, rssi: int, code: int
    ) -> None:
        self.schedule.noise(address, length)
        if code == wire.NOT_OURS or (code <= wire.UNKNOWN_TABLE and not wire.is_whole(frame, length)):
            self.counters["rejected"] += 1
        elif code == wire.FOR_MEETING:
            self._advance(now_ms)
            if self.meeting:
                self.meeting.receive(address, frame, length, rssi)
            elif self._is_called(frame, length):
                from readalike_badge.meeting import welcome

                welcome(self, address, frame, length, rssi)
        else:
            self.counters["foreign"] += 1
            from readalike_badge.notices import notice

            notice(self, code, frame)

    def _is_called(self, frame: "bytes | bytearray", length: int) -> bool:
        called = bytes(frame[_BODY_AT : _BODY_AT + 6])
        return (
            length >= _BODY_AT + 6 and called in self.addresses and not (self.listen_only or self.muted_s())
        )

    def _advance(self, now_ms: int) -> None:
        self.now_ms = now_ms
        passed = diff(now_ms, self._second_ms) // 1000
        if passed > 0:
            self.seconds += passed
            self._second_ms = add(self._second_ms, 1000 * passed)
            self._sieve.age(self.seconds)

    def _alert(self) -> None:
        """Alert on the best waiting match, if it is time."""
        if not self.meeting:  # the screen is in use, and so is its owner
            match = self.attention.choose(self.seconds)
            if match:
                self.counters["alerts"] += 1
                self.emit(events.ALERT, self.explain(match))
                self.emit(events.SAVE)
        self._alert_s = max(self.attention.next_s(self.seconds), self.seconds + 1)

    def _frames(self) -> int:
        return 0 if self.listen_only else (self.pack.shared + 6) // 7

    def _next_pages(self, count: int) -> "list[bytes]":
        frames, shared = [], self.pack.shared
        for _ in range(count):
            self._page = (self._page + 1) % self.schedule.frames
            body = self.pack.summaries(0, 7 * self._page, min(7, shared - 7 * self._page))
            frame = wire.encode(wire.SUMMARIES, self.pack.tables[0].id, body, shared)
            self.schedule.stamp(self.now_ms, frame, _SCHEDULE_AT)
            frames.append(self._finish(frame))
        return frames

    def _finish(self, frame: bytearray) -> bytes:
        self.counters["sent"] += 1
        return self._seal.close(frame, self.random) if self._seal else bytes(frame)

    def _change_address(self) -> None:
        fresh = self.random(7)
        self.address = bytes((fresh[0] & 0xFC | 2,)) + fresh[1:6]  # local and unicast
        self.addresses = self.address + self.addresses[: 6 * _PAST_ADDRESSES]
        self._address_s = self.seconds + _ADDRESS_S + fresh[6]
        self._page = self._random_bits(12)  # or the place in the round would link the two addresses
        self.schedule.new_address(self.now_ms)

    def _random_bits(self, bits: int) -> int:
        pair = self.random(2)
        return (pair[0] | pair[1] << 8) & (1 << bits) - 1

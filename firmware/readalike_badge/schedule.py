"""When the radio listens and sends. docs/crowds.md gives the reasoning behind each number.

Among few, a badge wakes in a pattern that meets any other badge's within 24 s, and the two answer each
other. In a crowd sending is cheap and listening dear: each badge takes a turn to send, as often as the
channel allows; a newcomer listens for as long as news keeps coming; and it introduces itself on the beat,
when everyone listens.
"""

from readalike_badge.schedule_beat import PERIOD_MS, Beat
from readalike_badge.schedule_duty import SAVINGS, Duty
from readalike_badge.ticks import add, diff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

TURN_FRAMES = 3  # whatever the library's size, so a large one gets no more of the air than a small one
CALL_EVERY_MS = 50  # frames this far apart cannot straddle a window,
CALL_FOR_MS = 6000  # and a window opens at least this often

# The header: why the frame was sent, whether the sender keeps a beat, and how far off that is.
_TURN, _ANSWER, _INTRODUCTION = 0, 1, 2
_HAS_BEAT = 4
_PHASE_MS = 16

# The gaps of a perfect difference set: every shift of its 183 slots, against itself, overlaps in one.
_GAPS = bytes((1, 2, 13, 7, 5, 14, 34, 6, 4, 33, 18, 17, 21, 8))
_SLOT_MS = 128
_WINDOW_MS = 68  # half a slot and a frame: of two windows in one slot, the earlier hears the later open
_SILENT_WINDOW_MS = 280  # a badge that sends nothing gets no answers, so it listens seldom and long

# What must be left of the savings for each kind of spending. Only arriving in a crowd may use them all.
_HALF = SAVINGS // 2  # for answering news
_RESERVE = SAVINGS * 3 // 4  # for listening longer after news
_PLENTY = SAVINGS * 15 // 16  # for second chances

_ANSWERS = 5  # in one wake, among few; others' count too, or a room that fills at once would roar
_MONOLOGUE = 20  # frames in a row from one sender, less a turn's worth each wake, past which it floods
_LINGER_MS = 70  # more listening for each new frame,
_LINGER_MOST_MS = 500  # up to this far ahead

# The load is in thousandths of the channel, over about this much listening.
_LOAD_SPAN_MS = 1500
_CROWDED = 28  # about 20 neighbours
_THINNED = 16
_TOO_LOUD = 60  # for answers
_MOST_NOISE = 120  # frames that anyone could make slow the turns to one in nine seconds, and no further
_LONGEST_TURN_MS = 40_000

_GUARD_MS = 20  # for the difference between neighbours' beats
_INTRODUCTIONS = 3
_ARRIVAL_BEATS = 10
_QUIET_BEATS = 8  # before a badge that walks among new people introduces itself again


class Schedule(Duty):
    def __init__(self, now: int, frames: int, getrandbits: "Callable[[int], int]") -> None:
        super().__init__(now, frames, getrandbits)
        self.crowded = False
        self.beat = Beat(0)
        self._busy_us = 0
        self._listened_ms = _LOAD_SPAN_MS
        self._sender = -1
        self._run = 0  # frames in a row from that sender
        self._kind = _TURN  # of the frames being sent
        self._extra = _TURN  # an answer or introduction that is due at _extra_at; _TURN if none
        self._extra_at = self._beat_at = self._turn_at = now
        self._answers = self._introductions = self._introduced = self._news = self._step = 0
        self._beats = 0  # since the crowd began
        self.new_address(now)

    def load(self) -> int:
        """Thousandths of the channel that neighbours' turns take."""
        return min(self._busy_us // self._listened_ms, 1000)

    def stamp(self, now: int, frame: bytearray, at: int) -> None:
        frame[at] = self._kind | (_HAS_BEAT if self.crowded else 0)
        frame[at + 1] = self.beat.wait(now) // _PHASE_MS if self.crowded else 0

    def heard(
        self, now: int, address: bytes, frame: "bytes | bytearray", at: int, size: int, novel: bool
    ) -> None:
        kind = frame[at] & 3
        if not self._count(address, size, kind):
            return
        # A frame is about half a step of phase old when it is read, which offsets the rounding down.
        votes = kind == _TURN and self._run == 1 and frame[at] & _HAS_BEAT
        if votes and self.beat.vote(now, frame[at + 1] * _PHASE_MS):
            self._introductions = max(self._introductions, 1)
        if kind == _ANSWER and self._run == 1 and self._answers:
            self._answers -= 1
        if kind == _INTRODUCTION:
            self._introduced += 1
        elif novel and self.ready:
            self._linger(now)
        if self.ready and self._answers and not self._extra and self._worth_answering(kind, novel):
            self._answers -= 1
            self._extra = _ANSWER
            self._extra_at = add(now, 10 + self._random(16))
            if diff(self._extra_at, self.wake_at) < 0:
                self.wake_at = self._extra_at

    def noise(self, address: bytes, size: int) -> None:
        if self.load() < _MOST_NOISE:
            self._count(address, size, _TURN)

    def new_address(self, now: int) -> None:
        self.beat.forget(self._random(PERIOD_MS))
        self._step = self._random(len(_GAPS))
        self._turn_at = add(now, self._random(PERIOD_MS))

    def save(self) -> bytes:
        """With the time spent in a crowd: a reset there is no new arrival."""
        return super().save() + bytes((self._beats,))

    def restore(self, data: bytes) -> None:
        super().restore(data)
        self._beats = data[-1]

    def _count(self, address: bytes, size: int, kind: int) -> bool:
        """Add a frame to the load, and say whether to heed it. One address cannot pass for a crowd."""
        sender = address[3] << 16 | address[4] << 8 | address[5]
        self._run = min(self._run + 1, 2 * _MONOLOGUE) if sender == self._sender else 1
        self._sender = sender
        # Only turns are a fair sample of the air: the other frames come because this badge is awake.
        if kind == _TURN and self._run <= TURN_FRAMES:
            self._busy_us = min(self._busy_us + 536 + 8 * size, 1 << 28)
        return self._run <= _MONOLOGUE

    def _worth_answering(self, kind: int, novel: bool) -> bool:
        if novel:
            return self.allowance > _HALF and self.load() < _TOO_LOUD
        # Someone known may have missed the last answer.
        return kind == _TURN and not self.crowded and self.allowance > _PLENTY

    def _linger(self, now: int) -> None:
        self._news += 1
        if self.allowance <= (0 if self.crowded and self._beats <= _ARRIVAL_BEATS else _RESERVE):
            return
        if self.frames or self.crowded:
            self._listen(now, min(max(diff(self._listen_until, now), 0) + _LINGER_MS, _LINGER_MOST_MS))
        else:
            self._listen(now, PERIOD_MS)  # it cannot ask for the sender's other frames, so it waits for them

    def _settle(self, now: int) -> None:
        if self.ready:
            self._listened_ms += min(max(diff(now, self._polled), 0), PERIOD_MS * 4)
            while self._listened_ms > _LOAD_SPAN_MS:
                self._listened_ms -= self._listened_ms >> 3
                self._busy_us -= self._busy_us >> 3
            self._judge_crowd(now)
        super()._settle(now)

    def _judge_crowd(self, now: int) -> None:
        if self.crowded:
            if self.load() < _THINNED:
                self.crowded = False
                self.beat.support = self._beats = 0
        elif self.load() >= _CROWDED:
            self.crowded = True
            self._extra, self._answers = _TURN, 0
            self._introductions = _INTRODUCTIONS if self._beats <= _ARRIVAL_BEATS else 0
            self._beat_at = add(now, self.beat.wait(now))

    def _due(self, now: int) -> int:
        due = diff(self._turn_at, now)
        if self.crowded:
            due = min(due, diff(self._beat_at, now))
        return min(due, diff(self._extra_at, now)) if self._extra else due

    def _act(self, now: int) -> int:
        if self.crowded and diff(self._beat_at, now) <= 0:
            self._attend_beat(now)
        if self._extra and diff(self._extra_at, now) <= 0:
            self._kind, self._extra = self._extra, _TURN
            if self._kind == _ANSWER:
                self._listen(now, _WINDOW_MS)
            return TURN_FRAMES
        if diff(self._turn_at, now) <= 0:
            return self._take_turn(now)
        return 0

    def _take_turn(self, now: int) -> int:
        self._kind = _TURN
        self._answers = (1 if self.crowded else _ANSWERS) if self.frames else 0
        self._run = max(self._run - TURN_FRAMES, TURN_FRAMES)
        window = _WINDOW_MS
        if self._beats and not self.crowded:
            self._beats -= 1
        if self.crowded:
            load = min(self.load(), 300)
            gap = min(3500 + load * load * load // 300, _LONGEST_TURN_MS)
            gap += self._random(gap >> 2) - (gap >> 3)
            if self.allowance > _PLENTY:
                window += gap >> 6  # what would overflow the savings goes on frames missed so far
        elif self.frames:
            self._step = (self._step + 1) % len(_GAPS)
            gap = _GAPS[self._step] * _SLOT_MS
            late = diff(now, self._turn_at)
            gap -= late if late < gap else 0
        else:
            window = _SILENT_WINDOW_MS
            gap = 3500 + self._random(2000)
        self._turn_at = add(now, gap)
        self._listen(now, window)
        return TURN_FRAMES if self.crowded else 1

    def _attend_beat(self, now: int) -> None:
        self.beat.tally()
        self._beats = min(self._beats + 1, 3 * _ARRIVAL_BEATS)
        # However the phase has moved, the next beat is between a quarter and five quarters of a period away.
        self._beat_at = add(now, PERIOD_MS // 4 + self.beat.wait(add(now, PERIOD_MS // 4)))
        spread = min(40 + 4 * self._introduced, 500)
        self._listen(now, spread + 2 * _GUARD_MS)
        if self._introductions <= -_QUIET_BEATS and self._news > 4 * TURN_FRAMES:
            self._introductions = 1
        if self._introductions > 0:
            self._extra = _INTRODUCTION
            self._extra_at = add(now, _GUARD_MS + self._random(spread))
        self._introductions = max(self._introductions - 1, -_QUIET_BEATS)
        self._introduced = self._news = 0


class AlwaysOn(Schedule):
    """For a badge on a cable: it never sleeps, and takes its turns like any other."""

    def poll(self, now: int) -> int:
        self.allowance = SAVINGS
        self._listen_until = add(now, 1000)
        return super().poll(now)

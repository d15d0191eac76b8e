"""What every schedule does: start the radio in time, and never spend more than an allowance on it."""

from readalike_badge.ticks import add, diff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# The allowance is counted in 128ths of a millisecond of listening.
LISTEN_COST = 128
SEND_COST = 8 * LISTEN_COST  # a full frame takes 2.5 ms at four times the current
INCOME = 11  # a millisecond: 8.6% of the time, or 7.2 mA on an ESP32-C3
SAVINGS = 16_000 * LISTEN_COST  # enough to hear a full hall out on arrival
OVERDRAFT = 2000 * LISTEN_COST  # for planned wakes only, so that strangers cannot spend what those need

_LONGEST_START_MS = 250
_LONGEST_GAP_MS = 60_000  # a badge that was stopped for longer is owed no more than this


class Duty:
    """The radio's switch. A schedule adds `_due`, the time to its next plan, and `_act`, which does it."""

    def __init__(self, now: int, frames: int, getrandbits: "Callable[[int], int]") -> None:
        self.frames = frames
        self.radio_on = False
        self.ready = False  # the radio has finished starting
        self.wake_at = now
        self.allowance = SAVINGS
        self._getrandbits = getrandbits
        self._polled = now
        self._start_ms = 50
        self._listen_until = now
        self._held_until = now
        self._pressed = False

    def poll(self, now: int) -> int:
        """How many summary frames to send now. Afterwards, read `radio_on` and `wake_at`."""
        self._settle(now)
        solvent = self.allowance > -OVERDRAFT
        count = 0
        if self.ready or not solvent:
            count = min(self._act(now), self.frames) if self._due(now) <= 0 else 0
            if not solvent:
                count = 0
                self._listen_until = now
            self.allowance -= count * SEND_COST
        due = max(self._due(now), 0)
        left = max(diff(self._listen_until, now), diff(self._held_until, now))
        self.radio_on = left > 0 or (solvent and due <= self._start_ms)
        if not self.radio_on:
            self.ready = False
            due -= self._start_ms if solvent else 0
        elif not self.ready:
            due = 0
        elif left > 0:
            due = min(due, left)
        self.wake_at = add(now, due)
        return count

    def hold(self, now: int, ms: int, pressed: bool) -> None:
        """Keep the radio on for a meeting. Unless the owner pressed, only as long as the allowance lasts."""
        if ms and not pressed:
            if self._pressed:
                return
            ms = min(ms, max(self.allowance, 0) // LISTEN_COST)
        self._held_until = add(now, ms)
        self._pressed = pressed
        self.wake_at = now

    def stamp(self, now: int, frame: bytearray, at: int) -> None:
        """Write the schedule's header into a summary frame."""
        frame[at] = frame[at + 1] = 0

    def heard(
        self, now: int, address: bytes, frame: "bytes | bytearray", at: int, size: int, novel: bool
    ) -> None:
        """A summary frame arrived at `now`. It is `novel` unless the same one was heard lately."""

    def noise(self, address: bytes, size: int) -> None:
        """Any other frame arrived."""

    def new_address(self, now: int) -> None:
        """Forget any timing that would link the old address to the new."""

    def save(self) -> bytes:
        """The allowance. It outlasts a reset, which a stranger with many addresses can bring about."""
        return max(self.allowance + OVERDRAFT, 0).to_bytes(3, "little")

    def restore(self, data: bytes) -> None:
        self.allowance = min(int.from_bytes(data[:3], "little") - OVERDRAFT, SAVINGS)

    def _settle(self, now: int) -> None:
        elapsed = min(max(diff(now, self._polled), 0), _LONGEST_GAP_MS)
        self._polled = now
        if self.radio_on and not self.ready:
            self.ready = True
            self._start_ms = (self._start_ms + min(elapsed, _LONGEST_START_MS) + 1) >> 1
        cost = LISTEN_COST if self.radio_on and not self._pressed else 0
        self.allowance = max(min(self.allowance + elapsed * (INCOME - cost), SAVINGS), -2 * OVERDRAFT)
        # Times that have passed move along with the clock, or they would come round again when it wraps.
        if diff(self._listen_until, now) < 0:
            self._listen_until = now
        if diff(self._held_until, now) <= 0:
            self._held_until = now
            self._pressed = False

    def _listen(self, now: int, ms: int) -> None:
        if diff(self._listen_until, now) < ms:
            self._listen_until = add(now, ms)

    def _random(self, below: int) -> int:
        return self._getrandbits(14) * below >> 14  # a small integer for any bound under 65,536

    def _due(self, now: int) -> int:
        raise NotImplementedError

    def _act(self, now: int) -> int:
        raise NotImplementedError

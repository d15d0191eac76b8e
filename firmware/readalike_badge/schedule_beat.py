"""The beat: a moment, every four seconds, at which a whole crowd listens. Badges agree on it by majority."""

PERIOD_MS = 4096  # divides the range of ticks, so a phase survives their wrapping
_MASK = PERIOD_MS - 1
_SAME_MS = 64  # phases this close are one beat, told late or by a drifting clock
_NUDGE_MS = 16  # the most that one period's votes can shift a beat
_SETTLED = 6  # periods of being outvoted before a settled beat is given up


class Beat:
    def __init__(self, phase: int) -> None:
        self.phase = phase  # the beat falls on ticks equal to this, modulo the period
        self.support = 0
        self._margin = 0
        self._agreeing = 0
        self._error = 0

    def wait(self, now: int) -> int:
        """Milliseconds to the next beat."""
        return (self.phase - now) & _MASK

    def vote(self, now: int, wait: int) -> bool:
        """Count a neighbour whose beat is `wait` ms away. True if its beat has now become ours."""
        error = (wait - self.wait(now) + PERIOD_MS // 2 & _MASK) - PERIOD_MS // 2
        if -_SAME_MS < error < _SAME_MS:
            self._margin = min(self._margin + 1, 32)
            if self._agreeing < 32:
                self._agreeing += 1
                self._error += error
            return False
        self._margin = max(self._margin - 1, -32)
        if self.support or self._margin >= 0:
            return False
        self.phase = self.phase + error & _MASK
        self._margin = self._agreeing = self._error = 0
        return True

    def tally(self) -> None:
        """Close one period's vote. However many frames it had, it moves the beat by one small step."""
        if self._margin:
            self.support = min(self.support + 1, _SETTLED) if self._margin > 0 else max(self.support - 1, 0)
        pull = self._error // (self._agreeing + 1)
        self.phase = self.phase + max(-_NUDGE_MS, min(pull, _NUDGE_MS)) & _MASK
        self._margin = self._agreeing = self._error = 0

    def forget(self, phase: int) -> None:
        """Start afresh, unless a crowd keeps this beat: a phase of one's own would be a name."""
        if self.support < _SETTLED:
            self.phase = phase
            self.support = 0

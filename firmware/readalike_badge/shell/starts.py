"""What one start tells the next.

A brown-out looks like a plain power-on. So each start is counted as failed until the radio has run for a
while, and a badge that keeps failing leaves its radio off for longer and longer.
"""

from ..native import const
from .records import NewerFormat
from .storage import Folder

_FREE_FAILURES = const(2)  # flashing, and opening the port, also cut a start short
_FIRST_REST_MS = const(15_000)
_LONGEST_REST_MS = const(900_000)


class Starts:
    def __init__(self, root: str) -> None:
        self._folder = Folder(root + "/data")
        try:
            record = self._folder.load("boots")
        except NewerFormat:
            record = {}
        self.resumed_ms = record.get("resume_ms", 0)  # not 0 after a reset that the badge chose itself
        self.session = record.get("session", 0) + (not self.resumed_ms)
        self.crash = record.get("crash", "")
        self.failures = record.get("failures", 0)
        self.on_trial = False

    def rest_ms(self) -> int:
        over = self.failures - _FREE_FAILURES - 1
        return 0 if over < 0 else min(_FIRST_REST_MS << min(over, 6), _LONGEST_REST_MS)

    def trying(self) -> None:
        self.on_trial = True
        self._store(self.failures + 1, 0)

    def succeeded(self, resume_ms: int = 0) -> None:
        self.on_trial, self.failures = False, 0
        self._store(0, resume_ms)

    def crashed(self, error: Exception) -> None:
        self.crash = repr(error)[:80]
        self._store(self.failures + 1, 0)

    def _store(self, failures: int, resume_ms: int) -> None:
        record = {"session": self.session, "failures": failures, "resume_ms": resume_ms, "crash": self.crash}
        try:
            self._folder.store("boots", record)
        except OSError:  # full flash must not keep the badge from running
            pass

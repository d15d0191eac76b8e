"""Stands in for `select`. A poll that has to wait rests the processor until the system's next tick."""

import select

from .chip import chip
from .ticks import TICK_US

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

POLLIN = select.POLLIN


class poll:
    def __init__(self) -> None:
        self._real: Any = select.poll()
        self.register = self._real.register

    def ipoll(self, timeout_ms: int) -> "Any":
        if timeout_ms:
            end_us = chip.now_us + 1000 * timeout_ms
            chip.pass_time(end_us + -end_us % TICK_US - chip.now_us)
        return self._real.ipoll(0)

"""Stands in for `time`. Its ticks wrap at 2**30, as a board's do, and first wrap soon after the start."""

from .chip import chip

TICK_US = 10_000  # of the operating system
_PERIOD = 1 << 30
_FIRST_WRAP_MS = 12_000
_CALL_US = 50  # simulated time passes even in a loop that never sleeps


def ticks_ms() -> int:
    chip.pass_time(0 if chip.link else _CALL_US)
    return stamp_ms() % _PERIOD


def stamp_ms() -> int:
    """The driver's own clock, which is 32 bits wide."""
    return chip.now_ms() + _PERIOD - _FIRST_WRAP_MS & 0xFFFFFFFF


def ticks_us() -> int:
    chip.pass_time(0 if chip.link else _CALL_US)
    return chip.now_us % _PERIOD


def ticks_add(ticks: int, delta: int) -> int:
    if not -_PERIOD // 2 < delta < _PERIOD // 2:
        raise OverflowError("ticks interval overflow")
    return (ticks + delta) % _PERIOD


def ticks_diff(later: int, earlier: int) -> int:
    return (later - earlier + _PERIOD // 2) % _PERIOD - _PERIOD // 2


def time() -> int:
    return chip.now_ms() // 1000


def sleep_us(us: int) -> None:
    chip.spun_us += min(max(us, 0), TICK_US)  # the last tick of any sleep is a busy loop
    chip.pass_time(max(us, 0))


def sleep_ms(ms: int) -> None:
    sleep_us(1000 * ms)


def sleep(seconds: float) -> None:
    sleep_us(int(1_000_000 * seconds))

"""Arithmetic on a millisecond clock that wraps at 2**30, as a board's does every 12.4 days."""

from readalike_badge.native import const

MASK = const(0x3FFFFFFF)
_HALF = const(0x20000000)


def diff(later: int, earlier: int) -> int:
    """The signed distance. No step leaves 31 bits, beyond which a board would allocate."""
    gap = later - earlier & MASK
    return gap - MASK - 1 if gap & _HALF else gap


def add(ticks: int, ms: int) -> int:
    return (ticks - MASK - 1 if ms > 0 else ticks) + ms & MASK

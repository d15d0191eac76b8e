"""On MicroPython: what the firmware's code costs in heap."""

import gc
import sys

PACKAGE = "readalike_badge"


def live() -> int:
    gc.collect()
    return gc.mem_alloc()  # type: ignore[attr-defined]


def loaded() -> "list[str]":
    return [name for name in sys.modules if name.startswith(PACKAGE)]


def make_room_for_names() -> None:
    """Names go in pools of doubling size. One that the stand-ins have filled is not the firmware's cost."""
    before, number = live(), 0
    while gc.mem_alloc() < before + 4096:  # type: ignore[attr-defined]
        before, number = live(), number + 1
        hasattr(sys, "n%d" % number)


def code(modules: "list[str]") -> int:
    """What a second copy of some modules takes."""
    first = [sys.modules.pop(name) for name in loaded()]
    before = live()
    for name in modules:
        __import__(name)
    return first and live() - before  # type: ignore[return-value]

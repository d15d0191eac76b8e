"""Stands in for `esp32`. Before MicroPython 1.27, it has no way to wake from any pin."""

from .chip import chip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WAKEUP_ALL_LOW = False
HEAP_DATA = 4


def idf_heap_info(capabilities: int) -> "list[tuple[int, int, int, int]]":
    """For each region: its size, what is free, the largest free block, and the least that was ever free."""
    half = chip.free_memory // 2
    return [(113_840, half, half, half), (80_000, half, half, half)]


def _wake_on_gpio(pins: "Any", level: bool) -> None:
    chip.wake_pins = [pin.number for pin in pins] if level == WAKEUP_ALL_LOW else []


def __getattr__(name: str) -> "Any":
    if name == "wake_on_gpio" and chip.version >= (1, 27):
        return _wake_on_gpio
    raise AttributeError(name)

"""Stands in for `neopixel`."""

from .chip import chip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .machine import Pin


class NeoPixel:
    def __init__(self, pin: "Pin", count: int) -> None:
        self._pin, self._colours = pin.number, [bytes(3)] * count

    def __setitem__(self, index: int, colour: "Sequence[int]") -> None:
        self._colours[index] = bytes(colour)

    def write(self) -> None:
        if self._pin == chip.board["led"]["pins"][0] and self._pin not in chip.held:
            red, green, blue = self._colours[0]
            chip.pixel = red, green, blue
            chip.changed()

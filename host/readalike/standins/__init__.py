"""A pretend ESP32 that runs the shipped firmware on MicroPython's unix port.

`hardware/` is its MicroPython side. A `Bench` starts it, presses its buttons and looks at it.
"""

from readalike.standins.bench import Bench

__all__ = ["Bench"]

"""The SSD1306, on I2C. A surface's buffer is already in its layout."""

from machine import I2C, Pin

from . import time
from .parts import drive
from .surface import Surface


class Display:
    def __init__(self, config: dict) -> None:
        self.surface = Surface(config["width"], config["height"])
        self._address = config["address"]
        drive(config.get("power_low"), 0)
        for level in (0, 1):
            drive(config.get("reset"), level)
            time.sleep_ms(20)
        self._bus = I2C(0, sda=Pin(config["sda"]), scl=Pin(config["scl"]), freq=400_000)
        self._command(b"\xae\xd5\x80\xa8\x3f\xd3\x00\x40")  # dark; clock; 64 rows, from the first
        self._command(b"\x20\x00\xda\x12\x81\x9f\xd9\xf1")  # page after page; row wiring; contrast; precharge
        self._command(b"\xdb\x30\xa4\xa6")  # deselect level; show the memory, not inverted
        self._command(b"\xa0\xc0" if config["rotation"] else b"\xa1\xc8")

    def show(self) -> None:
        first = (128 - self.surface.width) // 2
        self._command(bytes((0x21, first, first + self.surface.width - 1, 0x22, 0, 7)))
        self._bus.writevto(self._address, (b"\x40", self.surface.buffer))
        self._command(b"\x8d\x14\xaf")  # charge pump, then panel

    def sleep(self) -> None:
        self._command(b"\xae\x8d\x10")

    def _command(self, commands: bytes) -> None:
        self._bus.writevto(self._address, (b"\x00", commands))

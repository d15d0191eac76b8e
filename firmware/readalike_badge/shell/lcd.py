"""Colour panels on SPI that speak the MIPI display commands: ST7789, ST7735 and GC9107.

The surface is coloured and enlarged one row at a time, so no full-colour frame is ever held.
"""

import struct

from framebuf import MONO_VLSB, RGB565, FrameBuffer
from machine import SPI, Pin

from ..native import const
from . import panels, time
from .parts import drive
from .surface import Surface

# The GC9107 has no public datasheet. These are the values that M5Stack gives its panel: two commands that
# unlock the maker's registers, then supply voltages, timing and gamma. Each is a command and its bytes.
_GC9107_SETUP = (
    "fe ef b0c0 b22f b303 b619 b701 accb ab0e b404 a819 b808 e824 e948 ea22 c630 c718 "
    "f0012b233cb712176000060c17121f f1052e2d44d61517a0020d0d1a181f"
)
_SETTLE_MS = const(120)  # after a reset, and on either side of sleep


def _rgb565(colour: "tuple[int, int, int]") -> int:
    """With its bytes swapped: framebuf stores the low one first, and the panel takes the high one."""
    value = colour[0] >> 3 << 11 | colour[1] >> 2 << 5 | colour[2] >> 3
    return value >> 8 | (value & 255) << 8


class Display:
    def __init__(self, config: dict) -> None:
        self._config = config
        self._size = width, height = panels.size(config)
        self._scale = scale = panels.scale(config)
        self.surface = Surface(width // scale, (height + scale - 1) // scale)
        self._awake = False
        drive(config.get("backlight"), 0)
        drive(config.get("power_low"), 0)
        drive(config.get("cs"), 1)
        # Bus 1 exists on every chip. Left to its default, MISO would claim a pin that is in use.
        self._bus = SPI(1, baudrate=20_000_000, sck=Pin(config["sck"]), mosi=Pin(config["mosi"]), miso=None)
        for level in (0, 1):
            drive(config.get("reset"), level)
            time.sleep_ms(10)
        if "reset" not in config:
            self._command(0x01)
        time.sleep_ms(_SETTLE_MS)
        if config["driver"] == "gc9107":
            for step in map(bytes.fromhex, _GC9107_SETUP.split()):
                self._command(step[0], step[1:])
                time.sleep_ms(5)

    def show(self) -> None:
        config, (width, height) = self._config, self._size
        scan, left, top = panels.placement(config)
        if not self._awake:
            self._command(0x11)
            time.sleep_ms(_SETTLE_MS)
            self._command(0x3A, b"\x55" if config["driver"] == "st7789" else b"\x05")  # 16 bits a pixel
            self._command(0x36, bytes((scan | 8 * config["bgr"],)))
            self._command(0x20 + config["inverted"])
        self._command(0x2A, struct.pack(">HH", left, left + width - 1))
        self._command(0x2B, struct.pack(">HH", top, top + height - 1))
        self._command(0x2C, stay_selected=True)
        self._send_rows()
        self._command(0x29)
        drive(config.get("backlight"), 1)
        self._awake = True

    def sleep(self) -> None:
        drive(self._config.get("backlight"), 0)
        if self._awake:
            self._command(0x28)
            self._command(0x10)
            time.sleep_ms(_SETTLE_MS)
        self._awake = False

    def _send_rows(self) -> None:
        surface, scale, (width, height) = self.surface, self._scale, self._size
        picture = FrameBuffer(surface.buffer, surface.width, surface.height, MONO_VLSB)
        palette = FrameBuffer(bytearray(4), 2, 1, RGB565)
        dots, pixels = bytearray(2 * surface.width), bytearray(2 * width)
        row = FrameBuffer(dots, surface.width, 1, RGB565)
        # Seen as a column, and copied side by side `scale` times, a row has each of its dots repeated.
        column = FrameBuffer(dots, 1, surface.width, RGB565)
        widened = FrameBuffer(pixels, scale, surface.width, RGB565)
        for y in range(height):
            if y % scale == 0:
                palette.pixel(1, 0, _rgb565(surface.tint) if y // scale < surface.tinted_rows else 0xFFFF)
                row.blit(picture, 0, -(y // scale), -1, palette)
                for x in range(scale):
                    widened.blit(column, x, 0)
            self._bus.write(pixels)
        drive(self._config.get("cs"), 1)

    def _command(self, command: int, data: bytes = b"", stay_selected: bool = False) -> None:
        config = self._config
        drive(config["dc"], 0)
        drive(config.get("cs"), 0)
        self._bus.write(bytes((command,)))
        drive(config["dc"], 1)
        if data:
            self._bus.write(data)
        if not stay_selected:
            drive(config.get("cs"), 1)

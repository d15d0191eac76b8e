"""What the glass of a pretend display shows, given the bytes that its controller was sent."""

import json
import struct
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from readalike_badge.shell.panels import MEMORY


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: np.ndarray  # rows of (red, green, blue), as the wearer sees them

    @property
    def width(self) -> int:
        return self.pixels.shape[1]

    @property
    def height(self) -> int:
        return self.pixels.shape[0]

    @property
    def rgb(self) -> bytes:
        return self.pixels.tobytes()

    def png(self) -> bytes:
        rows = b"".join(b"\0" + row.tobytes() for row in self.pixels)
        header = b"IHDR" + struct.pack(">IIBBBBB", self.width, self.height, 8, 2, 0, 0, 0)
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
            for chunk in (header, b"IDAT" + zlib.compress(rows), b"IEND")
        )


def read_dump(dump: bytes) -> Picture:
    head, _, data = dump.partition(b"\n")
    state = json.loads(head)
    display, registers = state["display"], {int(key): value for key, value in state["registers"].items()}
    if not state["lit"]:
        glass = np.zeros((display["height"], display["width"], 3), np.uint8)
    elif display["driver"] == "ssd1306":
        glass = _oled(display, registers, data)
    else:
        glass = _lcd(display, registers, data)
        if state["inverted"] != display["inverted"]:
            glass = 255 - glass
    return Picture(np.ascontiguousarray(np.rot90(glass, display["rotation"] // 90)))


def _oled(display: dict[str, Any], registers: dict[int, list[int]], data: bytes) -> np.ndarray:
    pages = np.resize(np.frombuffer(data, np.uint8), (display["height"] // 8, display["width"]))
    dots = np.unpackbits(pages, axis=0, bitorder="little")
    # The usual modules are wired so that both directions must be reversed.
    dots = dots[:: 1 if registers.get(0xC0) == [8] else -1, :: 1 if registers.get(0xA0) == [1] else -1]
    return np.repeat(dots[:, :, None] * np.uint8(255), 3, axis=2)


def _lcd(display: dict[str, Any], registers: dict[int, list[int]], data: bytes) -> np.ndarray:
    width, height = MEMORY[display["driver"]]
    memory = np.random.default_rng(0).integers(0, 1 << 16, (height, width))  # noise until written
    (scan,) = registers.get(0x36, [0])
    view = memory[:: -1 if scan & 0x80 else 1, :: -1 if scan & 0x40 else 1]
    left, right, top, bottom = struct.unpack(">4H", bytes(registers[0x2A] + registers[0x2B]))
    window = (view.T if scan & 0x20 else view)[top : bottom + 1, left : right + 1]
    if registers.get(0x3A, [0])[0] & 7 == 5:
        sent = np.frombuffer(data, ">u2")[: window.size]
        window.flat[: sent.size] = sent
    x, y = display["offset"]
    seen = memory[y : y + display["height"], x : x + display["width"]]
    channels = [(seen >> 11) * 255 // 31, (seen >> 5 & 63) * 255 // 63, (seen & 31) * 255 // 31]
    return np.stack(channels[:: 1 if bool(scan & 8) == display["bgr"] else -1], axis=2).astype(np.uint8)

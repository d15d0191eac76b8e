"""Two badges in this process: the firmware's own core, menus and screens, on a clock that the caller moves.

The air between them loses nothing, but as on a board, a frame is heard only while the radio is on.
"""

import json
import math
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from readalike import boards
from readalike.pack import PackFiles
from readalike.standins.picture import Picture
from readalike_badge import ticks
from readalike_badge.shell import panels
from readalike_badge.shell.badge import Badge
from readalike_badge.shell.surface import Surface

_BOARD = "m5stickc-plus2"
_STEP_MS = 10
_RSSI_AT_A_METRE = -45
_DB_A_DECADE = 30
_WEAKEST_RSSI = -95


class VirtualBadge:
    def __init__(self, folder: Path, pack: PackFiles) -> None:
        self._folder = folder
        pack.write(folder / "pack")
        display = json.loads(boards.load(_BOARD).config())["display"]
        (width, height), scale = panels.size(display), panels.scale(display)
        self._surface = Surface(width // scale, math.ceil(height / scale))
        self._start(0)

    def _start(self, now: int) -> None:
        self.badge = Badge(str(self._folder), now, self._surface)
        self.badge.start()
        self.badge.menu.wake(now)

    def tick(self, now: int) -> Sequence[bytes]:
        if self.badge.wiping:
            self.erase()
            self._folder.mkdir()
            self._start(now)
        return self.badge.tick(now)

    def hear(self, now: int, sender: "VirtualBadge", frame: bytes, rssi: int) -> None:
        if (core := self.badge.core) and core.radio_on:
            core.receive(now, sender.badge.core.address, frame, len(frame), rssi)

    def screen(self) -> Picture:
        surface = self._surface
        pages = np.frombuffer(surface.buffer, np.uint8).reshape(-1, surface.width)
        dots = np.unpackbits(pages, axis=0, bitorder="little")[: surface.height] * bool(self.badge.menu.page)
        colours = np.full((surface.height, 1, 3), 255, np.uint8)
        colours[: surface.tinted_rows] = surface.tint
        return Picture(dots[:, :, None] * colours)

    def erase(self) -> None:
        self.badge.close()  # Windows cannot delete an open file
        shutil.rmtree(self._folder)


class Pair:
    def __init__(self, folder: Path, packs: Sequence[PackFiles]) -> None:
        self.badges = [VirtualBadge(folder / str(side), pack) for side, pack in enumerate(packs)]
        self.elapsed_ms = 0
        self._owed_ms = 0

    def advance(self, ms: int, metres: int) -> None:
        rssi = round(_RSSI_AT_A_METRE - _DB_A_DECADE * math.log10(max(metres, 1)))
        steps, self._owed_ms = divmod(self._owed_ms + ms, _STEP_MS)
        for _ in range(steps):
            self.elapsed_ms += _STEP_MS
            now = self.elapsed_ms & ticks.MASK
            sent = [badge.tick(now) for badge in self.badges]
            for sender, hearer, frames in zip(self.badges, reversed(self.badges), sent, strict=True):
                for frame in frames if rssi >= _WEAKEST_RSSI else ():
                    hearer.hear(now, sender, frame, rssi)

    def press(self, side: int, long: bool) -> None:
        self.badges[side].badge.menu.press(self.elapsed_ms & ticks.MASK, long)

    def switch_off(self) -> None:
        for badge in self.badges:
            badge.erase()

"""Stands in for `espnow`, with the traps of MicroPython 1.24 to 1.28 on a chip of two cores."""

import random
import struct

import uctypes

from .chip import FACTORY_MAC, chip
from .ticks import stamp_ms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_DATA_LEN = 250
_FRAME_OVERHEAD = 14
_SEND_QUEUE = 8
_LOSS_WHEN_SAVING_POWER = 0.9


class _LockedPeers(dict):
    """The table of an interpreter whose dicts are laid out in some other way."""

    def _refuse(self, *_: object) -> "Any":
        raise TypeError("the peers table is read-only")

    clear = pop = popitem = __delitem__ = _refuse


def _lock(table: dict, locked: bool) -> None:
    """Set or clear the interpreter's own `is_fixed` flag, as the driver does in C."""
    if type(table) is dict:
        flags = uctypes.bytearray_at(id(table) + struct.calcsize("P"), 1)
        flags[0] = flags[0] & ~2 | 2 * locked


class Driver:
    """The one native object behind every `ESPNow()`."""

    def __init__(self) -> None:
        self.peers_table = _LockedPeers() if chip.unfamiliar_dicts else {}
        _lock(self.peers_table, True)
        self.out_of_step = False  # every read fails, until the driver is started again
        self.jammed = False  # every send fails, likewise
        self.starts = 0
        self._ring_bytes = 526
        self._data = [None, bytearray(MAX_DATA_LEN)]  # the Python wrapper's, for `irecv`
        self._longer = bytearray(0 if chip.version < (1, 29) else 1470 - MAX_DATA_LEN)  # for the heap's sake
        self._ring: bytearray | None = None  # only for its place on the heap
        self._frames: list[tuple[bytes, bytes, int, int]] = []
        self._whole = 0
        self._peers: list[bytes] = []
        self._buffers: list[int] = []
        self._queued = self._completed = self._received = self._dropped = 0

    def config(self, *, rxbuf: int) -> None:
        self._ring_bytes = rxbuf & 0xFFFF

    def active(self, on: "bool | None" = None) -> bool:
        if on and self._ring is None:
            if not (chip.station or chip.access_point):
                raise OSError(-12396, "ESP_ERR_ESPNOW_IF")
            self._ring, self.out_of_step, self.jammed = bytearray(self._ring_bytes), False, False
            self.starts += 1
            chip.deaf = False
        elif on is False:
            self._ring, self._frames, self._whole, self._peers = None, [], 0, []
            self._queued = self._completed
        return self._ring is not None

    def add_peer(self, mac: bytes) -> None:
        self._require_active()
        if mac in self._peers:
            raise OSError(-12395, "ESP_ERR_ESPNOW_EXIST")
        self._peers.append(mac)

    def stats(self) -> "tuple[int, ...]":
        return self._queued, self._completed, 0, self._received, self._dropped

    def send(self, mac: bytes, frame: bytes, sync: bool = True) -> bool:
        self._require_active()
        if mac not in self._peers:
            raise OSError(-12393, "ESP_ERR_ESPNOW_NOT_FOUND")
        if not 0 < len(frame) <= MAX_DATA_LEN:
            raise OSError(-12390, "ESP_ERR_ESPNOW_ARG")
        if not chip.station:
            raise OSError(-12396, "ESP_ERR_ESPNOW_IF")
        if self.jammed or self._queued - self._completed >= _SEND_QUEUE:
            chip.pass_time(2_000_000)
            raise OSError(-12391, "ESP_ERR_ESPNOW_NO_MEM")
        if chip.mac == FACTORY_MAC:
            chip.misuses.append("sent from the factory address")
        self._queued += 1
        sent, start, airtime_ms = bytes(frame), chip.radio_starts, 3 * (self._queued - self._completed)

        def complete() -> None:
            self._completed = min(self._completed + 1, self._queued)
            if not chip.station or chip.radio_starts != start:
                chip.misuses.append("Wi-Fi stopped before a frame was sent")
            elif chip.on_send and chip.txpower <= chip.highest_txpower:
                chip.on_send(chip.mac, sent, chip.channel)

        chip.later(airtime_ms, complete)
        if sync:
            chip.pass_time(1000 * airtime_ms)
        return True

    def recvinto(self, into: list, timeout_ms: int = 300_000) -> int:
        self._require_active()
        if id(into[1]) not in self._buffers:
            if len(into[1]) != MAX_DATA_LEN:
                raise ValueError("invalid buffer length")
            self._buffers.append(id(into[1]))
        if not self._frames:
            chip.pass_time(1000 * timeout_ms)
            return 0
        mac, frame, rssi, arrival_ms = self._frames.pop(0)
        self.out_of_step = self.out_of_step or not self._whole or len(frame) > MAX_DATA_LEN
        if self.out_of_step:
            raise ValueError("ESPNow.recv(): buffer error")
        self._whole -= 1
        _lock(self.peers_table, False)
        self.peers_table[mac] = [rssi, arrival_ms & 0xFFFFFF]
        _lock(self.peers_table, True)
        into[0], into[1][:] = mac, frame
        if len(into) >= 4:
            into[2], into[3] = rssi, arrival_ms
        return len(frame)

    def arrive(self, mac: bytes, frame: bytes, rssi: int) -> None:
        if self._ring is None or random.random() < (
            _LOSS_WHEN_SAVING_POWER if chip.saves_power else chip.loss
        ):
            return
        used = sum(len(held[1]) + _FRAME_OVERHEAD for held in self._frames)
        if used + len(frame) + _FRAME_OVERHEAD >= len(self._ring):
            self._dropped += 1
            return
        self._frames.append((mac, frame, rssi, stamp_ms()))
        start = self.starts

        def stored() -> None:  # until then, a reader sees half a frame
            if start == self.starts and self._ring is not None:
                self._whole += 1
                self._received += 1

        chip.later(1, stored)

    def _require_active(self) -> None:
        if self._ring is None:
            raise OSError(-12389, "ESP_ERR_ESPNOW_NOT_INIT")


_drivers: "list[Driver]" = []


def ESPNow() -> Driver:
    if not _drivers:
        _drivers.append(Driver())
        chip.on_frame = _drivers[0].arrive
    return _drivers[0]


def forget() -> None:
    _drivers.clear()
    chip.on_frame = None

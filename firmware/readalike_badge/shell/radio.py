"""ESP-NOW broadcast, and the recovery from each way in which it is known to fail."""

import struct

import esp32
import espnow
import network
import uctypes

from ..native import const
from . import LEAST_FREE_BYTES, time

_BROADCAST = b"\xff" * 6
_RING_BYTES = const(4096)  # sixteen full frames
_LOCKED = const(2)
_SEND_WAIT_MS = const(30)
_SILENCE_MS = const(300_000)  # reception can stop with no error, which looks like an empty room


def free_memory() -> int:
    """The bytes that are left for Wi-Fi. Python's heap grows out of the same memory."""
    return sum(region[1] for region in esp32.idf_heap_info(esp32.HEAP_DATA))


class Radio:
    def __init__(self, txpower_dbm: "float | None") -> None:
        self.on = False
        self.address = b""
        self.txpower_dbm = txpower_dbm
        self.sent = self.received = self.send_errors = self.restarts = 0
        self.silences = 0  # restarts in a row that brought no frame
        self._unread_from = 0
        self._heard_at = time.ticks_ms()
        self._healthy = False
        network.WLAN(network.AP_IF).active(False)  # a soft reset leaves Wi-Fi as it was
        self._station = network.WLAN(network.STA_IF)
        self._station.active(True)
        self._station.active(False)
        self._now = espnow.ESPNow()
        # The module keeps a buffer of the right size for `irecv`, and a second would cost 1.5 KB.
        buffer = getattr(self._now, "_data", (None, None))[1] or bytearray(espnow.MAX_DATA_LEN)
        self.frame: list = [None, buffer, 0, 0]  # sender, bytes, dBm, arrival

    def start(self, address: bytes, channel: int) -> None:
        station = self._station
        if address != self.address:
            self._close()  # ESP-NOW may have kept the old address
            station.config(mac=address)
            self.address = address
        station.active(True)
        self.on = True
        station.config(channel=channel)
        station.config(pm=station.PM_NONE)
        if self.txpower_dbm:
            station.config(txpower=self.txpower_dbm)
        if time.ticks_diff(time.ticks_ms(), self._heard_at) > _SILENCE_MS:
            self._heard_at = time.ticks_ms()
            self.silences += 1
            self._healthy = False
        if not self._healthy:
            self._open()

    def stop(self) -> None:
        for _ in range(_SEND_WAIT_MS):
            queued, completed = self._now.stats()[:2]
            if completed >= queued:
                break
            time.sleep_ms(1)
        self.on = False
        self._station.active(False)

    def stale(self) -> bool:
        """Whether a radio that never sleeps should be started afresh."""
        return time.ticks_diff(time.ticks_ms(), self._heard_at) > _SILENCE_MS

    def starved(self) -> bool:
        return free_memory() < LEAST_FREE_BYTES

    def waiting(self) -> int:
        """Frames that are whole. Reading more could catch one that the other core is still storing."""
        return self._now.stats()[3] - self._unread_from

    def read(self) -> int:
        """Put the next frame in `frame`, and return its length: 0 if there is none."""
        try:
            length = self._now.recvinto(self.frame, 0)
        except (ValueError, OSError):  # "buffer error": the ring is out of step
            length = 0
        if not length:
            self._open()
            return 0
        self._unread_from += 1
        self.received += 1
        self.silences = 0
        self._heard_at = time.ticks_ms()
        return length

    def send(self, frame: bytes) -> bool:
        try:
            self._now.send(_BROADCAST, frame, False)
        except OSError:
            self.send_errors += 1
            self._open()
            return False
        self.sent += 1
        return True

    def peers(self) -> int:
        """Senders that the driver remembers. Each costs some 72 bytes of heap."""
        return len(self._now.peers_table)

    def forget_peers(self) -> None:
        """Empty the driver's list of senders, which it locks against Python but only needs for one read.

        A dict's second word holds its length and three flags, and the lock is the second flag. On an
        interpreter where that word reads otherwise, nothing is touched, and only a reset frees the list.
        """
        table = self._now.peers_table
        size = struct.calcsize("P")
        word = uctypes.bytearray_at(id(table) + size, size)
        if int.from_bytes(word, "little") | 1 == len(table) << 3 | _LOCKED | 1:
            word[0] ^= _LOCKED
            table.clear()

    def dropped(self) -> int:
        return self._now.stats()[4]

    def _close(self) -> None:
        self._healthy = False
        self._now.active(False)

    def _open(self) -> None:
        self.restarts += self._now.active()
        self._close()
        self._unread_from = self._now.stats()[3]
        self._now.config(rxbuf=_RING_BYTES)
        self._now.active(True)
        self._now.add_peer(_BROADCAST)
        self._healthy = True

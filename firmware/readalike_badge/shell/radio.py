"""ESP-NOW broadcast, and the recovery from each way in which it is known to fail."""

import time

import espnow
import network

from ..native import const

_BROADCAST = b"\xff" * 6
_RING_BYTES = const(4096)  # sixteen full frames
_SEND_WAIT_MS = const(30)
_SILENCE_MS = const(300_000)  # reception can stop with no error, which looks like an empty room


class Radio:
    def __init__(self, txpower_dbm: "float | None") -> None:
        self.on = False
        self.address = b""
        self.channel = 1
        self.txpower_dbm = txpower_dbm
        self.sent = self.received = self.send_errors = self.restarts = 0
        self.silences = 0  # restarts in a row that brought no frame
        self.frame: list = [None, bytearray(espnow.MAX_DATA_LEN), 0, 0]  # sender, bytes, dBm, arrival
        self._unread_from = 0
        self._heard_at = time.ticks_ms()
        self._healthy = False
        network.WLAN(network.AP_IF).active(False)  # a soft reset leaves Wi-Fi as it was
        self._station = network.WLAN(network.STA_IF)
        self._station.active(True)
        self._station.active(False)
        self._now = espnow.ESPNow()

    def start(self, address: bytes) -> None:
        station = self._station
        if address != self.address:
            self._close()  # ESP-NOW may have kept the old address
            station.config(mac=address)
            self.address = address
        station.active(True)
        self.on = True
        station.config(channel=self.channel)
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
        """Senders that the driver remembers. Each costs heap until the next reset."""
        return len(self._now.peers_table)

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

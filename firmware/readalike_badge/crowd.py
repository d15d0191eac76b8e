"""A uniform sample of the distinct summaries heard, against which the host judges what is unusual.

A salted hash gives each summary a slot and a rank, and a slot keeps the lowest rank. So hearing a summary
again changes nothing, and only the ranks need memory: the summaries go to flash.
"""

from readalike_badge.native import const, micropython, ptr8
from readalike_badge.wire import mix

SLOTS = const(512)
BATCH = const(16)  # summaries to a write
_SUMMARY_BYTES = const(30)
_RECORD_BYTES = const(32)  # a slot's number, and its summary


class Crowd:
    def __init__(self, salt: bytes) -> None:
        self.ranks = bytearray(b"\xff" * SLOTS + salt)  # two bytes of salt follow, to be saved with them
        self.held = 0
        self._batch = bytearray(BATCH * _RECORD_BYTES)

    @micropython.viper
    def offer(self, frame: object, at: int, end: int) -> int:
        """Sample the summaries from `at` to `end`. Returns how many now wait to be written."""
        ranks = ptr8(self.ranks)
        salt = ranks[SLOTS] | ranks[SLOTS + 1] << 8
        held = int(self.held)
        while at < end and held < BATCH:  # the rest get their chance when the frame is next heard afresh
            mark = int(mix(salt, at, at + _SUMMARY_BYTES, frame))
            slot = mark >> 15
            if mark >> 7 & 255 < ranks[slot]:
                ranks[slot] = mark >> 7 & 255
                batch = ptr8(self._batch)
                data = ptr8(frame)
                batch[held * _RECORD_BYTES] = slot & 255
                batch[held * _RECORD_BYTES + 1] = slot >> 8
                for place in range(_SUMMARY_BYTES):
                    batch[held * _RECORD_BYTES + 2 + place] = data[at + place]
                held += 1
            at += _SUMMARY_BYTES
        return held

    def take(self) -> "list[tuple[int, bytes]]":
        batch, end, self.held = self._batch, self.held * _RECORD_BYTES, 0
        return [
            (batch[at] | batch[at + 1] << 8, bytes(batch[at + 2 : at + _RECORD_BYTES]))
            for at in range(0, end, _RECORD_BYTES)
        ]


def summaries(data: bytes) -> "list[bytes]":
    """The summaries in a stored sample, in which slot n starts at byte 30 n and an empty slot is zeros."""
    end = min(len(data) // _SUMMARY_BYTES, SLOTS) * _SUMMARY_BYTES
    slots = (data[at : at + _SUMMARY_BYTES] for at in range(0, end, _SUMMARY_BYTES))
    return [summary for summary in slots if any(summary)]

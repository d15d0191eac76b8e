"""A uniform sample of the distinct summaries heard, against which the host judges what is unusual.

A salted hash gives each summary a slot and a rank, and a slot keeps the lowest rank. So hearing a summary
again changes nothing, and only the ranks need memory: the summaries go to flash.
"""

from readalike_badge.native import const, micropython, ptr8
from readalike_badge.wire import mix

SLOTS = const(512)
BATCH = const(16)  # summaries to a write
_SUMMARY_BYTES = const(30)


class Crowd:
    def __init__(self, salt: bytes) -> None:
        self.ranks = bytearray(b"\xff" * SLOTS + salt)  # two bytes of salt follow, to be saved with them
        self.batch: list[tuple[int, bytes]] = []

    @micropython.viper
    def offer(self, frame: object, at: int, end: int):  # type: ignore[no-untyped-def]  # noqa: ANN201
        ranks = ptr8(self.ranks)
        salt = ranks[SLOTS] | ranks[SLOTS + 1] << 8
        while at < end:
            mark = int(mix(frame, at, at + _SUMMARY_BYTES, salt))
            if mark >> 7 & 255 < ranks[mark >> 15]:
                self._keep(frame, at, mark)  # type: ignore[arg-type]
            at += _SUMMARY_BYTES

    def _keep(self, frame: bytes, at: int, mark: int) -> None:
        if len(self.batch) < 4 * BATCH:  # else it waits until its frame is heard afresh
            self.ranks[mark >> 15] = mark >> 7 & 255
            self.batch.append((mark >> 15, bytes(frame[at : at + _SUMMARY_BYTES])))

    def take(self) -> "list[tuple[int, bytes]]":
        taken, self.batch = self.batch[:BATCH], self.batch[BATCH:]
        return taken


def summaries(data: bytes) -> "list[bytes]":
    """The summaries in a stored sample, in which slot n starts at byte 30 n and an empty slot is zeros."""
    end = min(len(data) // _SUMMARY_BYTES, SLOTS) * _SUMMARY_BYTES
    slots = (data[at : at + _SUMMARY_BYTES] for at in range(0, end, _SUMMARY_BYTES))
    return [summary for summary in slots if any(summary)]

"""The repeat filter and the cap on each sender, both in fixed memory.

A sender's frames are the same in every round, so its address and the checksum in the header name a frame,
and a repeat is dropped without reading its body. Only frames whose checksum is right are remembered.
"""

from readalike_badge import wire
from readalike_badge.native import const, micropython, ptr8

NOVEL = const(0)
REPEAT = const(1)
DAMAGED = const(2)
FLOOD = const(3)

# A Bloom filter of 16,384 bits and three probes. A hall sends about 900 different frames; at 1,500, one new
# frame in 70 would pass for a repeat, so the filter starts afresh, with a salt that moves its mistakes.
_FILTER_BYTES = const(2048)
_CAPACITY = const(1500)
_FORGET_AFTER_S = const(300)

# Senders share 128 counters by the hash of their address. An honest one sends a few frames a second.
_SENDERS = const(128)
_SENDER_FRAMES = const(40)
_SENDER_PERIOD_S = const(2)

_NEIGHBOUR_BYTES = const(64)
_NEIGHBOUR_PERIOD_S = const(60)

_SENDERS_AT = const(_FILTER_BYTES)
_NEIGHBOURS_AT = const(_SENDERS_AT + _SENDERS)
_SALT_AT = const(_NEIGHBOURS_AT + _NEIGHBOUR_BYTES)
_CHECK_AT = const(8)

is_whole = wire.is_whole


@micropython.viper
def judge(frame: object, length: int, address: object, memory: object) -> int:
    """Sort a frame of summaries into NOVEL, REPEAT, DAMAGED or FLOOD, and note it in a Sieve's memory."""
    bits = ptr8(memory)
    head = ptr8(frame)
    mac = ptr8(address)
    sender = mac[5] ^ mac[4] << 1 ^ mac[3] * 3 ^ mac[2] ^ mac[1] << 1 ^ mac[0] >> 2
    sender &= 511
    bits[_NEIGHBOURS_AT + (sender >> 3)] = bits[_NEIGHBOURS_AT + (sender >> 3)] | 1 << (sender & 7)

    name = head[_CHECK_AT] | head[_CHECK_AT + 1] << 8 | head[_CHECK_AT + 2] << 16
    name = (name ^ length ^ bits[_SALT_AT] << 8 ^ sender << 16) * 0x9E3779 & 0xFFFFFFF
    first = name >> 14
    second = (name ^ name >> 14) * 0x2F5B >> 7 & 16383
    third = (name ^ name >> 11) & 16383
    if (
        bits[first >> 3] >> (first & 7)
        & bits[second >> 3] >> (second & 7)
        & bits[third >> 3] >> (third & 7)
        & 1
    ):
        return REPEAT

    sender = _SENDERS_AT + (sender & _SENDERS - 1)
    if bits[sender] >= _SENDER_FRAMES:
        return FLOOD
    bits[sender] = bits[sender] + 1
    if not is_whole(frame, length):
        return DAMAGED
    bits[first >> 3] = bits[first >> 3] | 1 << (first & 7)
    bits[second >> 3] = bits[second >> 3] | 1 << (second & 7)
    bits[third >> 3] = bits[third >> 3] | 1 << (third & 7)
    return NOVEL


@micropython.viper
def _clear(memory: object, at: int, end: int):  # type: ignore[no-untyped-def]  # noqa: ANN202
    cells = ptr8(memory)
    while at < end:
        cells[at] = 0
        at += 1


class Sieve:
    def __init__(self, seconds: int, salt: int) -> None:
        self.memory = bytearray(_SALT_AT + 1)
        self.memory[_SALT_AT] = salt
        self.held = 0
        self._forgot_s = self._senders_s = self._neighbours_s = seconds
        self._neighbours_before = 0

    def age(self, seconds: int) -> None:
        if self.held >= _CAPACITY or seconds - self._forgot_s >= _FORGET_AFTER_S:
            self.forget(seconds)
        if seconds - self._senders_s >= _SENDER_PERIOD_S:
            self._senders_s = seconds
            _clear(self.memory, _SENDERS_AT, _NEIGHBOURS_AT)
        if seconds - self._neighbours_s >= _NEIGHBOUR_PERIOD_S:
            self._neighbours_s, self._neighbours_before = seconds, self._neighbours_now()
            _clear(self.memory, _NEIGHBOURS_AT, _SALT_AT)

    def forget(self, seconds: int) -> None:
        _clear(self.memory, 0, _FILTER_BYTES)
        self.memory[_SALT_AT] = self.memory[_SALT_AT] + 1 & 255
        self.held, self._forgot_s = 0, seconds

    def neighbours(self) -> int:
        """About how many addresses were heard in the last minute or two."""
        return max(self._neighbours_before, self._neighbours_now())

    def _neighbours_now(self) -> int:
        from math import log

        cells = 8 * _NEIGHBOUR_BYTES
        used = sum(bin(self.memory[at]).count("1") for at in range(_NEIGHBOURS_AT, _SALT_AT))
        return round(cells * log(cells / max(cells - used, 1)))  # allows for addresses that share a bit

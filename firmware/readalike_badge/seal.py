"""Encrypts and authenticates frames under a group key, with AES-128-CCM (RFC 3610).

Stock firmware has AES in ECB and CBC modes only, and CCM is made of just those two. The first four bytes
of a frame stay readable, as associated data, so that a badge without the key can say why it is dark.
"""

from hashlib import sha256

from cryptolib import aes

from readalike_badge.native import const, micropython, ptr8
from readalike_badge.wire import MAX_OPEN_BYTES, SEALED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

NONCE_BYTES = const(12)
TAG_BYTES = const(8)
_CLEAR = const(4)
_ADDED = const(NONCE_BYTES + TAG_BYTES)
_ECB = const(1)
_CBC = const(2)
_MAC_FLAGS = const(0x40 | (TAG_BYTES - 2) // 2 << 3 | 14 - NONCE_BYTES)
_COUNTER_FLAGS = const(14 - NONCE_BYTES)
_BLOCKS = const(17)  # CCM's first block, the associated data, and at most 226 bytes


def derive(group_key: bytes) -> bytes:
    """The AES key: the one-step derivation of NIST SP 800-56C, with SHA-256."""
    return sha256(b"\0\0\0\x01" + group_key + b"readalike frames 1").digest()[:16]


class Seal:
    def __init__(self, group_key: bytes) -> None:
        key = derive(group_key)
        self._ecb, self._cbc = aes(key, _ECB), aes(key, _CBC, bytes(16))
        self._chain = bytearray(16)  # the last block out of _cbc, which it will mix into the next
        self._stream, self._signed = bytearray(16 * _BLOCKS), bytearray(16 * _BLOCKS)
        self._views: dict[int, tuple[memoryview, memoryview]] = {}  # kept, so that a frame allocates nothing
        self.opened = bytearray(MAX_OPEN_BYTES)

    def close(self, frame: bytearray, random: "Callable[[int], bytes]") -> bytes:
        size = len(frame) - _CLEAR
        sealed = frame + random(NONCE_BYTES) + bytes(TAG_BYTES)
        sealed[3] |= SEALED
        self._make_stream(sealed, size)
        self._sign(sealed, frame, size)
        _xor(sealed, _CLEAR, frame, _CLEAR, self._stream, 16, size)
        _xor(sealed, len(sealed) - TAG_BYTES, self._chain, 0, self._stream, 0, TAG_BYTES)
        return bytes(sealed)

    def open(self, sealed: "bytes | bytearray", length: int) -> int:
        """Decrypt into `opened`, and return the length there, or 0 unless the frame is this group's."""
        size = length - _CLEAR - _ADDED
        if not 0 < size <= MAX_OPEN_BYTES - _CLEAR or not sealed[3] & SEALED:
            return 0
        self._make_stream(sealed, size)
        opened = self.opened
        opened[0], opened[1], opened[2] = sealed[0], sealed[1], sealed[2]
        opened[3] = sealed[3] ^ SEALED
        _xor(opened, _CLEAR, sealed, _CLEAR, self._stream, 16, size)
        self._sign(sealed, opened, size)
        _xor(self._stream, 0, self._stream, 0, self._chain, 0, TAG_BYTES)
        if _xor(self._stream, 0, self._stream, 0, sealed, length - TAG_BYTES, TAG_BYTES):
            return 0
        return size + _CLEAR

    def _make_stream(self, sealed: "bytes | bytearray", size: int) -> None:
        """Block 0 of the stream masks the tag, and the rest the message."""
        blocks = (size + 15) // 16 + 2
        if blocks not in self._views:
            self._views[blocks] = (
                memoryview(self._stream)[: 16 * blocks - 16],
                memoryview(self._signed)[: 16 * blocks],
            )
        _counter_blocks(self._stream, blocks - 1, sealed, _CLEAR + size)
        view = self._views[blocks][0]
        self._ecb.encrypt(view, view)

    def _sign(self, sealed: "bytes | bytearray", plain: bytearray, size: int) -> None:
        """Leave the CBC-MAC in _chain. Mixing the old chain in beforehand restarts CBC from zero."""
        blocks, signed = (size + 15) // 16 + 2, self._signed
        _counter_blocks(signed, 1, sealed, _CLEAR + size)
        signed[0], signed[15] = _MAC_FLAGS, size
        _xor(signed, 0, signed, 0, self._chain, 0, 16)
        _copy(signed, 16, 2, sealed, 0, 0)
        signed[17] = _CLEAR
        _copy(signed, 18, 14, sealed, 0, _CLEAR)
        _copy(signed, 32, 16 * blocks - 32, plain, _CLEAR, size)
        view = self._views[blocks][1]
        self._cbc.encrypt(view, view)
        _copy(self._chain, 0, 16, signed, 16 * blocks - 16, 16)


@micropython.viper
def _counter_blocks(target: object, blocks: int, sealed: object, nonce_at: int) -> int:
    out = ptr8(target)
    nonce = ptr8(sealed)
    for block in range(blocks):
        at = block << 4
        out[at] = _COUNTER_FLAGS
        for place in range(NONCE_BYTES):
            out[at + 1 + place] = nonce[nonce_at + place]
        out[at + 13] = 0
        out[at + 14] = 0
        out[at + 15] = block
    return blocks


@micropython.viper
def _copy(target: object, at: int, room: int, source: object, start: int, size: int) -> int:
    """Fill `room` bytes with `size` from the source, then zeros."""
    out = ptr8(target)
    data = ptr8(source)
    for place in range(room):
        out[at + place] = data[start + place] if place < size else 0
    return room


@micropython.viper
def _xor(target: object, at: int, left: object, left_at: int, right: object, right_at: int, size: int) -> int:
    """Returns zero if the two sides were equal. Its time does not depend on where they differ."""
    out = ptr8(target)
    first = ptr8(left)
    second = ptr8(right)
    differences = 0
    for place in range(size):
        byte = first[left_at + place] ^ second[right_at + place]
        out[at + place] = byte
        differences |= byte
    return differences

"""A pack with a programme. It shares the picked talks, and matches on the interests built from them."""

import struct

from ..native import const
from ..pack import CARDS, HASH_BYTES, PROGRAMME, Pack, PackError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..pack import ReadInto

VERSION = const(1)
MAX_PICKS = const(8)

# The kinds of piece that come with PROGRAMME.
TALK_SUMMARIES = const(65)
TALK_CARDS = const(66)
DIRECTIONS = const(67)

# The badge's own file: this head, an interests piece, and a hash of both.
FILE = "picks"
MAGIC = b"RApi\x01"  # the last byte is the format's version
HEAD_FORMAT = "<5sB8sI8H"  # magic, picks, pack id, bytes before the hash, the talks' numbers
HEAD_BYTES = const(34)

_SUMMARY_BYTES = const(30)


class PickedPack(Pack):
    def __init__(self, readinto: "ReadInto", own_readinto: "ReadInto") -> None:
        def either(name: str, offset: int, buffer: bytearray) -> int:
            return (own_readinto if name == FILE else readinto)(name, offset, buffer)

        super().__init__(either)
        self.verify(PROGRAMME)
        self.programme = self.single(PROGRAMME)[0]
        if self.item(self.programme, 0)[:1] != bytes((VERSION,)):
            raise PackError("The programme is newer than this firmware. Upgrade readalike, and flash again.")
        self._summaries, _, size = self.single(TALK_SUMMARIES)
        self._cards, self.talks = self.single(TALK_CARDS)[0], size // _SUMMARY_BYTES
        self.read_picks()

    def read_picks(self) -> None:
        """A file that is missing, damaged or from another pack means that nothing is picked yet."""
        self.picks: tuple[int, ...] = ()
        try:
            head = struct.unpack(HEAD_FORMAT, self.read(FILE, 0, HEAD_BYTES))
            magic, count, pack_id, size = head[:4]
            ours = magic == MAGIC and pack_id == self.id
            if ours and self._hash(FILE, size) == self.read(FILE, size, HASH_BYTES):
                self.picks = head[4 : 4 + count]
        except PackError:
            pass
        self.shared = len(self.picks)

    def talk_summary(self, talk: int) -> bytearray:
        return self.read(self._summaries, talk * _SUMMARY_BYTES, _SUMMARY_BYTES)

    def talk_title(self, talk: int) -> str:
        return self._card(self._cards, talk, 0)[0]

    def interests(self, table: int) -> "tuple[str, int]":
        return (FILE, HEAD_BYTES) if self.picks else super().interests(table)

    def blocks(self, table: int) -> "Iterator[tuple[int, bytearray]]":
        yield 0, self.summaries(table, 0, self.shared)

    def public_card(self, summary: bytes) -> "tuple[str, str] | None":
        for first in range(0, self.talks, 16):
            size = min(16, self.talks - first) * _SUMMARY_BYTES
            block = self.read(self._summaries, first * _SUMMARY_BYTES, size)
            for at in range(0, size, _SUMMARY_BYTES):
                if block[at] == summary[0] and block[at : at + _SUMMARY_BYTES] == summary:
                    return self._card(self._cards, first + at // _SUMMARY_BYTES, 0)[:2]
        return None

    def _locate(self, kind: int, table: int, number: int) -> "tuple[str, int, int]":
        talk = self.picks[number]
        return self._cards if kind == CARDS else self._summaries, talk, talk + 1

"""One table's interests: a small cache of their rows, and the loop that scores a frame."""

import struct

from readalike_badge.kernel import PLANE_BYTES
from readalike_badge.native import const, micropython, ptr8
from readalike_badge.pack import Pack, damaged
from readalike_badge.scoring import MAX_PLANES, NO_MATCH, ROW_HEAD, crowding, score, shape_of

HEAD_FORMAT = "<BBH4i"  # mask start, planes, topics, three thresholds, crowding step
HEAD_BYTES = const(20)
CACHE_BYTES = const(4800)  # 40 semantic rows; two tables get half each
_MAX_SLOTS = const(64)  # each also costs a view of 16 bytes
_SUMMARY_BYTES = const(30)


class Matcher:
    def __init__(self, pack: Pack, index: int, counters: "dict[str, int]") -> None:
        self._fill, self._counters, self.table = pack.fill, counters, pack.tables[index]
        self._piece, start = pack.interests(index)
        head = struct.unpack(HEAD_FORMAT, pack.read(self._piece, start, HEAD_BYTES))
        self.mask_start, self.planes, self.topics = head[:3]
        self.thresholds, self._crowding_step = head[3:6], head[6]
        if not 0 < self.planes <= MAX_PLANES or self.topics != self.table.topics:
            raise damaged()
        self.threshold = self.thresholds[1]
        self._affinity = pack.read(self._piece, start + HEAD_BYTES, 2 * self.topics)
        self._row_bytes = ROW_HEAD + self.planes * PLANE_BYTES
        slots = min(CACHE_BYTES // len(pack.tables) // self._row_bytes, self.topics, _MAX_SLOTS)
        self.rows = bytearray(slots * self._row_bytes)
        view, size = memoryview(self.rows), self._row_bytes
        self._views = [view[at : at + size] for at in range(0, slots * size, size)]
        self._rows_at = start + HEAD_BYTES + 2 * self.topics
        self._slot_of = bytearray(self.topics)  # a topic's slot plus one, or zero
        self._topic_in = bytearray(2 * slots)
        self._slots, self._next_slot = slots, bytearray(1)
        self._shape = int.from_bytes(shape_of(*head[:3]), "little")

    @micropython.viper
    def sift(self, frame: object, at: int, end: int, twenties: int) -> int:
        """Score the summaries from `at` to `end`. Bit n of the result says that the nth matches."""
        data = ptr8(frame)
        slot_of = ptr8(self._slot_of)
        rows = self.rows
        affinity = self._affinity
        topics = int(self.topics)
        row_bytes = int(self._row_bytes)
        threshold = int(self.threshold)
        if twenties > 1:
            threshold = int(self.threshold_for(twenties))
        matches = 0
        misses = 0
        bit = 1
        while at < end:
            topic = data[at] | data[at + 1] << 8
            if topic < topics:
                if not slot_of[topic]:
                    misses += int(self._load(topic))
                if int(score(frame, at, rows, (slot_of[topic] - 1) * row_bytes, affinity)) >= threshold:
                    matches |= bit
            at += _SUMMARY_BYTES
            bit <<= 1
        if misses:
            self._counters["misses"] = int(self._counters["misses"]) + misses
        return matches

    def threshold_for(self, twenties: int) -> int:
        return self.threshold + self._crowding_step * crowding(twenties)

    def score(self, summary: "bytes | bytearray") -> int:
        topic = summary[0] | summary[1] << 8
        if topic >= self.topics:
            return NO_MATCH
        return score(summary, 0, self.rows, self.row_of(topic), self._affinity)

    def row_of(self, topic: int) -> int:
        """Where a topic's row starts in `rows`, until another is asked for."""
        if not self._slot_of[topic]:
            self._load(topic)
        return (self._slot_of[topic] - 1) * self._row_bytes

    @micropython.viper
    def _load(self, topic: int) -> int:
        """Read a topic's row over the oldest in the cache. In a hall this runs for most summaries."""
        slot = int(self._next_slot[0])
        slot_of = ptr8(self._slot_of)
        topic_in = ptr8(self._topic_in)
        evicted = topic_in[2 * slot] | topic_in[2 * slot + 1] << 8
        if slot_of[evicted] == slot + 1:
            slot_of[evicted] = 0
        view = self._views[slot]
        self._fill(self._piece, int(self._rows_at) + topic * int(self._row_bytes), view)
        row = ptr8(view)
        if row[6] | row[7] << 8 != int(self._shape):  # the kernel would read past the row
            raise damaged()
        topic_in[2 * slot] = topic & 255
        topic_in[2 * slot + 1] = topic >> 8
        slot_of[topic] = slot + 1
        self._next_slot[0] = slot + 1 if slot + 1 < int(self._slots) else 0
        return 1

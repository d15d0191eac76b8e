"""Decides which matches become alerts: few an hour, the best first, and none twice."""

import struct

from readalike_badge.native import const, micropython, ptr8
from readalike_badge.wire import mix

_SUMMARY_BYTES = const(30)
_HOUR_S = const(3600)
MAX_PER_HOUR = const(60)

_WAITING = const(8)  # neighbours with a match that the budget has not reached; the weakest gives way
_GATHER_S = const(2)  # time to hear a better match before the first is shown
_PRESENT_S = const(90)  # a neighbour unheard for longer has probably left, and raises no alert
_GONE_S = const(330)  # by then the repeat filter has forgotten the frame, and would pass it again
_OTHERS = const(20)  # further matches of one neighbour that an alert silences
_DISLIKES = const(16)
_DISLIKE_BITS = const(144)  # equal bits of 208 from which a summary of the same topic is "this again"


class Match:
    """A neighbour's summary that reached the threshold."""

    def __init__(
        self, address: bytes, summary: bytes, table: int, score: int, margin: int, rssi: int
    ) -> None:
        self.address, self.summary, self.table = address, summary, table
        self.score, self.margin, self.rssi = score, margin, rssi
        self.mark = mark_of(summary)
        self.since_s = self.heard_s = 0
        self.others = b""  # the marks of this neighbour's weaker matches


class Ring:
    """The last few records of one size. `memory` ends with the place of the next, and is what gets saved."""

    def __init__(self, records: int, size: int) -> None:
        self.memory, self._records, self._size = bytearray(records * size + 1), records, size

    def add(self, records: bytes) -> None:
        for at in range(0, len(records), self._size):
            place = self.memory[-1] % self._records
            self.memory[place * self._size : (place + 1) * self._size] = records[at : at + self._size]
            self.memory[-1] = (place + 1) % self._records

    def __contains__(self, record: bytes) -> bool:
        return record in self.memory  # also across records: for marks, one false hit in 20,000


class Attention:
    def __init__(self, per_hour: int) -> None:
        self._per_hour = max(1, min(per_hour, MAX_PER_HOUR))
        self.waiting: dict[bytes, Match] = {}
        self.muted_until_s = 0
        self._times = Ring(self._per_hour, 4)
        self._shown = Ring(256, 3)  # over forty hours of alerts at the default budget
        self._silenced = Ring(128, 3)  # apart, so that no neighbour can push the former out
        self._people = Ring(8, 6)
        self._dislikes = Ring(_DISLIKES, _SUMMARY_BYTES)
        self._may_silence = 0
        self.rings = (self._times, self._shown, self._silenced, self._people, self._dislikes)

    def offer(self, match: Match, seconds: int) -> None:
        mark = match.mark.to_bytes(3, "little")
        if mark in self._shown or mark in self._silenced or self._is_disliked(match.summary):
            return
        if match.address in self._people:
            # One alert a person. Their other documents are noted too, as their address will change.
            if self._may_silence:
                self._may_silence -= 1
                self._silenced.add(mark)
            return
        match.since_s = match.heard_s = seconds
        rival = self.waiting.get(match.address)
        if rival:
            best, other = (match, rival) if match.margin > rival.margin else (rival, match)
            others, mark = rival.others, other.mark.to_bytes(3, "little")
            if match.mark != rival.mark and len(others) < 3 * _OTHERS and mark not in others:
                others += mark
            best.since_s, best.others = rival.since_s, others
            match = best
        self.waiting[match.address] = match
        if len(self.waiting) > _WAITING:
            weakest = min(self.waiting.values(), key=lambda one: (_is_present(one, seconds), one.margin))
            del self.waiting[weakest.address]

    def choose(self, seconds: int) -> "Match | None":
        """The match to alert on now, if the budget allows one."""
        for match in list(self.waiting.values()):
            if seconds - match.heard_s > _GONE_S or match.mark.to_bytes(3, "little") in self._shown:
                del self.waiting[match.address]
        present = [match for match in self.waiting.values() if _is_present(match, seconds)]
        if not present or seconds < self.next_s(seconds):
            return None
        if all(seconds - match.since_s < _GATHER_S for match in present):
            return None
        best = max(present, key=lambda match: match.margin)
        del self.waiting[best.address]
        self._times.add(struct.pack("<I", seconds + _HOUR_S))
        self._shown.add(best.mark.to_bytes(3, "little"))
        self._silenced.add(best.others)
        self._people.add(best.address)
        self._may_silence = _OTHERS
        return best

    def next_s(self, seconds: int) -> int:
        """When the next alert may come. Gaps grow as the budget is used, which leaves some for later."""
        budget = self._per_hour
        ends = [end for end in struct.unpack_from("<%dI" % budget, self._times.memory) if end > seconds]
        if not ends:
            return self.muted_until_s
        if len(ends) == budget:
            return max(self.muted_until_s, min(ends))
        return max(self.muted_until_s, max(ends) - _HOUR_S + _HOUR_S * len(ends) // (budget * (budget - 1)))

    def dislike(self, summary: bytes) -> None:
        self._dislikes.add(summary)
        for match in list(self.waiting.values()):
            if self._is_disliked(match.summary):
                del self.waiting[match.address]

    def _is_disliked(self, summary: bytes) -> bool:
        # The paper method's masks are nearly empty, so under it this silences the whole topic.
        memory = self._dislikes.memory
        for at in range(0, _DISLIKES * _SUMMARY_BYTES, _SUMMARY_BYTES):
            if (
                memory[at] == summary[0]
                and memory[at + 1] == summary[1]
                and any(memory[at : at + _SUMMARY_BYTES])
                and equal_bits(memory, at, summary, 4) >= _DISLIKE_BITS
            ):
                return True
        return False


def _is_present(match: Match, seconds: int) -> bool:
    return seconds - match.heard_s <= _PRESENT_S


def mark_of(summary: bytes) -> int:
    return mix(0, 0, _SUMMARY_BYTES, summary)


@micropython.viper
def equal_bits(block: object, at: int, summary: object, start: int) -> int:
    """In how many bits, from byte `start` on, the summary at `at` in a block equals another."""
    first = ptr8(block)
    second = ptr8(summary)
    equal = 0
    while start < _SUMMARY_BYTES:
        same = first[at + start] ^ second[start] ^ 255
        same -= same >> 1 & 0x55
        same = (same & 0x33) + (same >> 2 & 0x33)
        equal += same + (same >> 4) & 15
        start += 1
    return equal

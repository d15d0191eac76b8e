"""How alike two summaries are, judged from their bits alone."""

import math
from collections.abc import Sequence

from readalike.table import Table
from readalike_badge.summary import PAPER_MASK_START, SUMMARY_BYTES, topic_of

_SAME_TOPIC = 0.1  # added to a likeness between 0 and 1


class Likeness:
    """Compares summaries with a fixed list of them."""

    def __init__(self, table: Table, summaries: Sequence[bytes]) -> None:
        self._badge = table.for_badge()
        self._bits = 8 * (SUMMARY_BYTES - self._badge.mask_start)
        self._own = [(topic_of(summary), self._code(summary)) for summary in summaries]

    def to_each(self, summary: bytes) -> list[float]:
        topic, code = topic_of(summary), self._code(summary)
        alike = self._shared_words if self._badge.mask_start == PAPER_MASK_START else self._equal_bits
        return [alike(code, other) + _SAME_TOPIC * (topic == other_topic) for other_topic, other in self._own]

    def nearest(self, summary: bytes) -> int | None:
        """The place of the most alike, unless the summary is malformed or nothing is like it."""
        if not 2 <= len(summary) <= SUMMARY_BYTES or topic_of(summary) >= len(self._badge.labels):
            return None
        scores = self.to_each(summary)
        best = max(scores, default=0)
        return scores.index(best) if best > 0 else None

    def _code(self, summary: bytes) -> int:
        """A semantic mask means the same under every topic. A paper mask is spread over the vocabulary."""
        mask = int.from_bytes(summary[self._badge.mask_start :], "little")
        if self._badge.mask_start != PAPER_MASK_START:
            return mask
        keywords = self._badge.topic_words[topic_of(summary)]
        return sum({1 << int(word) for bit, word in enumerate(keywords) if mask >> bit & 1})

    def _equal_bits(self, first: int, second: int) -> float:
        return max(0, 1 - 2 * (first ^ second).bit_count() / self._bits)

    @staticmethod
    def _shared_words(first: int, second: int) -> float:
        common = (first & second).bit_count()
        return common and common / math.sqrt(first.bit_count() * second.bit_count())

"""A library compiled to the small integers that a badge scores with."""

import struct
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from readalike.errors import ReadalikeError
from readalike_badge.summary import (
    GAIN_SHIFT,
    ROW_HEAD_BYTES,
    ROW_HEAD_FORMAT,
    STRICTNESS,
    SUMMARY_BYTES,
    topic_of,
    unpack_hedge,
)

NO_MATCH = -(1 << 29)  # below every threshold, and still a small integer on the board


def check_strictness(strictness: str) -> None:
    if strictness not in STRICTNESS:
        raise ReadalikeError(f"There is no strictness '{strictness}'. Use one of: {', '.join(STRICTNESS)}.")


@dataclass(frozen=True)
class Interests:
    table_id: bytes
    mask_start: int
    planes: int
    rows: bytes  # one row a topic: see `pack_rows`
    affinity: bytes  # one little-endian int16 a topic, which the summary's confidences multiply
    thresholds: tuple[int, int, int]  # in the order of STRICTNESS
    crowding_step: int = 0  # added to the threshold for each doubling of a neighbour's shares past 20
    strictness: str = "normal"

    @property
    def threshold(self) -> int:
        """The badge alerts on a score of at least this."""
        return self.thresholds[STRICTNESS.index(self.strictness)]

    @cached_property
    def row_bytes(self) -> int:
        return ROW_HEAD_BYTES + self.planes * (SUMMARY_BYTES - self.mask_start)

    def score(self, summary: bytes | None) -> int:
        """How well a summary matches. One that is missing or malformed scores NO_MATCH."""
        if summary is None or not 2 <= len(summary) <= SUMMARY_BYTES:
            return NO_MATCH
        summary = bytes(summary).ljust(SUMMARY_BYTES, b"\0")
        topic, topics = topic_of(summary), len(self.affinity) // 2
        if topic >= topics:
            return NO_MATCH
        at, width = topic * self.row_bytes, SUMMARY_BYTES - self.mask_start
        bias, gain = struct.unpack_from(ROW_HEAD_FORMAT, self.rows, at)
        mask, total = int.from_bytes(summary[self.mask_start :]), 0
        for plane in range(self.planes):
            start = at + ROW_HEAD_BYTES + plane * width
            total += (mask & int.from_bytes(self.rows[start : start + width])).bit_count() << plane
        score = bias + (gain * total >> GAIN_SHIFT)
        if self.mask_start > 2:
            runner_up, confidence, runner_up_confidence = unpack_hedge(summary)
            if runner_up >= topics:
                return NO_MATCH
            score += confidence * struct.unpack_from("<h", self.affinity, 2 * topic)[0]
            score += runner_up_confidence * struct.unpack_from("<h", self.affinity, 2 * runner_up)[0]
        return score


def pack_rows(bias: np.ndarray, gain: np.ndarray, weights: np.ndarray, planes: int) -> bytes:
    """Rows from each topic's bias, gain and unsigned weights (topics x mask bits, below 2**planes)."""
    topics = len(weights)
    parts = [
        bias.astype("<i4").view(np.uint8).reshape(topics, 4),
        gain.astype("<u2").view(np.uint8).reshape(topics, 2),
        *(np.packbits(weights.astype(np.uint8) >> p & 1, axis=1, bitorder="little") for p in range(planes)),
    ]
    return np.hstack(parts).tobytes()

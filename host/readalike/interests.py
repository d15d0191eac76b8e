"""A library compiled to the small integers that a badge scores with."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from readalike.errors import ReadalikeError
from readalike_badge import scoring
from readalike_badge.kernel import PLANE_BYTES
from readalike_badge.scoring import NO_MATCH
from readalike_badge.summary import ROW_HEAD_BYTES, STRICTNESS, SUMMARY_BYTES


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

    @cached_property
    def badge_rows(self) -> bytes:
        """The rows as the firmware holds them, padded to whole words: see `scoring.ROW_HEAD`."""
        rows = np.frombuffer(self.rows, np.uint8).reshape(-1, self.row_bytes)
        shape = np.frombuffer(scoring.shape_of(self.mask_start, self.planes, len(rows)) * len(rows), np.uint8)
        planes = np.zeros((len(rows), self.planes, PLANE_BYTES), np.uint8)
        planes[:, :, self.mask_start - 2 :] = rows[:, ROW_HEAD_BYTES:].reshape(len(rows), self.planes, -1)
        return np.hstack(
            [rows[:, :ROW_HEAD_BYTES], shape.reshape(-1, 2), planes.reshape(len(rows), -1)]
        ).tobytes()

    def threshold_for(self, shares: int) -> int:
        """The threshold for the summaries of a neighbour who shares this many documents."""
        return self.threshold + self.crowding_step * scoring.crowding((shares + 19) // 20)

    def score(self, summary: bytes | None) -> int:
        """How well a summary matches, by the firmware's scoring. A missing or malformed one gets NO_MATCH."""
        if summary is None or not 2 <= len(summary) <= SUMMARY_BYTES:
            return NO_MATCH
        summary = bytes(summary).ljust(SUMMARY_BYTES, b"\0")
        topic = summary[0] | summary[1] << 8
        if 2 * topic >= len(self.affinity):
            return NO_MATCH
        row = topic * (scoring.ROW_HEAD + self.planes * PLANE_BYTES)
        return scoring.score(summary, 0, self.badge_rows, row, self.affinity)


def pack_rows(bias: np.ndarray, gain: np.ndarray, weights: np.ndarray, planes: int) -> bytes:
    """Rows from each topic's bias, gain and weights (topics x mask bits): signed, if planes > 1."""
    topics = len(weights)
    parts = [
        bias.astype("<i4").view(np.uint8).reshape(topics, 4),
        gain.astype("<u2").view(np.uint8).reshape(topics, 2),
        *(np.packbits(weights.astype(np.int8) >> p & 1, axis=1, bitorder="little") for p in range(planes)),
    ]
    return np.hstack(parts).tobytes()

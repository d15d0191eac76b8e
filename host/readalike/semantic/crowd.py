"""Likeness judged against the summaries that a badge has heard."""

from collections.abc import Sequence

import numpy as np

from readalike.semantic import code
from readalike.semantic.encoder import unit

MIN_HEARD = 50  # fewer say nothing about a crowd
MAX_HEARD = 20_000

_DAMPING = 2.0  # how far the crowd's covariance is drawn towards no structure at all
_NEIGHBOUR_SHARE = 0.03
_MIN_NEIGHBOURS = 12
_NEIGHBOUR_WEIGHT = 2.0
_ROUNDS = 3


class Crowd:
    def __init__(self, rows: np.ndarray) -> None:
        self.rows = rows
        signs = code.signs_of(rows)
        self.centre = signs.mean(axis=0) / code.SIGN_YIELD
        self._offsets = signs - signs.mean(axis=0)
        covariance = self._offsets.T @ self._offsets * (code.BITS / len(rows))
        damping = _DAMPING + 2 * code.BITS / len(rows)
        self._whitening = np.linalg.inv(covariance + damping * np.eye(code.BITS)).astype(np.float32)

    @staticmethod
    def of(summaries: Sequence[bytes], topics: int) -> "Crowd | None":
        rows = code.as_rows(sorted(set(summaries)))
        rows = rows[code.topics_of(rows) < topics]
        return Crowd(rows[:: -(-len(rows) // MAX_HEARD)]) if len(rows) >= MIN_HEARD else None

    def sharpen(self, interests: np.ndarray) -> np.ndarray:
        """Turn interests away from what everybody has, and towards the part of the crowd like them."""
        count = max(_MIN_NEIGHBOURS, int(_NEIGHBOUR_SHARE * len(self.rows)))
        sharp = interests @ self._whitening
        for _ in range(_ROUNDS):
            likeness = sharp @ self._offsets.T
            nearest = likeness >= np.partition(likeness, -count, axis=1)[:, -count, None]
            neighbours = unit(nearest.astype(np.float32) @ self._offsets)
            sharp = (interests + _NEIGHBOUR_WEIGHT * neighbours) @ self._whitening
        return unit(sharp)

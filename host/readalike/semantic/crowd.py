"""Likeness judged against the summaries that a badge has heard."""

from collections.abc import Sequence

import numpy as np

from readalike.sampling import evenly
from readalike.semantic import code
from readalike.semantic.encoder import unit
from readalike.semantic.tuning import Tuning, ramp

MIN_HEARD = 50  # fewer say nothing about a crowd
MAX_HEARD = 20_000

_MIN_NEIGHBOURS = 12
_ROUNDS = 3


class Crowd:
    def __init__(self, rows: np.ndarray, tuning: Tuning) -> None:
        self.rows, self._tuning = rows, tuning
        signs = code.signs_of(rows)
        self.centre = signs.mean(axis=0) / code.SIGN_YIELD
        self._offsets = signs - signs.mean(axis=0)
        covariance = self._offsets.T @ self._offsets * (code.BITS / len(rows))
        damping = tuning.crowd_damping + 2 * code.BITS / len(rows)
        self._whitening = np.linalg.inv(covariance + damping * np.eye(code.BITS)).astype(np.float32)

    @staticmethod
    def of(summaries: Sequence[bytes], topics: int, tuning: Tuning) -> "Crowd | None":
        rows = code.as_rows(sorted(set(summaries)))
        rows = rows[code.topics_of(rows) < topics]
        return Crowd(rows[evenly(len(rows), MAX_HEARD)], tuning) if len(rows) >= MIN_HEARD else None

    def sharpen(self, interests: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Turn interests away from what everybody has, and towards the part of the crowd like them."""
        count = max(_MIN_NEIGHBOURS, int(self._tuning.neighbour_share * len(self.rows)))
        # One document stands for itself, and only several for a subject that neighbours can fill in.
        pull = self._tuning.neighbour_weight * (1 - 1 / sizes[:, None])
        sharp = interests @ self._whitening
        for _ in range(_ROUNDS):
            likeness = sharp @ self._offsets.T
            nearest = likeness >= np.partition(likeness, -count, axis=1)[:, -count, None]
            neighbours = unit(nearest.astype(np.float32) @ self._offsets)
            # Where nobody is like an interest, its nearest strangers must not take it over.
            alike = ramp((interests * neighbours).sum(axis=1, keepdims=True), self._tuning.neighbourly)
            sharp = (interests + pull * alike * neighbours) @ self._whitening
        return unit(sharp)

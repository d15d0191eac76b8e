"""What a table is compared with: the sentence vectors whole, and squeezed the best ready-made way."""

from collections.abc import Callable

import numpy as np

from readalike.evaluation.protocol import Scorer
from readalike.sampling import evenly
from readalike.semantic.encoder import unit
from readalike.semantic.training.axes import sign_rotation

ITQ_BITS = 240

# From the vectors of the rows to be matched to a Scorer for them.
Baseline = Callable[[np.ndarray], Scorer]


def whole_vectors(training: np.ndarray) -> Baseline:
    """The cosine to the library's mean."""
    centre = training.mean(axis=0)

    def scorer(vectors: np.ndarray) -> Scorer:
        points = unit(vectors - centre)
        return lambda library: points @ unit(points[library].mean(axis=0))

    return scorer


def itq(training: np.ndarray) -> Baseline:
    """The mean agreement of 240-bit codes with the library's."""
    centre = training.mean(axis=0)
    points = training[evenly(len(training), 10_000)] - centre
    axes = np.linalg.eigh(points.T @ points)[1][:, -ITQ_BITS:]
    axes = axes @ sign_rotation(points @ axes, rounds=30)

    def scorer(vectors: np.ndarray) -> Scorer:
        signs = np.sign((vectors - centre) @ axes)
        return lambda library: signs @ signs[library].mean(axis=0)

    return scorer

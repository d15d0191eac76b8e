"""The axes whose signs are a summary's mask."""

import numpy as np

from readalike import paths
from readalike.semantic import code
from readalike.semantic.encoder import DIMENSIONS, unit
from readalike.semantic.vector_cache import cached_vectors

SAMPLE_ROWS = 20_000
_SMALL_TALK_DAMPING = 100
_WHITENING = 0.25
_ROTATION_ROUNDS = 12


def balanced_sample(topic_of_row: np.ndarray) -> np.ndarray:
    """Places of rows, drawn so that large topics do not crowd out small ones."""
    chance = np.bincount(topic_of_row)[topic_of_row] ** -0.75
    size = min(SAMPLE_ROWS, 4 * len(topic_of_row))
    return np.random.default_rng(0).choice(len(topic_of_row), size, p=chance / chance.sum())


def fit_axes(sample: np.ndarray, spread: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """Axes for vectors with this covariance: tone taken out, strong directions damped, then rotated."""
    lines = (paths.DATA / "small-talk.txt").read_text(encoding="utf-8").splitlines()
    small_talk = cached_vectors(lines)
    # Sentences about nothing span the directions of tone and genre, in which unrelated texts agree.
    toneless = np.linalg.inv(
        np.eye(DIMENSIONS) + _SMALL_TALK_DAMPING * small_talk.T @ small_talk / len(lines)
    )
    variances, directions = np.linalg.eigh(toneless @ spread @ toneless)
    variances = variances / variances.mean()
    kept = directions[:, -code.BITS :] * np.sign(directions[:, -code.BITS :].sum(axis=0))
    axes = (toneless @ kept * (variances[-code.BITS :] + 1) ** -_WHITENING).astype(np.float32)
    return axes @ sign_rotation(unit((sample - origin) @ axes), _ROTATION_ROUNDS if len(sample) > 8000 else 0)


def sign_rotation(points: np.ndarray, rounds: int) -> np.ndarray:
    """Iterative quantisation: the rotation under which points lose least by keeping only their signs."""
    size = points.shape[1]
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(size, size)))[0].astype(np.float32)
    for _ in range(rounds):
        left, _, right = np.linalg.svd(points.T @ np.sign(points @ rotation))
        rotation = left @ right
    return rotation

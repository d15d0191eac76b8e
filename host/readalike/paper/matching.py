"""The owner's side of a match: the paper's `b`, as weights on each topic's bits."""

from collections.abc import Sequence

import numpy as np

from readalike.interests import pack_rows
from readalike.paper.ragged import Ragged
from readalike_badge.summary import GAIN_SHIFT, PAPER_MASK_START, SUMMARY_BYTES

MASK_BITS = 8 * (SUMMARY_BYTES - PAPER_MASK_START)
THRESHOLDS = (1, 2, 3)  # keywords in common
CROWDING_STEP = 1
WHOLE_LIBRARY = 20  # the most base documents that the paper tries
_CROWD_LIFT = 2
_CROWD_PRIOR = 100  # imagined summaries with no bit set, so that one friend's shares do not make a crowd


def wanted_keywords(
    library: Sequence[Sequence[int]], crowd: Sequence[Sequence[int]], precision: np.ndarray
) -> np.ndarray:
    """Whether each keyword is in `b`: the union of the library's, unless it is large or a crowd is known.

    The union of hundreds of summaries has a stray keyword of every topic, and matches everyone. So a large
    library keeps its most used keywords, as many as a draw of 10 to 20 of its documents would have.
    """
    size = len(library)
    share = _counts(library, len(precision)) / max(size, 1)
    usual = _counts(crowd, len(precision)) / (len(crowd) + _CROWD_PRIOR)
    share[share < _CROWD_LIFT * usual] = 0
    if size > WHOLE_LIBRARY:
        draw = WHOLE_LIBRARY / 2 * (1 + WHOLE_LIBRARY / size)
        expected = int(np.ceil((1 - (1 - share) ** draw).sum()))
        share[np.lexsort((-precision, -share))[expected:]] = 0
    return share > 0


def rows_for(wanted: np.ndarray, library_size: int, bits: Ragged, emphasis: Sequence[float] | None) -> bytes:
    """A keyword weighs 1 in every topic that carries it, times that topic's emphasis.

    A large library's keywords are common ones, which two documents share by chance, so it needs one more.
    """
    weights = np.zeros((len(bits), MASK_BITS), np.uint8)
    for topic, words in enumerate(bits):
        weights[topic, : len(words)] = wanted[words]
    scale = np.ones(len(bits)) if emphasis is None else np.asarray(emphasis, float)
    gain = np.clip(np.round(scale * (1 << GAIN_SHIFT)), 0, 0xFFFF)
    bias = np.full(len(bits), -1 if library_size > WHOLE_LIBRARY else 0)
    return pack_rows(bias, gain, weights, planes=1)


def _counts(documents: Sequence[Sequence[int]], keywords: int) -> np.ndarray:
    return np.bincount(np.fromiter((word for words in documents for word in words), int), minlength=keywords)

"""The distance between images: the paper's sum(alpha * |r1 - r2|), as a share of the most it could be."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from readalike.hierarchy.dictionary import Dictionary
from readalike.hierarchy.focus import Focus
from readalike.hierarchy.images import Images

FALL_PER_LEVEL = 0.5  # alpha is 1 for the lowest topics, and halves with each step towards the top
KEYWORD_ALPHA = 0.25  # times the keyword's links, so that a vague word counts for little here too

# Added to the divisor: two texts that barely touch an aspect are alike in it, whatever their traces.
_TRACE = 0.002


def alphas(dictionary: Dictionary, focus: Focus) -> np.ndarray:
    """The coefficient of each topic, then of each keyword group."""
    emphasis = np.array(focus.weights(dictionary.graph))
    topics = emphasis * FALL_PER_LEVEL ** np.array(dictionary.graph.heights)
    return np.concatenate((topics, KEYWORD_ALPHA * focus.keywords * (dictionary.links @ emphasis)))


def weighted(images: Images, alpha: np.ndarray) -> sparse.csr_array:
    """alpha * r, a row for each document."""
    rows = sparse.hstack((images.topics, images.keywords), format="csr")
    rows.data *= alpha[rows.indices]
    rows.eliminate_zeros()
    return rows


def ceiling(first: np.ndarray, second: np.ndarray) -> float:
    """What the sum for two weighted images is divided by. The quotient is a metric (Soergel's)."""
    return float(np.maximum(first, second).sum()) + _TRACE


def distances(queries: sparse.csr_array, others: sparse.csr_array) -> Iterator[np.ndarray]:
    """For each query, its distance to every other: from 0 (the same) to nearly 1 (nothing in common)."""
    columns, totals = others.tocsc(), others.sum(axis=1)
    for start, end in zip(queries.indptr, queries.indptr[1:], strict=False):
        values, held = queries.data[start:end], columns[:, queries.indices[start:end]]
        least = np.minimum(held.data, np.repeat(values, np.diff(held.indptr)))
        common = np.bincount(held.indices, least, len(totals))
        most = totals + values.sum() - common
        yield np.maximum(most - common, 0) / (most + _TRACE)

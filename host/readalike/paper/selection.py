"""Precision-based keyword selection (PKS), for every list of a tree in two passes over the corpus."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from readalike.paper.counting import Documents
from readalike.paper.tree import Tree

MINPRECS = np.arange(100, 0, -1)  # the sweep, in percent


@dataclass(frozen=True)
class Selection:
    """One keyword list, and the sweep that chose it."""

    minprec: int
    words: np.ndarray  # most precise first
    hits: np.ndarray  # for each word, how many of the topic's documents hold it
    documents: int
    selected: np.ndarray  # for each of MINPRECS, the documents that hold a word so precise
    correct: np.ndarray  # and how many of those are the topic's


def select_keywords(documents: Documents, tree: Tree, beta: float = 1) -> list[Selection]:
    """Each list has the best F-measure, where recall weighs `beta` times as much as precision."""
    belongs = tree.membership()
    sizes, hits = _count(documents, belongs)
    # Whole percents lose nothing: a word's precision reaches a minprec exactly when its floor does.
    percent = np.zeros(hits.shape[::-1], np.uint8)
    lists, words = hits.tocoo().coords
    percent[words, lists] = hits.data.astype(np.int64) * 100 // documents.frequency[words]
    selected, correct = _sweep(documents, percent, belongs)
    best = (correct / (selected + beta**2 * sizes[:, None])).argmax(axis=1)  # of equals, the highest minprec

    selections = []
    for index, (start, end) in enumerate(pairwise(hits.indptr)):
        minprec = int(MINPRECS[best[index]])
        kept = start + np.flatnonzero(percent[words[start:end], index] >= minprec)
        found = hits.data[kept]
        order = kept[np.lexsort((words[kept], -found, -found / documents.frequency[words[kept]]))]
        selections.append(
            Selection(
                minprec, words[order], hits.data[order], int(sizes[index]), selected[index], correct[index]
            )
        )
    return selections


def _count(documents: Documents, belongs: np.ndarray) -> tuple[np.ndarray, sparse.csr_array]:
    """How many documents each list stands for, and how many of them hold each word."""
    sizes = np.zeros(belongs.shape[1], int)
    hits = sparse.csr_array((belongs.shape[1], len(documents.vocabulary)), dtype=np.int32)
    for topics, matrix in documents:
        sizes += belongs[topics].sum(axis=0)
        hits += sparse.csr_array(belongs[topics].T) @ matrix
    return sizes, hits


def _sweep(documents: Documents, percent: np.ndarray, belongs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lists x MINPRECS: the documents selected, and those selected rightly.

    A document is selected by every minprec up to that of its most precise word, so one histogram of that
    word's precision stands for all hundred steps.
    """
    lists = belongs.shape[1]
    histograms = np.zeros((2, lists * 101), int)
    for topics, matrix in documents:
        best = np.array(
            [
                percent[matrix.indices[start:end]].max(axis=0, initial=0)
                for start, end in pairwise(matrix.indptr)
            ]
        )
        cells = best + np.arange(lists) * 101
        histograms[0] += np.bincount(cells.ravel(), minlength=lists * 101)
        histograms[1] += np.bincount(cells[belongs[topics]], minlength=lists * 101)
    selected, correct = histograms.reshape(2, lists, 101)[:, :, MINPRECS].cumsum(axis=2)
    return selected, correct

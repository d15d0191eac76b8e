"""Which keyword each bit of a topic's summaries stands for."""

from collections.abc import Sequence

import numpy as np

from readalike.paper.counting import Documents
from readalike.paper.matching import MASK_BITS
from readalike.paper.ragged import Ragged
from readalike.paper.selection import Selection
from readalike.paper.tree import Tree

# Of the 300 KB that a table may take on a badge, the rest is for topic names and headers.
BADGE_BYTES = 270_000
_BYTES_PER_BIT = 2
_BYTES_PER_WORD = 4  # its place in an index, besides its letters


def lay_out(documents: Documents, tree: Tree, selections: Sequence[Selection]) -> Ragged:
    """For each topic, its own keywords and those above it: as many as a summary and a badge can hold."""
    ranked = [
        _rank([selections[index] for index in tree.lineage[topic]], documents.frequency)
        for topic in range(len(tree.topics))
    ]
    word_bytes = np.array([len(word.encode()) + _BYTES_PER_WORD for word in documents.vocabulary], int)
    for width in range(MASK_BITS, 0, -8):
        bits = Ragged.of([words[:width] for words in ranked])
        if len(bits.items) * _BYTES_PER_BIT + word_bytes[np.unique(bits.items)].sum() <= BADGE_BYTES:
            break
    return bits


def _rank(lineage: Sequence[Selection], frequency: np.ndarray) -> np.ndarray:
    words = np.concatenate([selection.words for selection in lineage])
    hits = np.concatenate([selection.hits for selection in lineage])
    ranked = words[np.lexsort((words, -hits, -hits / frequency[words]))]
    return ranked[np.sort(np.unique(ranked, return_index=True)[1])]

"""The learned related general concepts function: keywords that come with a keyword generalise it."""

import numpy as np
from scipy import sparse

from readalike.paper.counting import Documents
from readalike.paper.ragged import Ragged
from readalike.paper.tree import Tree


def learn_rules(documents: Documents, tree: Tree, lists: Ragged, carried: np.ndarray, mcr: float) -> Ragged:
    """For each word w, the words v that generalise it, the most frequent companion first.

    v is on a list of w or on one above that, and at least the share `mcr` of the documents with w have v.
    Only `carried` words are tried as v, since no other can set a bit.
    """
    words = len(documents.vocabulary)
    listed = _ones(lists, words)
    reachable = _ones(Ragged.of(tree.lineage), len(lists)) @ listed[:, carried]
    keywords = np.unique(lists.items)
    allowed = (listed[:, keywords].T @ reachable).astype(bool).tocsr()
    together = sparse.csr_array(allowed.shape, dtype=np.int32)
    for _, matrix in documents:
        together += (matrix[:, keywords].T.tocsr() @ matrix[:, carried]).multiply(allowed)

    pairs = together.tocoo()
    specific, general = keywords[pairs.row], carried[pairs.col]
    kept = np.flatnonzero((pairs.data / documents.frequency[specific] >= mcr) & (specific != general))
    kept = kept[np.lexsort((general[kept], -pairs.data[kept], specific[kept]))]
    return Ragged(np.searchsorted(specific[kept], np.arange(words + 1)), general[kept])


def _ones(lists: Ragged, columns: int) -> sparse.csr_array:
    ones = np.ones(len(lists.items), np.int32)
    return sparse.csr_array((ones, lists.items, lists.starts), (len(lists), columns), copy=True)

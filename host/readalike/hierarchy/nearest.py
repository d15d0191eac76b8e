"""The nearest documents, among many."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from readalike.documents import Document, Unread
from readalike.errors import ReadalikeError
from readalike.hierarchy.dictionary import Dictionary
from readalike.hierarchy.distance import alphas, distances, weighted
from readalike.hierarchy.focus import Focus
from readalike.hierarchy.images import DETECT, compute_images

MAX_PAIRS = 25_000_000  # a library of 5,000 against itself


@dataclass(frozen=True)
class Pair:
    first: Document
    second: Document
    distance: float
    topic: str | None  # the one that they have most in common


def nearest_pairs(
    dictionary: Dictionary,
    firsts: Sequence[Document],
    seconds: Sequence[Document],
    focus: Focus | None = None,
    language: str = DETECT,
    limit: int = 10,
) -> tuple[list[Pair], list[Unread]]:
    """The nearest pairs of one of `firsts` and one of `seconds`, and the documents that have no image.

    A document is not paired with itself, nor with another twice. One with nothing in the aspect is left out.
    """
    if len(firsts) * len(seconds) > MAX_PAIRS:
        raise ReadalikeError(f"That is over {MAX_PAIRS:,} pairs of documents. Compare smaller folders.")
    by_identity = {_identity(document): document for document in (*firsts, *seconds)}
    documents, row_of = list(by_identity.values()), {key: row for row, key in enumerate(by_identity)}
    images = compute_images(dictionary, (document.full_text for document in documents), language)
    reasons = map(images.unreadable, range(len(documents)))
    unread = [
        Unread(document.source, f"{document.name}: {reason}" if document.entry else reason)
        for document, reason in zip(documents, reasons, strict=True)
        if reason
    ]
    rows = weighted(images, alphas(dictionary, focus or Focus()))
    left, right = (
        np.intersect1d([row_of[_identity(one)] for one in side], np.flatnonzero(np.diff(rows.indptr))).astype(
            int
        )
        for side in (firsts, seconds)
    )
    on_both_sides = np.isin(right, left)
    best: list[tuple[float, int, int]] = []
    for row, gaps in zip(left.tolist(), distances(rows[left], rows[right]), strict=True):
        others = np.flatnonzero(~(on_both_sides & (right <= row)) if row in right else right >= 0)
        closest = others[np.argsort(gaps[others], kind="stable")[:limit]]
        best = sorted([*best, *((float(gaps[at]), row, int(right[at])) for at in closest)])[:limit]
    topics = dictionary.graph.topics
    breadth = np.sqrt(dictionary.graph.sizes)
    pairs = []
    for gap, first, second in best:
        common = rows[[first, second]].toarray()[:, : len(topics)].min(axis=0) / breadth
        topic = topics[common.argmax()] if common.any() else None
        pairs.append(Pair(documents[first], documents[second], gap, topic))
    return pairs, unread


def _identity(document: Document) -> tuple[object, ...]:
    return document.source.resolve(), document.entry, document.title

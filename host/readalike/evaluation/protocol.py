"""The measures of match quality. They know nothing of tables: a method is just a Scorer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from readalike.interests import Interests

# From the places of a library's documents to one score for every document.
Scorer = Callable[[np.ndarray], np.ndarray]

TRIALS = 60
SPARE_ROWS = 10  # a topic can supply a library only if this many of its rows remain to be found
THREAD_QUERIES = 400


@dataclass(frozen=True)
class Curve:
    """Precision and recall at each distinct score, from the highest down."""

    thresholds: np.ndarray
    precision: np.ndarray
    recall: np.ndarray

    @property
    def best_f(self) -> float:
        return float((2 * self.precision * self.recall / (self.precision + self.recall + 1e-12)).max())

    @property
    def r90(self) -> float:
        """The recall at a precision of 0.9."""
        return float(self.recall[self.precision >= 0.9].max(initial=0))


def libraries(
    topics: np.ndarray, size: int = 5, interests: int = 1, trials: int = TRIALS, spare: int = SPARE_ROWS
) -> Iterator[np.ndarray]:
    """Seeded libraries of `size` rows from `interests` topics. None if too few topics have enough rows."""
    random = np.random.default_rng(0)
    names, counts = np.unique(topics, return_counts=True)
    each = size // interests
    names = names[counts >= each + spare]
    for _ in range(trials if len(names) >= interests else 0):
        owned = random.choice(names, interests, replace=False)
        yield np.concatenate([random.choice(np.flatnonzero(topics == t), each, replace=False) for t in owned])


def curve(related: np.ndarray, scores: np.ndarray) -> Curve:
    order = np.argsort(scores)[::-1]
    ranked = scores[order]
    last_of_score = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    hits = np.cumsum(related[order])[last_of_score]
    return Curve(ranked[last_of_score], hits / (last_of_score + 1), hits / max(1, related.sum()))


def pooled_curve(score: Scorer, drawn: Sequence[np.ndarray], judged: np.ndarray) -> Curve:
    """All libraries under one threshold. Another row is related if `judged` gives it a library's label."""
    related = [np.delete(np.isin(judged, judged[library]), library) for library in drawn]
    scores = [np.delete(score(library), library) for library in drawn]
    return curve(np.concatenate(related), np.concatenate(scores))


def thread_precision(score: Scorer, threads: np.ndarray, lengths: np.ndarray) -> float | None:
    """The mean average precision of finding a post's own discussion, or None without discussions."""
    _, thread, sizes = np.unique(threads, return_inverse=True, return_counts=True)
    able = np.flatnonzero((sizes[thread] >= 3) & (lengths >= 200))
    if not len(able):
        return None
    averages = []
    for query in np.random.default_rng(0).choice(able, min(THREAD_QUERIES, len(able)), replace=False):
        found = curve(np.delete(thread == thread[query], query), np.delete(score(np.array([query])), query))
        averages.append((np.diff(found.recall, prepend=0) * found.precision).sum())
    return float(np.mean(averages))


def upper_topics(topics: np.ndarray) -> np.ndarray:
    return np.array([topic.partition("/")[0] for topic in topics])


def score_all(interests: Interests, summaries: Sequence[bytes | None]) -> np.ndarray:
    """The firmware's scores. A document with no summary gets the lowest, and so is a miss."""
    return np.fromiter(map(interests.score, summaries), np.int64, len(summaries))

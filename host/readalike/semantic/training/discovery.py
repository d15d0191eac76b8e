"""Topics from the texts themselves, for a programme whose tracks are missing or say nothing."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.semantic.encoder import unit
from readalike.semantic.training.observations import Observations, observe
from readalike.semantic.training.topic_model import topic_means
from readalike.semantic.vector_cache import cached_vectors

_ROWS_A_TOPIC = 12
_MAX_TOPICS = 40
_MIN_SKILL = 0.15  # how far from chance towards perfect the texts must predict their tracks


def with_subjects(talks: Sequence[Row], note: Callable[[str], None]) -> list[Row]:
    """The talks, each under its track if tracks are subjects, else under a topic found in the texts.

    A talk that cannot be judged gets no topic.
    """
    seen = observe(talks)
    if len(seen.labels) < 4:
        raise ReadalikeError("The programme has under four talks that can be read. Use the default table.")
    if _labels_are_subjects(seen):
        labels = _fill_in_labels(seen)
    else:
        labels = _discover_labels(seen)
        unused = "The tracks say too little about the talks. " if any(seen.labels) else ""
        note(f"{unused}Found {len(set(labels))} topics in the talks' texts.")
    found = dict(zip(seen.places.tolist(), labels, strict=True))
    return [replace(talk, topic=found.get(place, "")) for place, talk in enumerate(talks)]


def _labels_are_subjects(seen: Observations) -> bool:
    """Whether most rows have a label, and a row's nearest neighbours tend to share it."""
    labelled = np.flatnonzero([bool(label) for label in seen.labels])[:2000]
    names, label_of_row, sizes = np.unique(
        np.array(seen.labels)[labelled], return_inverse=True, return_counts=True
    )
    if len(names) < 2 or sum(map(bool, seen.labels)) < 0.7 * len(seen.labels):
        return False
    points = unit(seen.vectors[labelled] - seen.vectors.mean(axis=0))
    likeness = points @ points.T
    np.fill_diagonal(likeness, -1)
    neighbours = np.argsort(-likeness, axis=1)[:, : int(np.clip(np.median(sizes) - 1, 1, 3))]
    agreement = (label_of_row[neighbours] == label_of_row[:, None]).mean()
    chance = ((sizes / sizes.sum()) ** 2).sum()
    return bool(agreement - chance >= _MIN_SKILL * (1 - chance))


def _fill_in_labels(seen: Observations) -> list[str]:
    """A row with no label takes that of the nearest topic."""
    labelled = np.array([bool(label) for label in seen.labels])
    names, label_of_row = np.unique(np.array(seen.labels)[labelled], return_inverse=True)
    points = seen.vectors - seen.vectors.mean(axis=0)
    nearest = (points @ unit(topic_means(points[labelled], label_of_row, len(names))).T).argmax(axis=1)
    return [label or str(names[topic]) for label, topic in zip(seen.labels, nearest, strict=True)]


def _discover_labels(seen: Observations) -> list[str]:
    """Cluster the rows, and name each cluster by the words that stand best for it."""
    points = unit(seen.vectors - seen.vectors.mean(axis=0))
    cluster_of_row = _clusters(points)
    count = int(cluster_of_row.max()) + 1
    present = sparse.csr_array(seen.counts > 0, dtype=np.float32)
    overall = present.mean(axis=0)
    names: list[str] = []
    for cluster, centre in enumerate(topic_means(points, cluster_of_row, count)):
        inside = present[cluster_of_row == cluster].mean(axis=0)
        marked = np.argsort(-(inside - overall), kind="stable")[:20]
        words = [seen.words[column] for column in marked]
        fit = cached_vectors(words) @ centre * np.sqrt(inside[marked])
        best = _unlike([words[place] for place in np.argsort(-fit, kind="stable")])[:3]
        name = ", ".join(max(word, word.upper(), key=seen.spellings.__getitem__) for word in best)
        name = name[:1].upper() + name[1:]
        names.append(f"{name} {cluster + 1}" if name in names else name)
    return [names[cluster] for cluster in cluster_of_row]


def _clusters(points: np.ndarray) -> np.ndarray:
    """A dozen rows to a topic, but fewer in a small programme, or each wearer would match half of it."""
    from sklearn.cluster import AgglomerativeClustering

    count = min(_MAX_TOPICS, max(len(points) // _ROWS_A_TOPIC, round(len(points) ** 0.5)))
    while True:
        cluster_of_row: np.ndarray = AgglomerativeClustering(count).fit_predict(points)
        if count <= 2 or np.bincount(cluster_of_row).min() > 1:  # a talk alone in its topic matches nobody
            return cluster_of_row
        count -= 1


def _unlike(words: list[str]) -> list[str]:
    """The first of each set of words that begin alike, such as "network" and "networks"."""
    firsts: dict[str, str] = {}
    for word in words:
        firsts.setdefault(word[:4], word)
    return list(firsts.values())

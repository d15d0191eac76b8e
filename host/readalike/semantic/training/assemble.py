"""From a corpus to a table."""

from collections.abc import Callable, Iterable

import numpy as np
from threadpoolctl import threadpool_limits

from readalike.cluster import Mapper
from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.sampling import evenly
from readalike.semantic import code, encoder
from readalike.semantic.table import SemanticTable, places_of
from readalike.semantic.training.axes import SAMPLE_ROWS, balanced_sample, fit_axes
from readalike.semantic.training.observations import Observations, observe
from readalike.semantic.training.topic_model import fit_topic_model, topic_means
from readalike.semantic.training.vocabulary import choose_vocabulary
from readalike.table import Table
from readalike.table.file import Contents
from readalike.terminal import counted
from readalike_badge.summary import MAX_TOPICS

_GENERAL_BELONGING = 0.15  # a general table is there for texts unlike its training rows
_BORROWED_ROWS = 1500  # the default table's spread of vectors counts as this many rows
_BACKGROUND_ROWS = 1000


def train(
    rows: Iterable[Row],
    *,
    name: str,
    credits: str = "",
    general: bool = False,
    mapper: Mapper = map,
    note: Callable[[str], None] = lambda _line: None,
) -> SemanticTable:
    """Read `rows` once and fit a table. The same rows give the same table, under any `mapper`.

    A `general` table stands alone; any other leans on the default one.
    """
    seen = observe(rows, mapper)
    for reason, count in sorted(seen.skipped.items()):
        note(f"Left out {counted(count, 'row')}: {reason}.")
    if len(seen.labels) < 2:
        raise ReadalikeError("The corpus has too few rows with usable text. Give it several for each topic.")
    with threadpool_limits(1):  # sums must not depend on the core count
        base = None if general else Table.default().contents
        return _fit(seen, base, {"name": name, "credits": credits})


def _fit(seen: Observations, base: Contents | None, naming: dict[str, str]) -> SemanticTable:
    labels = seen.labels
    topics = sorted(set(labels))
    if len(topics) < 2:
        raise ReadalikeError(f"The corpus has only one topic, '{topics[0]}'. Add rows of at least one more.")
    if len(topics) > MAX_TOPICS:
        raise ReadalikeError(f"The corpus has {len(topics):,} topics. Merge them into {MAX_TOPICS} or fewer.")
    ids = {topic: place for place, topic in enumerate(topics)}
    topic_of_row = np.array([ids[label] for label in labels])

    sample = seen.vectors[balanced_sample(topic_of_row)]
    spread = np.cov(sample.T)
    if base:
        own_share = len(labels) / (len(labels) + _BORROWED_ROWS)
        spread = own_share * spread + (1 - own_share) * base.arrays["spread"]
    # Halfway to the corpus's mean: all the way, and texts from outside the corpus would resemble each other.
    origin = (sample.mean(axis=0) / 2).astype(np.float16)
    axes = fit_axes(sample, spread, origin).astype(np.float16)
    places = places_of(seen.vectors, origin.astype(np.float32), axes.astype(np.float32))

    model = fit_topic_model(
        seen.counts, seen.words, seen.vectors, topic_of_row, base.arrays["within"] if base else None
    )
    means = topic_means(places, topic_of_row, len(topics))
    centres = encoder.unit(means)
    vocabulary = choose_vocabulary(
        seen, topic_of_row, places, centres, axes, base.header["vocabulary"] if base else ()
    )
    background = map(code.summary_of, places[model.held_out[:_BACKGROUND_ROWS]], model.held_out_shares)
    sizes = np.bincount(topic_of_row)
    usual = _typical_likeness(means, sizes)

    header = naming | {
        "method": "semantic",
        "encoder": f"{encoder.NAME}@{encoder.REVISION}",
        "topics": topics,
        "general": not base,
        "belongs_from": _belonging(places, topic_of_row, means, usual) if base else _GENERAL_BELONGING,
        "stems": model.stems,
        "vocabulary": vocabulary.words,
    }
    arrays = model.arrays | {
        "origin": origin,
        "axes": axes,
        "centres": centres.astype(np.float16),
        "priors": (sizes / sizes.sum()).astype(np.float32),
        "typical_likeness": usual,
        "word_places": vocabulary.places,
        "topic_words": vocabulary.topic_words,
        "background": code.as_rows(list(background)),
    }
    if not base:
        arrays |= {"spread": spread.astype(np.float32), "within": model.within.astype(np.float32)}
    return SemanticTable(Contents(header, arrays))


def _typical_likeness(means: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The cosine to its topic's centre that a new row can expect. A row that helped to make it has more."""
    squared = (means**2).sum(axis=1)
    between_rows = (sizes * squared - 1) / np.maximum(1, sizes - 1)
    return np.maximum(0.15, between_rows / np.sqrt(squared)).astype(np.float32)


def _belonging(places: np.ndarray, topic_of_row: np.ndarray, means: np.ndarray, usual: np.ndarray) -> float:
    """The `typical` that nine in ten new rows reach: each row is held against its topic without it."""
    rows = evenly(len(places), SAMPLE_ROWS)
    topics = topic_of_row[rows]
    others = encoder.unit(means[topics] * np.bincount(topic_of_row)[topics, None] - places[rows])
    typical = (others * places[rows]).sum(axis=1) / usual[topics]
    return round(float(np.clip(np.quantile(typical, 0.1), 0.3, 0.7)), 2)

"""The one pass over a corpus. It keeps each row's vector and word counts, and none of its text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy import sparse

from readalike.cluster import Mapper
from readalike.corpus import Row
from readalike.semantic.reading import Reading, read
from readalike.semantic.terms import without_markup
from readalike.semantic.vector_cache import cached_vectors

CHUNK_ROWS = 512
_SPELLING_CHARACTERS = 3000
_MID_SENTENCE_WORD = re.compile(r"(?<=[a-z,] )[^\W\d_]{2,}\b")


@dataclass(frozen=True)
class Observations:
    labels: list[str]  # each row's topic, or "" if it has none
    vectors: np.ndarray
    counts: sparse.csr_array  # rows x words
    words: list[str]
    spellings: Counter[str]  # in how many rows each form stands mid-sentence, where capitals mean something
    places: np.ndarray  # where in the corpus each row stood
    skipped: Counter[str]  # how many rows were left out, by reason


def observe(rows: Iterable[Row], mapper: Mapper = map) -> Observations:
    columns: dict[str, int] = {}
    labels: list[str] = []
    vectors, counts, places = [], [], []
    spellings: Counter[str] = Counter()
    skipped: Counter[str] = Counter()
    for number, chunk in enumerate(mapper(_observe_chunk, _chunks(rows))):
        renumbered = np.array([columns.setdefault(word, len(columns)) for word in chunk.words], np.int32)
        counts.append((chunk.counts.data, renumbered[chunk.counts.indices], chunk.counts.indptr))
        labels += chunk.labels
        vectors.append(chunk.vectors)
        places.append(chunk.places + number * CHUNK_ROWS)
        spellings.update(chunk.spellings)
        skipped.update(chunk.skipped)
    if not labels:
        return Observations([], np.empty(0), sparse.csr_array((0, 0)), [], spellings, np.empty(0), skipped)
    matrix = sparse.vstack(
        [sparse.csr_array(part, shape=(len(part[2]) - 1, len(columns))) for part in counts]
    )
    return Observations(
        labels, np.vstack(vectors), matrix, list(columns), spellings, np.concatenate(places), skipped
    )


def _chunks(rows: Iterable[Row]) -> Iterator[list[tuple[str, str]]]:
    pairs = ((row.topic, row.full_text) for row in rows)
    while chunk := list(islice(pairs, CHUNK_ROWS)):
        yield chunk


def _observe_chunk(chunk: list[tuple[str, str]]) -> Observations:
    columns: dict[str, int] = {}
    labels, texts, places, starts = [], [], [], [0]
    indices: list[int] = []
    values: list[int] = []
    spellings: Counter[str] = Counter()
    skipped: Counter[str] = Counter()
    for place, (topic, text) in enumerate(chunk):
        found = read(text)
        if not isinstance(found, Reading):
            skipped[found.reason] += 1
            continue
        labels.append(topic)
        texts.append(found.text)
        places.append(place)
        indices += [columns.setdefault(word, len(columns)) for word in found.counts]
        values += found.counts.values()
        starts.append(len(indices))
        spellings.update(set(_MID_SENTENCE_WORD.findall(without_markup(found.text[:_SPELLING_CHARACTERS]))))
    parts = np.array(values, np.float32), np.array(indices, np.int32), np.array(starts, np.int32)
    counts = sparse.csr_array(parts, shape=(len(labels), len(columns)))
    return Observations(
        labels, cached_vectors(texts), counts, list(columns), spellings, np.array(places, int), skipped
    )

"""A corpus as sets of word numbers. Rows are read once, chunk by chunk, and wait on disk for later passes."""

import tempfile
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import IO

import numpy as np
from scipy import sparse

from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.paper.terms import may_be_keyword, read_terms
from readalike_badge.summary import MAX_TOPICS

CHUNK_ROWS = 4000
CHUNK_CHARACTERS = 8 << 20
MAX_CANDIDATES = 200_000  # the commonest words; selection keeps a byte for each of them and each list
MAX_DEPTH = 32


@dataclass(frozen=True)
class Chunk:
    """Some rows, with their words numbered in a vocabulary of their own."""

    topics: list[str]
    vocabulary: list[str]
    starts: np.ndarray
    words: np.ndarray
    untranslated: int  # rows in a language that is read as written


Mapper = Callable[[Callable[[list[Row]], Chunk], Iterable[list[Row]]], Iterable[Chunk]]


def read_chunk(rows: list[Row]) -> Chunk:
    """The map step, which is most of the work of training and may run on another machine."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    starts, words = [0], array("i")
    untranslated = 0
    for row in rows:
        tokens, obstacle = read_terms(row.full_text)
        untranslated += bool(obstacle)
        words.extend(map(numbers.__getitem__, tokens))
        starts.append(len(words))
    return Chunk([row.topic for row in rows], list(numbers), np.array(starts), np.array(words), untranslated)


class Documents:
    """The reduce step. Nothing that it offers depends on how the rows were cut into chunks."""

    def __init__(self, chunks: Iterable[Chunk], spool: IO[bytes], min_documents: int | None) -> None:
        self._spool, self._chunks = spool, 0
        topics: dict[str, int] = defaultdict(count().__next__)
        numbers: dict[str, int] = defaultdict(count().__next__)
        frequency = np.zeros(0, np.int64)
        self.size = self.untranslated = 0
        for chunk in chunks:
            labels = np.array([topics[topic] for topic in chunk.topics])
            _check_topics(topics)
            known = np.fromiter(map(numbers.__getitem__, chunk.vocabulary), np.int32)
            if len(numbers) > len(frequency):
                frequency = np.pad(frequency, (0, len(numbers)))
            frequency[known] += np.bincount(chunk.words, minlength=len(known))
            for part in (labels, chunk.starts, known[chunk.words]):
                np.save(spool, part)
            self._chunks += 1
            self.size += len(labels)
            self.untranslated += chunk.untranslated
        if len(topics) < 2:
            found = f"only one topic, '{next(iter(topics))}'" if topics else "no rows to train on"
            raise ReadalikeError(f"The corpus has {found}. Give it documents of two topics or more.")

        self.topics = sorted(topics)
        self._topic_of = np.argsort([topics[topic] for topic in self.topics])
        self.min_documents = min_documents or _floor(self.size / len(topics))
        seen = list(numbers)
        common = (seen[number] for number in np.flatnonzero(frequency >= self.min_documents))
        ranked = sorted(filter(may_be_keyword, common), key=lambda word: (-frequency[numbers[word]], word))
        self.vocabulary = sorted(ranked[:MAX_CANDIDATES])
        kept = np.array([numbers[word] for word in self.vocabulary], int)
        self.frequency = frequency[kept]  # how many documents hold each word
        self._place_of = np.full(len(numbers), -1, np.int32)
        self._place_of[kept] = np.arange(len(kept))

    def __iter__(self) -> Iterator[tuple[np.ndarray, sparse.csr_array]]:
        """Each chunk's topics, and its documents x words matrix of ones."""
        self._spool.seek(0)
        for _ in range(self._chunks):
            labels, starts, words = (np.load(self._spool) for _ in range(3))
            places = self._place_of[words]
            kept = np.flatnonzero(places >= 0)
            ones = np.ones(len(kept), np.int32), places[kept], np.searchsorted(kept, starts).astype(np.int32)
            yield self._topic_of[labels], sparse.csr_array(ones, (len(labels), len(self.vocabulary)))


@contextmanager
def read_documents(
    rows: Iterable[Row], min_documents: int | None = None, mapper: Mapper = map
) -> Iterator[Documents]:
    with tempfile.TemporaryFile() as spool:
        yield Documents(mapper(read_chunk, _chunks(rows)), spool, min_documents)


def _chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    chunk: list[Row] = []
    characters = 0
    for row in rows:
        chunk.append(row)
        characters += len(row.text)
        if len(chunk) >= CHUNK_ROWS or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


def _check_topics(topics: dict[str, int]) -> None:
    if "" in topics:
        raise ReadalikeError("Some rows have no topic, and the paper method needs one for each. Label them.")
    if len(topics) > MAX_TOPICS:
        raise ReadalikeError(f"The corpus has more than {MAX_TOPICS} topics. Merge the thin ones.")
    if any(topic.count("/") >= MAX_DEPTH for topic in topics):
        raise ReadalikeError(f"A topic is more than {MAX_DEPTH} levels deep. Shorten its path.")


def _floor(rows_per_topic: float) -> int:
    """A rare word is precise by chance, but a small topic has few common ones. 20 Newsgroups gets 10."""
    floor = min(rows_per_topic / 56, 0.42 * rows_per_topic**0.5)
    return max(2 if rows_per_topic < 10 else 3, round(floor))

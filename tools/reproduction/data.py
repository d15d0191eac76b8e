"""The corpora and tables that the experiments share."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from default_corpus import CORPORA
from readalike.corpus import Corpus, Row
from readalike.errors import ReadalikeError, require
from readalike.evaluation import protocol
from readalike.paper.table import PaperTable
from readalike.paper.training import train
from readalike.table import Digest, Table

Cells = Iterator[Sequence[str]]
REUTERS_MIN_ROWS = 20


@cache
def rows(corpus: str, split: str) -> list[Row]:
    if corpus == "reuters":
        return [row for row in _reuters() if row.split == split]
    return list(Corpus([CORPORA / f"{corpus}.jsonl.gz"], split))


@cache
def table_for(corpus: str, extend: str = "none") -> PaperTable:
    return train(rows(corpus, "train"), name=corpus, extend=extend)


def hold_out(training: Sequence[Row], fold: int = 0, folds: int = 4) -> tuple[list[Row], list[Row]]:
    """Rows to train on, and one fold to tune on. A discussion stays on one side."""
    parts: tuple[list[Row], list[Row]] = [], []
    for row in training:
        parts[zlib.crc32((row.thread or row.title).encode()) % folds == fold].append(row)
    return parts


def fractions(*values: float) -> str:
    return " / ".join(f"{value:.3f}".removeprefix("0") for value in values)


class Search:
    """Labelled rows as summaries, scored as a badge scores them."""

    def __init__(self, table: Table, searched: Sequence[Row]) -> None:
        self.table = table
        self.digests = table.digest(row.full_text for row in searched)
        self.summaries = [digest.summary if isinstance(digest, Digest) else None for digest in self.digests]
        self.topics = np.array([row.topic for row in searched])
        self.uppers = protocol.upper_topics(self.topics)
        self._scores: dict[bytes, np.ndarray] = {}

    def score(self, library: np.ndarray) -> np.ndarray:
        if (key := library.tobytes()) not in self._scores:
            own = [digest for place in library if isinstance(digest := self.digests[place], Digest)]
            self._scores[key] = protocol.score_all(self.table.compile(own), self.summaries)
        return self._scores[key]

    def curve(self, judged: np.ndarray, size: int = 5) -> protocol.Curve:
        return protocol.pooled_curve(self.score, list(protocol.libraries(self.topics, size)), judged)


def at_threshold(curve: protocol.Curve, threshold: int) -> tuple[float, float]:
    """Precision and recall. Where nothing alerts, precision is not a number."""
    reached = np.count_nonzero(curve.thresholds >= threshold)
    return (curve.precision[reached - 1], curve.recall[reached - 1]) if reached else (np.nan, 0)


@cache
def _reuters() -> list[Row]:
    """The stories of Reuters-21578 (ModApte split) that have one topic, in topics large enough to learn."""
    reuters = require("nltk.corpus", "wordnet").reuters
    try:
        names = reuters.fileids(reuters.categories())
    except (LookupError, OSError) as error:
        raise ReadalikeError("NLTK cannot read Reuters. Run 'python -m nltk.downloader reuters'.") from error
    found = [
        Row(topics[0], "", reuters.raw(name), split="test" if name.startswith("test") else "train")
        for name in names
        if len(topics := reuters.categories(name)) == 1
    ]
    sizes = Counter(row.topic for row in found if row.split == "train")
    return [row for row in found if sizes[row.topic] >= REUTERS_MIN_ROWS]

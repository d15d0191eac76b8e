"""A table and the rows that it is tried on, scored as a badge would score them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from readalike import terminal
from readalike.evaluation import protocol
from readalike.interests import Interests
from readalike.table import Digest, Table
from readalike_badge.summary import STRICTNESS

NEIGHBOUR_SHARES = 20


@dataclass(frozen=True)
class AlertRates:
    """What one strictness does for libraries of one size. Related means: in one of their upper topics."""

    library: int
    strictness: str
    precision: float | None  # the share of alerts that are related; None without alerts
    recall: float  # the share of the libraries' own topics that alerts
    false_alerts: float  # the share of unrelated summaries that alerts
    false_neighbours: float  # the share of neighbours with 20 unrelated documents who raise an alert


@dataclass(frozen=True)
class Confusion:
    library: str
    heard: str
    share: float  # of the rows of topic `heard` that alert libraries of topic `library`


class Trial:
    def __init__(self, table: Table, texts: Sequence[str]) -> None:
        self.table = table
        with terminal.progress("Summarising", len(texts)) as advance:
            found = table.digest_corpus(texts, advance)
        self.digests = [digest if isinstance(digest, Digest) else None for digest in found]
        self.summaries = [digest.summary if digest else None for digest in self.digests]

    def interests(self, library: np.ndarray, crowd: Sequence[bytes | None] | None = None) -> Interests:
        return self.table.compile([digest for row in library if (digest := self.digests[row])], crowd=crowd)

    def scorer(self, crowd: Sequence[bytes | None] | None = None) -> protocol.Scorer:
        return lambda library: protocol.score_all(self.interests(library, crowd), self.summaries)

    def alerts(self, drawn: Sequence[np.ndarray]) -> np.ndarray:
        """Strictness x library x row: whether the row alerts. A library's own rows never do."""
        alerted = np.zeros((len(STRICTNESS), len(drawn), len(self.summaries)), bool)
        for number, library in enumerate(drawn):
            interests = self.interests(library)
            scores = protocol.score_all(interests, self.summaries)
            alerted[:, number] = scores >= np.array(interests.thresholds)[:, None]
            alerted[:, number, library] = False
        return alerted


def alert_rates(alerted: np.ndarray, drawn: Sequence[np.ndarray], topics: np.ndarray) -> list[AlertRates]:
    uppers = protocol.upper_topics(topics)
    own = np.array([np.isin(topics, topics[library]) for library in drawn])
    related = np.array([np.isin(uppers, uppers[library]) for library in drawn])
    findable = own.sum() - sum(map(len, drawn))
    rates = []
    for strictness, alerts in zip(STRICTNESS, alerted, strict=True):
        false = (alerts & ~related).sum(axis=1) / np.maximum(1, (~related).sum(axis=1))
        rates.append(
            AlertRates(
                library=len(drawn[0]),
                strictness=strictness,
                precision=float(related[alerts].mean()) if alerts.any() else None,
                recall=float((alerts & own).sum() / findable),
                false_alerts=float(false.mean()),
                false_neighbours=float((1 - (1 - false) ** NEIGHBOUR_SHARES).mean()),
            )
        )
    return rates


def confusions(alerts: np.ndarray, drawn: Sequence[np.ndarray], topics: np.ndarray) -> list[Confusion]:
    """The pairs of topics that most often alert each other, from libraries of one topic each."""
    sizes, owners = Counter(topics.tolist()), [str(topics[library[0]]) for library in drawn]
    pairs = Counter(
        (owner, heard) for owner, row in zip(owners, alerts, strict=True) for heard in topics[row].tolist()
    )
    found = [
        Confusion(owner, heard, count / owners.count(owner) / sizes[heard])
        for (owner, heard), count in pairs.items()
        if owner != heard and count > 1
    ]
    return sorted((pair for pair in found if pair.share >= 0.05), key=lambda pair: -pair.share)[:8]

"""The shipped paper table: which settings suit its corpus, and whom it alerts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import default_corpus
from build_tables import paper_table
from readalike.evaluation import protocol
from readalike.paper.matching import CROWDING_STEP, THRESHOLDS
from readalike.paper.training import train
from readalike_badge.scoring import crowding
from reproduction.data import Cells, Search, fractions, hold_out, rows

SETTINGS: Sequence[dict[str, Any]] = (
    {"beta": 1, "extend": "none"},
    {"beta": 2, "extend": "none"},
    {"beta": 3, "extend": "none"},
    {"beta": 3, "extend": "learned", "mcr": 0.15},
    {"beta": 3, "extend": "learned", "mcr": 0.5},
    {"beta": 3, "extend": "wordnet0"},
    {"beta": 3, "extend": "wordnet1"},
    {"beta": 3, "extend": "wordnet2"},
)
MIN_DOCUMENTS = 20
# Own documents, the topics that they come from, and the documents that the neighbour shares.
MEETINGS = ((1, 1, 5), (5, 1, 5), (5, 1, 20), (5, 1, 300), (60, 3, 20), (400, 1, 20), (400, 1, 300))


def compare_settings() -> Cells:
    yield "settings", "no summary", "best F, leaf topics", "like / unrelated neighbours that alert"
    training, tuning = hold_out(list(default_corpus.rows()))
    for settings in SETTINGS:
        search = Search(train(training, name="tuning", min_documents=MIN_DOCUMENTS, **settings), tuning)
        yield (
            ", ".join(f"{key} {value}" for key, value in settings.items()),
            f"{search.summaries.count(None) / len(tuning):.0%}",
            fractions(search.curve(search.topics).best_f),
            _alert_rates(search, 5, 1, 5),
        )


def meetings() -> Cells:
    yield "own documents", "neighbour's shares", "Wikipedia and arXiv", "20 Newsgroups"
    table = paper_table()
    searches = Search(table, list(default_corpus.rows("test"))), Search(table, rows("20ng", "test"))
    for own, interests, shares in MEETINGS:
        name = f"{own} in {interests} topics" if interests > 1 else str(own)
        yield name, str(shares), *(_alert_rates(search, own, interests, shares) for search in searches)


def _alert_rates(search: Search, own: int, interests: int, shares: int) -> str:
    """How often a neighbour with one of the owner's topics alerts, and one from another upper topic."""
    labels = search.uppers if max(own // interests, shares) > 20 else search.topics  # few leaves are so large
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    threshold = THRESHOLDS[1] + CROWDING_STEP * crowding(-(-shares // 20))
    random = np.random.default_rng(0)
    like, unrelated = [], []
    for library in protocol.libraries(labels, own, interests):
        alerts = search.score(library) >= threshold
        for places in members:
            if len(others := np.setdiff1d(places, library, assume_unique=True)) < shares:
                continue
            if labels[others[0]] in labels[library]:
                like += [alerts[random.choice(others, shares, replace=False)].any() for _ in range(10)]
            elif search.uppers[others[0]] not in search.uppers[library]:
                unrelated.append(alerts[random.choice(others, shares, replace=False)].any())
    return f"{np.mean(like):.0%} / {np.mean(unrelated):.1%}"

"""The paper's search experiments: extension, and its claim about `minprec`."""

from functools import cache

import numpy as np

from readalike.paper.options import DEFAULT_MCR, EXTENSIONS
from readalike.paper.training import train
from reproduction.data import Cells, Search, at_threshold, fractions, hold_out, rows, table_for

PUBLISHED_RULES = (
    ("nhl", "learned", "game, team"),
    ("encryption", "learned", "key, secure, chip, keys"),
    ("ball", "wordnet1", "baseball, shot"),
    ("nhl", "wordnet1", "nothing"),
)
MCRS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5)
BASE_DOCUMENTS = 30  # tried one at a time for each topic


@cache
def newsgroups(extend: str) -> Search:
    return Search(table_for("20ng", extend), rows("20ng", "test"))


def generalisations() -> Cells:
    yield "word", "extension", "published", "ours"
    for word, extend, published in PUBLISHED_RULES:
        table = table_for("20ng", extend)
        listed = any(word in found.keywords for found in table.keyword_lists)
        ours = ", ".join(table.generalisations(word)) or ("nothing" if listed else "(not a keyword)")
        yield word, extend, published, ours


def compare_extensions() -> Cells:
    yield "extension", "bits set", "best F, upper topics", "best F, leaf topics", "P / R at `normal`, upper"
    for extend in EXTENSIONS:
        search = newsgroups(extend)
        bits = np.mean([int.from_bytes(summary[2:]).bit_count() for summary in search.summaries if summary])
        upper, leaf = search.curve(search.uppers), search.curve(search.topics)
        best = fractions(upper.best_f), fractions(leaf.best_f)
        yield extend, f"{bits:.1f}", *best, fractions(*at_threshold(upper, 2))


def choose_mcr() -> Cells:
    yield "`mcr`", "best F", "P / R at `normal`", "F0.5 at `normal`"
    training, tuning = hold_out(rows("20ng", "train"))
    for mcr in MCRS:
        search = Search(train(training, name="tuning", extend="learned", mcr=mcr), tuning)
        curve = search.curve(search.uppers)
        precision, recall = at_threshold(curve, 2)
        cautious_f = 1.25 * precision * recall / (0.25 * precision + recall)
        name = f"**{mcr}**" if mcr == DEFAULT_MCR else str(mcr)
        yield name, fractions(curve.best_f), fractions(precision, recall), fractions(cautious_f)


def minprec_bound() -> Cells:
    yield "corpus", "rows", "extension", "judged on", "mean bound", "mean precision", "topics where it holds"
    cases = ("train", "none"), ("test", "none"), ("test", "learned")
    for corpus in ("20ng", "ohsumed"):
        for split, extend in cases:
            table = table_for(corpus, extend)
            search = Search(table, rows(corpus, split))
            minprec = {found.path: found.minprec for found in table.keyword_lists}
            answers = np.array([int.from_bytes(s[:2], "little") if s else -1 for s in search.summaries])
            for level, judged in (("leaf", search.topics), ("upper", search.uppers)):
                bounds, precisions = [], []
                for place, topic in enumerate(table.topics):
                    bases = np.flatnonzero((answers == place) & (search.topics == topic))[:BASE_DOCUMENTS]
                    if len(found := _alerts(search, judged, bases)):
                        # A summary also carries its upper topic's keywords: the weaker list is the bound.
                        upper = minprec[topic.partition("/")[0]] if level == "upper" else 1
                        bounds.append(min(minprec[topic], upper))
                        precisions.append(found.mean())
                holds = f"{np.greater_equal(precisions, bounds).sum()} of {len(bounds)}"
                means = fractions(np.mean(bounds).item()), fractions(np.mean(precisions).item())
                yield corpus, split, extend, level, *means, holds


def _alerts(search: Search, judged: np.ndarray, bases: np.ndarray) -> np.ndarray:
    """Whether each alert at a threshold of 1 is right, over searches from one base document each."""
    right = [
        np.delete(judged == judged[base], base)[np.delete(search.score(np.array([base])), base) >= 1]
        for base in bases
    ]
    return np.concatenate([[], *right])

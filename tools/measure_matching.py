"""The figures of docs/matching.md, on the test rows of the corpora in ../shared, by the firmware's scores."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any
from unittest import mock

import numpy as np

import default_corpus
from readalike import Table
from readalike.corpus import Corpus, Row
from readalike.evaluation import protocol, report
from readalike.evaluation.trial import Trial, alert_rates
from readalike.semantic.table import SemanticTable
from readalike.semantic.training import axes, train

LIBRARIES = ((1, 1), (5, 1), (60, 3))  # documents, interests
NEVER = (9.0, 10.0)  # a ramp that nothing climbs
WITHOUT: dict[str, dict[str, Any]] = {
    "nothing": {},
    "the topic terms": {"topic_weight": 0, "unfamiliar_topic_weight": 0},
    "pooling": {"kinship": NEVER},
    "acquaintances": {"acquaintance": NEVER},
    "the test of familiarity": {"familiar": (-10.0, -9.0)},
    "siblings and doubt": {"sibling_share": 0, "own_doubt": 0, "topic_doubt": 0},
    "the discount for the commonplace": {"commonplace": 0},
    "echoes": {"echo": 0},
    "the crowd's neighbours": {"neighbour_weight": 0},
}


@cache
def rows(corpus: str, split: str) -> list[Row]:
    return list(Corpus([default_corpus.CORPORA / f"{corpus}.jsonl.gz"], split, keep_duplicates=True))


@cache
def table_named(name: str) -> Table:
    return Table.default() if name == "default" else train(rows(name, "train"), name=name)


@cache
def trial_of(table: Table, corpus: str, split: str = "test") -> Trial:
    return Trial(table, [row.full_text for row in rows(corpus, split)])


def topics_of(corpus: str) -> np.ndarray:
    return np.array([row.topic for row in rows(corpus, "test")])


def best_f(table: Table, corpus: str, crowd: bool = False) -> float:
    heard, topics = trial_of(table, corpus, "train").summaries if crowd else None, topics_of(corpus)
    scorer = trial_of(table, corpus).scorer(heard)
    return protocol.pooled_curve(scorer, list(protocol.libraries(topics)), topics).best_f


def line(*cells: object) -> None:
    texts = (f"{cell:.3f}".lstrip("0") if isinstance(cell, float) else str(cell or "") for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def quality() -> None:
    line("table", "corpus", "method", "F", "R90", "threads")
    for corpus in ("20ng", "ohsumed"):
        for name in (corpus, "default"):
            both = rows(corpus, "train") + rows(corpus, "test")
            for m in report.evaluate(table_named(name), both, peers=name == corpus).methods:
                line(name, corpus, m.method, m.curve.best_f, m.curve.r90, m.threads)


def alerts() -> None:
    line("table", "corpus", "library", "strictness", "in the field", "found", "false", "false neighbours")
    for corpus in ("20ng", "arxiv"):
        for name in (corpus, "default"):
            for size, interests in LIBRARIES:
                drawn = list(protocol.libraries(topics_of(corpus), size, interests))
                alerted = trial_of(table_named(name), corpus).alerts(drawn)
                for r in alert_rates(alerted, drawn, topics_of(corpus)):
                    shares = f"{r.false_alerts:.3%}", f"{r.false_neighbours:.1%}"
                    line(name, corpus, size, r.strictness, r.precision, r.recall, *shares)


def strangers() -> None:
    """Libraries among another corpus's documents, less the subjects that the two corpora share."""
    line("table", "library from", "crowd", "library", "summaries that alert", "neighbours with 20")
    medical = ("med", "bio")
    for name, own, other in (
        ("default", "20ng", "ohsumed"),
        ("default", "arxiv", "ohsumed"),
        ("default", "ohsumed", "20ng"),
        ("20ng", "20ng", "ohsumed"),
        ("arxiv", "arxiv", "ohsumed"),
    ):
        table, topics = table_named(name), topics_of(own)
        crowd = [
            summary
            for summary, topic in zip(trial_of(table, other).summaries, topics_of(other), strict=True)
            if other == "ohsumed" or not _mentions([topic], medical)
        ]
        for size, interests in LIBRARIES:
            compiled = [
                trial_of(table, own).interests(library)
                for library in protocol.libraries(topics, size, interests)
                if own == "ohsumed" or not _mentions(topics[library], medical)
            ]
            shares = np.array([np.mean(protocol.score_all(c, crowd) >= c.threshold) for c in compiled])
            line(name, own, other, size, f"{shares.mean():.3%}", f"{np.mean(1 - (1 - shares) ** 20):.1%}")


def ablation() -> None:
    line("without", "20ng", "ohsumed", "default: 20ng", "ohsumed", "20ng, crowd", "arxiv's field", "copies")
    for idea, changes in WITHOUT.items():
        with _tuned("20ng", changes) as posts, _tuned("ohsumed", changes) as medicine:
            trained = best_f(posts, "20ng"), best_f(medicine, "ohsumed")
            copies = _copies_that_alert(trial_of(posts, "20ng"))
        with _tuned("default", changes) as default:
            unfamiliar = best_f(default, "20ng"), best_f(default, "ohsumed"), best_f(default, "20ng", True)
            drawn = list(protocol.libraries(topics_of("arxiv")))
            rates = alert_rates(trial_of(default, "arxiv").alerts(drawn), drawn, topics_of("arxiv"))
        line(idea, *trained, *unfamiliar, rates[1].precision, copies)


def training() -> None:
    line("the default table without", "20ng F", "threads", "ohsumed F")
    real, seeds = list(default_corpus.rows()), list(default_corpus.seed_rows())
    with mock.patch.multiple(axes, _SMALL_TALK_DAMPING=0, _WHITENING=0):
        plain_axes = train(real + seeds, name="plain", general=True)
    for idea, table in (
        ("damping tone and strong directions", plain_axes),
        ("the seed topics", train(real, name="unseeded", general=True)),
    ):
        (posts,) = report.evaluate(table, rows("20ng", "test"), peers=False).methods
        line(idea, posts.curve.best_f, posts.threads, best_f(table, "ohsumed"))


def _mentions(topics: Sequence[str] | np.ndarray, words: Sequence[str]) -> bool:
    return any(word in topic for topic in topics for word in words)


def _copies_that_alert(trial: Trial) -> float:
    """In libraries of ten unrelated documents, the share whose own summary would alert."""
    usable, alerting = np.flatnonzero([summary is not None for summary in trial.summaries]), []
    for library in np.random.default_rng(0).choice(usable, (protocol.TRIALS, 10)):
        interests = trial.interests(library)
        alerting += [interests.score(trial.summaries[row]) >= interests.threshold for row in library]
    return float(np.mean(alerting))


@contextmanager
def _tuned(name: str, changes: dict[str, Any]) -> Iterator[Table]:
    table = table_named(name)
    assert isinstance(table, SemanticTable)
    with mock.patch.object(
        table, "space", replace(table.space, tuning=replace(table.space.tuning, **changes))
    ):
        yield table


def main() -> None:
    parts = {part.__name__: part for part in (quality, alerts, strangers, ablation, training)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)} (default: all)")
    for name in parser.parse_args().parts or parts:
        parts[name]()
        print()


if __name__ == "__main__":
    main()

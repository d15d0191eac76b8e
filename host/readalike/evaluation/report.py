"""One table on one corpus: its measures beside other methods', and a verdict in plain words."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from readalike import training
from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.evaluation import baselines, protocol
from readalike.evaluation.trial import AlertRates, Confusion, Trial, alert_rates, confusions
from readalike.sampling import evenly
from readalike.semantic.terms import bounded
from readalike.semantic.vector_cache import cached_vectors
from readalike.table import Table
from readalike.terminal import counted
from readalike_badge.summary import STRICTNESS

MAX_ROWS = 25_000  # of each split; more would cost time and change no figure
TRUSTED_PRECISION = 0.9
USEFUL_RECALL = 0.3
_FEW_ROWS = 100  # below this, a handful of rows decides each percentage
_HALVED_ONCE = 600  # rows; the halves of a smaller corpus differ too much to go by one
_HALVINGS = 4


@dataclass(frozen=True)
class Measures:
    method: str
    size: int  # bytes a document
    curve: protocol.Curve
    threads: float | None


@dataclass(frozen=True)
class Report:
    table: str
    rows: int
    unjudged: int
    library: int
    retrained: bool  # the table had seen the rows, so a twin trained on half of them was measured
    methods: list[Measures]
    alerts: list[AlertRates]
    confused: list[Confusion]
    halvings: int = 1  # `alerts` and `confused` pool this many test halves; `methods` are from the first

    def rates(self, strictness: str) -> AlertRates:
        return next(r for r in self.alerts if (r.library, r.strictness) == (self.library, strictness))

    @property
    def good_enough(self) -> bool:
        return _is_good(self.rates("normal"))

    @property
    def rough(self) -> bool:
        return self.rows < _FEW_ROWS

    @property
    def verdict(self) -> str:
        caveat = f" This rests on only {counted(self.rows, 'text')}, so take it as rough."
        return self._judgement() + caveat * self.rough

    def _judgement(self) -> str:
        normal = self.rates("normal")
        if normal.precision is None:
            return "Not good enough: no document alerted anyone. Train a table on more text like this."
        facts = in_words(normal, "document")
        if self.good_enough:
            return f"Good enough: {facts}."
        if normal.precision >= TRUSTED_PRECISION:
            return f"Trustworthy but quiet: {facts}. More text for each topic would find more."
        if _is_good(self.rates("strict")):
            return f"Good enough only when set to strict: at normal, {facts}."
        return f"Not good enough: {facts}. Merge the topics that are confused, or give each more text."

    def as_json(self) -> dict[str, Any]:
        methods = [
            {
                "method": m.method,
                "bytes": m.size,
                "f": m.curve.best_f,
                "r90": m.curve.r90,
                "threads": m.threads,
            }
            for m in self.methods
        ]
        judged = {"good_enough": self.good_enough, "rough": self.rough, "verdict": self.verdict}
        return asdict(self) | {"methods": methods} | judged


def in_words(rates: AlertRates, noun: str) -> str:
    return (
        f"{rates.precision or 0:.0%} of alerts are in the wearer's field, and a wearer with "
        f"{counted(rates.library, noun)} finds {rates.recall:.0%} of the others on that topic"
    )


def _is_good(rates: AlertRates) -> bool:
    return (rates.precision or 0) >= TRUSTED_PRECISION and rates.recall >= USEFUL_RECALL


def evaluate(table: Table, rows: Sequence[Row], *, peers: bool = True) -> Report:
    """Measure on the `test` rows or, where rows have no split, on seeded halves of each topic."""
    (train, test), *further = _splits(rows)
    retrained = training.has_seen(table, test)
    test = _thinned(test)
    bench = _Bench(test)

    def fitted(part: Sequence[Row]) -> Table:
        return training.fit(part, training.Recipe(table.name, table.method)) if retrained else table

    trial = Trial(fitted(train), bench.texts)
    train = _thinned(train)
    crowds: dict[str, list[bytes | None] | None] = {"this table": None}
    if train and table.method == "semantic":
        crowds["this table, with the crowd"] = Trial(trial.table, [row.full_text for row in train]).summaries
    methods = bench.measure_table(trial, crowds)
    if train and peers:
        methods += _peers(bench, train)

    trials = [trial, *(Trial(fitted(seen), [row.full_text for row in unseen]) for seen, unseen in further)]
    rates, confused = [], []
    for size, interests in dict.fromkeys([(1, 1), (bench.size, 1), (60, 3)]):
        if drawn := list(protocol.libraries(bench.topics, size, interests, spare=bench.spare)):
            alerted = np.concatenate([each.alerts(drawn) for each in trials], axis=1)
            drawn *= len(trials)
            rates += alert_rates(alerted, drawn, bench.topics)
            if size == bench.size:
                confused = confusions(alerted[STRICTNESS.index("normal")], drawn, bench.topics)
    halves = [test, *(unseen for _, unseen in further)]
    tried = {
        id(row): summary
        for half, each in zip(halves, trials, strict=True)
        for row, summary in zip(half, each.summaries, strict=True)
    }
    unjudged = sum(summary is None for summary in tried.values())
    return Report(
        table.name, len(tried), unjudged, bench.size, retrained, methods, rates, confused, len(trials)
    )


def among_own_rows(table: Table, rows: Sequence[Row]) -> AlertRates:
    """At normal strictness, for wearers who pick from the very rows that the table was trained on."""
    bench = _Bench(rows)
    drawn = list(protocol.libraries(bench.topics, bench.size, spare=bench.spare))
    alerted = Trial(table, bench.texts).alerts(drawn)
    return alert_rates(alerted, drawn, bench.topics)[STRICTNESS.index("normal")]


class _Bench:
    """The test rows, and the libraries that every method is given."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.texts = [row.full_text for row in rows]
        self.topics = np.array([row.topic for row in rows])
        sizes = np.unique(self.topics, return_counts=True)[1]
        if len(sizes) < 2 or sizes.max() < 2:
            raise ReadalikeError(
                "The corpus is too small to measure. Give it two topics of four rows or more."
            )
        # Small corpora get smaller libraries, so that most of their topics can take part.
        usual = max(2, int(np.median(sizes)))
        self.size = min(5, usual // 2)
        self.spare = protocol.SPARE_ROWS if usual >= 15 else self.size
        self._drawn = list(protocol.libraries(self.topics, self.size, spare=self.spare))
        # Titles would give a discussion away, so it is looked for in the bodies alone.
        self.bodies = [f"\n{row.text}" for row in rows] if all(row.thread for row in rows[:5]) else []
        self._threads = np.array([f"{row.topic}\n{row.thread}" for row in rows])

    def measure(
        self, method: str, size: int, whole: protocol.Scorer, body: protocol.Scorer | None
    ) -> Measures:
        lengths = np.array([len(text) for text in self.bodies])
        threads = body and protocol.thread_precision(body, self._threads, lengths)
        return Measures(method, size, protocol.pooled_curve(whole, self._drawn, self.topics), threads)

    def measure_table(self, trial: Trial, crowds: dict[str, list[bytes | None] | None]) -> list[Measures]:
        """One table against each crowd, under that crowd's name."""
        size = max(len(summary or b"") for summary in trial.summaries)
        bodies = Trial(trial.table, self.bodies) if self.bodies else None
        return [
            self.measure(method, size, trial.scorer(crowd), bodies.scorer(crowd) if bodies else None)
            for method, crowd in crowds.items()
        ]


def _peers(bench: _Bench, train: Sequence[Row]) -> list[Measures]:
    """Other methods, each fitted to the corpus's own train rows."""
    paper = training.fit(train, training.Recipe("paper", "paper"))
    known, whole, bodies = (
        cached_vectors([bounded(text) for text in texts])
        for texts in ([row.full_text for row in train], bench.texts, bench.bodies)
    )
    measures = bench.measure_table(Trial(paper, bench.texts), {"paper method": None})
    for method, size, baseline in (
        ("240-bit ITQ", baselines.ITQ_BITS // 8, baselines.itq(known)),
        ("uncompressed vectors", known[0].nbytes, baselines.whole_vectors(known)),
    ):
        measures.append(
            bench.measure(method, size, baseline(whole), baseline(bodies) if len(bodies) else None)
        )
    return measures


def _splits(rows: Sequence[Row]) -> Iterator[tuple[list[Row], list[Row]]]:
    """Train and test rows. All test halves have the same topic at each place, so their alerts pool."""
    if test := [row for row in rows if row.split == "test"]:
        yield [row for row in rows if row.split in ("train", "")], test
        return
    for number in range(_HALVINGS if len(rows) < _HALVED_ONCE else 1):
        by_topic = defaultdict(list)
        for row in random.Random(number // 2).sample(list(rows), len(rows)):
            by_topic[row.topic].append(row)
        # Every second halving tests the rows that the one before it trained on.
        groups = [by_topic[topic][:: -1 if number % 2 else 1] for topic in sorted(by_topic)]
        yield (
            [row for group in groups for row in group[len(group) // 2 :]],
            [row for group in groups for row in group[: len(group) // 2]],
        )


def _thinned(rows: list[Row]) -> list[Row]:
    return rows[evenly(len(rows), MAX_ROWS)]

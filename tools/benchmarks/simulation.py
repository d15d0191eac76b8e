"""The crowd simulator. It has no peer: no other simulator runs this firmware."""

from collections.abc import Iterator
from functools import partial

from benchmarks import Timing, run_readalike, timed
from readalike import Table, paths
from readalike.corpus import Corpus
from readalike.simulation.forecast import forecast
from readalike.simulation.shelf import SHIPPED, Shelf

_RUNS = {
    "one pair for a minute": "--scenario pair --badges 2 --minutes 1",
    "100 pairs for 4 minutes": "--scenario pair",
    "a corridor of 100 for 10 minutes": "--scenario corridor",
    "a hall of 300 for 10 minutes (at most 300 s)": "--scenario hall",
}


def measure() -> Iterator[Timing]:
    table = Table.default()
    Shelf.from_corpus(table)  # only a first run summarises the documents
    for name, options in _RUNS.items():
        run = partial(run_readalike, paths.home(), "simulate", "--json", *options.split())
        yield Timing(f"`readalike simulate`: {name}", timed(run))
    talks = [row.full_text for row in Corpus([SHIPPED])][::30]
    job = f"`forecast`: 40 badges for 10 minutes, from {len(talks)} talks"
    yield Timing(job, timed(partial(forecast, table, talks, badges=40)))

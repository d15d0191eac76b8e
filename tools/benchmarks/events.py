"""Making, joining and judging an event, and `start`. Nothing else does these jobs, so they have no peers."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks import SHARED, Timing, run_readalike, timed
from readalike.corpus import Corpus
from readalike.events.file import Event

DOCUMENTS = 800


def measure() -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        run = partial(_seconds, scratch)
        run("train", SHARED / "files/schedule-frab-camp2019.json", "-o", "camp.table")
        for name, table in (("the default table", "default"), ("a programme", "camp.table")):
            file = f"{table}.event"
            yield Timing(f"`event create`, {name}", run("event", "create", "--table", table, "-o", file))
            yield Timing(f"`Event.load`, {name}", timed(partial(Event.load, scratch / file)))
            yield Timing(f"`event join`, {name}, no documents", run("event", "join", file))
        run("event", "leave")

        rows = islice(Corpus([SHARED / "corpora/arxiv.jsonl.gz"]), DOCUMENTS)
        entries = (
            json.dumps({"title": row.title, "text": row.text, "doi": f"10.5555/{number}"})
            for number, row in enumerate(rows)
        )
        (scratch / "abstracts.jsonl").write_text("\n".join(entries))
        start = partial(run, "start", "--share", "--port", "virtual")
        yield Timing(f"`start`, {DOCUMENTS} abstracts, virtual board", start("abstracts.jsonl"))
        yield Timing("`start` again, with nothing left to do", start())
        yield Timing(f"`event join`, {DOCUMENTS} documents", run("event", "join", file))
        yield Timing("`event show`", run("event", "show"))
        yield Timing(f"`event leave`, {DOCUMENTS} documents", run("event", "leave"))
        for badges in (20, 150):
            yield Timing(f"`event report`, {badges} badges", run("event", "report", file, "--badges", badges))


def _seconds(scratch: Path, *arguments: object) -> float:
    with chdir(scratch):
        return timed(partial(run_readalike, scratch / "home", *arguments))

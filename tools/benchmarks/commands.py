"""The commands that have no peer, each from the start of its process. It needs MicroPython on the path."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import SHARED, Timing, run_readalike, timed
from readalike import paths


def measure() -> Iterator[Timing]:
    people, virtual = sorted(paths.DATA.glob("demo/*/")), ("--port", "virtual")
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "trained.table")
        run = partial(run_readalike, Path(folder))
        for name, corpus in (
            ("a programme of 79 talks", SHARED / "files" / "schedule-frab-camp2019.json"),
            ("ohsumed", SHARED / "corpora" / "ohsumed.jsonl.gz"),
        ):
            for command in (("train", corpus, "-o", table), ("evaluate", corpus, "--table", table)):
                run(*command)  # fills the vector cache
                yield Timing(f"`{command[0]}`, {name}, vectors cached", timed(partial(run, *command)))
        run("add", *people)
        jobs: dict[str, tuple[str | Path, ...]] = {
            "`meet`, five folders on MicroPython": ("meet", *people, "--runtime", "micropython"),
            "`flash`, virtual board": ("flash", *virtual),
            "`sync`, nothing changed": ("sync", *virtual),
            "`doctor`": ("doctor", *virtual),
            "`inbox`": ("inbox",),
            "`settings`": ("settings",),
        }
        for job, arguments in jobs.items():
            yield Timing(job, timed(partial(run, *arguments)))

"""Summarising beside sentence-transformers, compiling beside loading the encoder, and the program's start.

PEER_PYTHON names an interpreter that has sentence-transformers.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks import SHARED, Timing, race, run_program, timed
from readalike import Table
from readalike.corpus import Corpus
from readalike.table import Digest

PEER = "sentence-transformers"

# Each line of input is a list of texts. The peer gets every core, whatever this process was limited to.
_PEER = """
import json, os, sys, torch
from sentence_transformers import SentenceTransformer

torch.set_num_threads(os.cpu_count())
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
for line in sys.stdin:
    print(len(model.encode(json.loads(line))), flush=True)
"""
_LOAD_ENCODER = """
import time
from readalike.semantic import encoder

start = time.perf_counter()
encoder.load()
print(time.perf_counter() - start)
"""


def measure() -> Iterator[Timing]:
    table = Table.default()
    yield from _summarising(table)
    yield from _compiling(table)
    program = partial(run_program, str(Path(sys.executable).with_name("readalike")))
    bare = partial(run_program, sys.executable, "-c", "pass")
    yield race("`readalike --help`", partial(program, "--help"), "`python -c pass`", bare, rounds=20)
    yield Timing("`readalike demo`", timed(partial(program, "demo")))
    yield Timing("`Table.default()`", timed(Table.default))


def _summarising(table: Table) -> Iterator[Timing]:
    abstracts = _texts("arxiv", 300)
    batches = {
        "one abstract": abstracts[:1],
        "300 titles": [text.partition("\n")[0] for text in abstracts],
        "300 abstracts": abstracts,
        "300 posts": _texts("20ng", 300),
        "100 articles of 1,500 words": _texts("wikipedia-schools", 100),
    }
    command = [os.environ["PEER_PYTHON"], "-c", _PEER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:

        def ask(texts: Sequence[str]) -> None:
            print(json.dumps(texts), file=peer.stdin, flush=True)
            assert peer.stdout and int(peer.stdout.readline()) == len(texts)

        for name, texts in batches.items():
            rounds = 20 if len(texts) == 1 else 2
            yield race(
                f"summarise {name}", partial(table.summarize, texts), PEER, partial(ask, texts), rounds
            )


def _compiling(table: Table) -> Iterator[Timing]:
    found = table.digest_corpus(_texts("arxiv", 5000), lambda _done: None)
    digests = [digest for digest in found if isinstance(digest, Digest)]
    loading = min(float(run_program(sys.executable, "-c", _LOAD_ENCODER)) for _ in range(3))
    crowd = [digest.summary for digest in digests[-512:]]
    for size, heard in ((5, None), (5000, None), (5000, crowd)):
        seconds = min(timed(partial(table.compile, digests[:size], crowd=heard)) for _ in range(3))
        job = f"compile interests from {size:,} documents{', against a crowd' if heard else ''}"
        yield Timing(job, seconds, "loading the encoder", loading)


def _texts(corpus: str, count: int) -> list[str]:
    rows = list(Corpus([SHARED / "corpora" / f"{corpus}.jsonl.gz"], "test"))
    return [row.full_text for row in islice(rows, 0, None, len(rows) // count)][:count]

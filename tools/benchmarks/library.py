"""Adding PDFs beside pypdf and sentence-transformers, adding again, and a library of 50,000 documents.

PEER_PYTHON names an interpreter that has those two. BENCHMARK_PDFS may name a folder of real PDFs.
"""

import json
import os
import random
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import pypdfium2

from benchmarks import SHARED, Timing, race, run_program, run_readalike, timed
from readalike.corpus import Corpus
from readalike.documents.pdf import sample_pages

PDFS = 500
FILES = 5000
DOCUMENTS = 50_000

_PEER = """
import json, sys
from pypdf import PdfReader
from sentence_transformers import SentenceTransformer

texts = []
for path, numbers in json.load(open(sys.argv[1])).items():
    pages = PdfReader(path).pages
    texts.append("\\n".join(pages[number].extract_text() for number in numbers))
texts = [text.encode(errors="replace").decode() for text in texts]
assert len(SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(texts)) == len(texts)
"""
# The least that any listing must do: fetch the rows from SQLite and print them.
_BARE_LISTING = """
import sqlite3, sys
for row in sqlite3.connect(sys.argv[1]).execute(
    "SELECT d.id, topic, title FROM documents d LEFT JOIN digests USING (content) ORDER BY d.id"
):
    print(*row)
"""


def measure() -> Iterator[Timing]:
    for part in (add_pdfs, add_again, large_library):
        with tempfile.TemporaryDirectory() as folder:
            yield from part(Path(folder))


def add_pdfs(scratch: Path) -> Iterator[Timing]:
    real = os.environ.get("BENCHMARK_PDFS")
    folder = Path(real) if real else write_papers(scratch / "papers")
    pages = {str(path): list(sample_pages(pypdfium2.PdfDocument(path))) for path in folder.rglob("*.pdf")}
    (scratch / "pages.json").write_text(json.dumps(pages))
    run_readalike(scratch / "warm", "add", next(iter(pages)))  # downloads the encoder
    job, ours = f"`add`, {len(pages)} PDFs", partial(run_readalike, scratch / "home", "add", folder)
    if peer := os.environ.get("PEER_PYTHON"):
        (scratch / "one.json").write_text(json.dumps(dict(islice(pages.items(), 1))))
        run_program(peer, "-c", _PEER, scratch / "one.json")  # downloads its model
        theirs = partial(run_program, peer, "-c", _PEER, scratch / "pages.json")
        yield race(job, ours, "pypdf and sentence-transformers, the same pages", theirs, rounds=1)
    else:
        yield Timing(job, timed(ours))


def add_again(scratch: Path) -> Iterator[Timing]:
    """Under the paper table, whose first time is the quickest and so the hardest to beat."""
    folder = scratch / "abstracts"
    for number, row in enumerate(islice(Corpus([SHARED / "corpora/arxiv.jsonl.gz"], "train"), FILES)):
        path = folder / str(number % 50) / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(row.full_text, encoding="utf-8")
    first = timed(partial(run_readalike, scratch / "home", "add", folder, "--table", "paper"))
    again = min(timed(partial(run_readalike, scratch / "home", "add", folder)) for _ in range(3))
    yield Timing(f"`add`, {FILES:,} unchanged files, paper table", again, "the first time", first)


def large_library(scratch: Path) -> Iterator[Timing]:
    names = ("arxiv", "wikipedia-vital-leads", "ohsumed")
    rows = islice(Corpus([SHARED / f"corpora/{name}.jsonl.gz" for name in names]), DOCUMENTS)
    entries = [json.dumps({"title": row.title, "text": row.text}) for row in rows]
    large, small = scratch / "large", scratch / "small"
    for home, count in ((small, 10), (large, DOCUMENTS)):
        (scratch / "entries.jsonl").write_text("\n".join(entries[:count]))
        seconds = timed(partial(run_readalike, home, "add", scratch / "entries.jsonl", "--table", "paper"))
    yield Timing(f"`add`, a list of {DOCUMENTS:,} entries, paper table", seconds)
    bare = partial(run_program, sys.executable, "-c", "pass")
    yield race("`list`, 10 documents", partial(run_readalike, small, "list"), "`python -c pass`", bare, 10)
    dump = partial(run_program, sys.executable, "-c", _BARE_LISTING, large / "library.sqlite")
    yield race(
        f"`list`, {DOCUMENTS:,} documents", partial(run_readalike, large, "list"), "printing the rows", dump
    )
    show_large, show_small = (partial(run_readalike, home, "show", "5") for home in (large, small))
    yield race(f"`show`, {DOCUMENTS:,} documents", show_large, "the same with 10", show_small)
    for command in ("share --suggest --dry-run", "share 5 --yes", "unshare 5", "remove 5", "table show"):
        for home, count in ((small, 10), (large, DOCUMENTS)):
            seconds = timed(partial(run_readalike, home, *command.split()))
            yield Timing(f"`{command}`, {count:,} documents", seconds)


def write_papers(folder: Path, count: int = PDFS) -> Path:
    """Twelve pages each, in two columns of an embedded font, with text from Wikipedia."""
    from reportlab.pdfbase import pdfmetrics, ttfonts
    from reportlab.pdfgen.canvas import Canvas

    folder.mkdir()
    pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf"))
    rows = [row for row in Corpus([SHARED / "corpora/wikipedia-schools.jsonl.gz"]) if len(row.text) > 8000]
    for number, row in enumerate(random.Random(0).sample(rows, count)):
        lines = textwrap.wrap(row.text, 48) * 8
        canvas = Canvas(str(folder / f"{number}.pdf"))
        canvas.setFont("Vera", 18)
        canvas.drawString(50, 790, row.title)
        for column in range(24):
            text = canvas.beginText(50 + 260 * (column % 2), 750)
            text.setFont("Vera", 9, leading=13)
            text.textLines(lines[52 * column : 52 * (column + 1)])
            canvas.drawText(text)
            if column % 2:
                canvas.showPage()
        canvas.save()
    return folder

"""Writes the documents of `readalike demo`: `python tools/build_demo.py`.

They are `test` rows whose titles are in no corpus's `train` rows, so no shipped table has seen them.
"""

import re
import shutil
from urllib.parse import quote

from benchmarks import SHARED
from readalike.commands.demo import FOLDER
from readalike.corpus import Corpus, Row

READERS = {
    "astronomer": ["2512.14882", "2602.12201", "Andromeda Galaxy", "Supermassive black hole"],
    "birdwatcher": ["Honeyeater", "Sandpiper", "Cuckoo", "Turaco"],
    "mechanic": ["Diesel engine", "Four-stroke engine", "Axle"],
    "naturalist": ["Antbird", "Bird-of-paradise", "Brown bear", "Sea otter"],
    "stargazer": ["2606.30438v1", "Messier 87", "Spiral galaxy", "Centaurus A"],
}
CREDITS = """# The demo's documents

Each file names its source in its `url` field. No shipped table was trained on any of them.

- Those from en.wikipedia.org are the openings of articles by Wikipedia's contributors, who are listed in each
  article's history. They are shared under [CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/).
- Those from arxiv.org are titles and abstracts by the papers' authors, which arXiv releases under CC0 1.0.

`python tools/build_demo.py` makes the files.
"""


def main() -> None:
    corpora = SHARED / "corpora"
    trained = {_plain(row.title) for row in Corpus(sorted(corpora.glob("*.jsonl.gz")), "train")}
    sources: dict[str, tuple[Row, str]] = {}
    for row in Corpus([corpora / "arxiv.jsonl.gz"], "test"):
        sources[row.id] = row, f"https://arxiv.org/abs/{row.id}"
    for row in Corpus([corpora / "wikipedia-vital-leads.jsonl.gz"], "test"):
        sources[row.title] = row, f"https://en.wikipedia.org/wiki/{quote(row.title.replace(' ', '_'))}"
    shutil.rmtree(FOLDER, ignore_errors=True)
    for reader, names in READERS.items():
        (FOLDER / reader).mkdir(parents=True)
        for row, url in (sources[name] for name in names):
            if _plain(row.title) in trained:
                raise SystemExit(f"'{row.title}' is the title of a training row")
            path = FOLDER / reader / f"{'-'.join(_plain(row.title).split()[:5])}.md"
            path.write_bytes(f"---\nurl: {url}\n---\n# {row.title}\n\n{row.text}\n".encode())
    (FOLDER / "CREDITS.md").write_bytes(CREDITS.encode())


def _plain(title: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", title.lower()))


if __name__ == "__main__":
    main()

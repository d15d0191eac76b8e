"""Time and peak memory of `readalike train --method paper` on a made-up corpus of any size (Unix only).

Each row joins the halves of two Wikipedia or arXiv rows of one topic, cut to 300 words, and adds two words
found nowhere else, so that the vocabulary grows faster than a real one does.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import default_corpus
from readalike.corpus import Row
from readalike.paper.options import EXTENSIONS

_LETTERS = str.maketrans("0123456789", "ghijklmnop")


def made_up_rows(sources: list[Row], count: int) -> Iterator[Row]:
    halves: dict[str, list[str]] = defaultdict(list)
    for row in sources:
        words = row.text.split()[:300]
        halves[row.topic] += " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])
    chance = random.Random(0)
    for number in range(count):
        source, rare = chance.choice(sources), str(number).translate(_LETTERS)
        text = " ".join([*chance.choices(halves[source.topic], k=2), f"zq{rare}", f"qz{rare}"])
        yield Row(source.topic, source.title, text)


def write_corpus(path: Path, sources: list[Row], count: int) -> None:
    with path.open("w", encoding="utf-8") as lines:
        for row in made_up_rows(sources, count):
            print(json.dumps({"topic": row.topic, "title": row.title, "text": row.text}), file=lines)


def report(documents: int, seconds: float, usage: resource.struct_rusage) -> None:
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{documents:,} documents: {seconds:.1f} CPU-seconds, {peak / 1e6:,.0f} MB at the peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=int)
    parser.add_argument("--extend", choices=EXTENSIONS, default="learned")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "made-up.jsonl")
        write_corpus(corpus, list(default_corpus.rows()), args.documents)
        options = ["-o", str(corpus.with_suffix(".table")), "--method", "paper", "--extend", args.extend]
        subprocess.run([sys.executable, "-m", "readalike", "train", str(corpus), *options], check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    report(args.documents, usage.ru_utime + usage.ru_stime, usage)


if __name__ == "__main__":
    main()

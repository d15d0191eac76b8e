"""Time and peak memory of training by the paper method on a made-up corpus of any size (Unix only).

Each row joins the halves of two Wikipedia or arXiv rows of one topic, cut to 300 words, and adds two words
found nowhere else, so that the vocabulary grows faster than a real one does.
"""

import argparse
import random
import resource
import sys
import time
from collections import defaultdict
from collections.abc import Iterator

import default_corpus
from readalike.corpus import Row
from readalike.paper.options import EXTENSIONS
from readalike.paper.training import train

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=int)
    parser.add_argument("--extend", choices=EXTENSIONS, default="learned")
    args = parser.parse_args()
    sources = list(default_corpus.rows())
    start = time.process_time()
    table = train(made_up_rows(sources, args.documents), name="scale", extend=args.extend)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{args.documents:,} documents, {len(table.topics)} topics: "
        f"{time.process_time() - start:.1f} CPU-seconds, {peak / 1e6:,.0f} MB at the peak"
    )


if __name__ == "__main__":
    main()

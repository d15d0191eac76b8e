"""Images against scikit-learn's CountVectorizer with the same keywords, and the cost of the other steps."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks import SHARED, Timing, race, timed
from readalike.corpus import Corpus
from readalike.hierarchy import dictionary_for
from readalike.hierarchy.dictionary import Dictionary
from readalike.hierarchy.images import compute_images
from readalike.languages import to_english

CASES = (
    ("wikipedia-vital-leads", "en", 5_000),
    ("20ng", "en", 3_000),
    ("wikipedia-schools", "en", 1_000),
    ("wikipedia-vital-leads-es", "es", 5_000),
    ("wikipedia-vital-leads-fr", "fr", 5_000),
)


def measure() -> Iterator[Timing]:
    dictionary = dictionary_for("default")
    for corpus, language, count in CASES:
        rows = Corpus([SHARED / "corpora" / f"{corpus}.jsonl.gz"])
        texts = [row.full_text for row in islice(rows, count)]
        job = f"images of {count:,} texts of {corpus}"
        keywords = list(dictionary.keywords[language])
        counter = _counter(keywords)
        # The peer has no language check, stems or topics: it only counts.
        yield race(job, partial(compute_images, dictionary, texts), "CountVectorizer", partial(counter.transform, texts))
        yield race(
            f"{job}, set-up included",
            partial(_from_cold, dictionary, texts),
            "CountVectorizer",
            partial(_count_from_cold, keywords, texts),
        )
        yield race(
            f"the image of one text of {corpus}",
            partial(compute_images, dictionary, texts[:1]),
            "CountVectorizer",
            partial(counter.transform, texts[:1]),
            rounds=50,
        )
        yield Timing(f"to_english on {count:,} texts of {corpus}", timed(partial(list, map(to_english, texts))))
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(texts[:500]):
            Path(folder, f"{number}.txt").write_text(text, encoding="utf-8")
        one, other = Path(folder, "0.txt"), Path(folder, "1.txt")
        for job, arguments in (
            ("readalike topics", ("topics", one)),
            ("readalike compare, two files", ("compare", one, other)),
            ("readalike compare, all pairs of 500 files", ("compare", folder)),
        ):
            command = [sys.executable, "-m", "readalike", *map(str, arguments), "--table", "default"]
            yield Timing(job, timed(partial(subprocess.run, command, check=True, capture_output=True)))


def _counter(keywords: list[str]) -> CountVectorizer:
    longest = max(keyword.count(" ") + 1 for keyword in keywords)
    return CountVectorizer(vocabulary=keywords, ngram_range=(1, longest))


def _from_cold(dictionary: Dictionary, texts: list[str]) -> None:
    compute_images(replace(dictionary), texts)  # a copy has no index, and has seen no word


def _count_from_cold(keywords: list[str], texts: list[str]) -> None:
    _counter(keywords).transform(texts)

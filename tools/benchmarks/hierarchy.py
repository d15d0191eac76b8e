"""Images against scikit-learn's CountVectorizer with the same keywords, and the cost of the other steps."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks import SHARED, Timing, race, run_readalike, timed
from readalike import paths
from readalike.corpus import Corpus, Row
from readalike.hierarchy import Dictionary, derive_dictionary, dictionary_for, plain
from readalike.hierarchy.images import compute_images
from readalike.languages import detect, to_english

PEER = "CountVectorizer"  # which has no language check, stems or topics: it only counts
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
        texts = [row.full_text for row in _rows(corpus, count)]
        yield from _images(dictionary, texts, language, corpus)
        if corpus.startswith("wikipedia-vital"):
            yield from _languages(texts, language, corpus)
    rows = _rows("wikipedia-vital-leads", 10_000)
    derive = partial(derive_dictionary, rows, sorted({row.topic for row in rows}))
    yield Timing(f"derive_dictionary on {len(rows):,} rows", timed(derive))
    yield from _commands(dictionary, rows[:500])


def _rows(corpus: str, count: int) -> list[Row]:
    return list(islice(Corpus([SHARED / "corpora" / f"{corpus}.jsonl.gz"]), count))


def _images(dictionary: Dictionary, texts: list[str], language: str, corpus: str) -> Iterator[Timing]:
    keywords = list(dictionary.keywords[language])
    longest = max(keyword.count(" ") + 1 for keyword in keywords)
    make_counter = partial(CountVectorizer, vocabulary=keywords, ngram_range=(1, longest))
    count = make_counter().transform
    job = f"images of {len(texts):,} texts of {corpus}"
    yield race(job, partial(compute_images, dictionary, texts), PEER, partial(count, texts))
    if corpus in ("wikipedia-vital-leads", "wikipedia-schools"):
        yield race(
            f"{job}, set-up included",
            lambda: compute_images(replace(dictionary), texts),  # a copy has no index, and has seen no word
            PEER,
            lambda: make_counter().transform(texts),
        )
        one = partial(compute_images, dictionary, texts[:1])
        yield race(f"the image of one text of {corpus}", one, PEER, partial(count, texts[:1]), rounds=50)


def _languages(texts: list[str], language: str, corpus: str) -> Iterator[Timing]:
    from py3langid import classify

    few = texts[:1_000]
    job = f"the language of {len(few):,} texts of {corpus}"
    yield race(job, lambda: list(map(detect, few)), "py3langid alone", lambda: list(map(classify, few)))
    if language != "en":
        to_english(few[0], language)
        yield Timing(
            f"glossing {len(few):,} texts of {corpus}", timed(lambda: [to_english(t, language) for t in few])
        )


def _commands(dictionary: Dictionary, rows: list[Row]) -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, exported = Path(scratch, "texts"), Path(scratch, "dictionary.txt")
        folder.mkdir()
        for number, row in enumerate(rows):
            (folder / f"{number}.txt").write_text(row.full_text, encoding="utf-8")
        exported.write_text(plain.to_text(dictionary), encoding="utf-8")
        one, other, default = folder / "0.txt", folder / "1.txt", "--table=default"
        for job, arguments in (
            ("topics", ("topics", one, default)),
            ("compare, two files", ("compare", one, other, default)),
            (f"compare, all pairs of {len(rows)} files", ("compare", folder, default)),
            ("dictionary export", ("dictionary", "export", exported, "--force", default)),
            ("dictionary check, on the default's export", ("dictionary", "check", exported)),
            ("focus", ("focus",)),
        ):
            yield Timing(f"readalike {job}", timed(partial(run_readalike, paths.home(), *arguments)))

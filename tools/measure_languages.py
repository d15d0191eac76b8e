"""Measure matching across English, Spanish and French, and the language check. Needs the corpora.

python tools/measure_languages.py [--split train]
"""

import argparse
from collections import Counter
from collections.abc import Sequence

import numpy as np
from default_corpus import CORPORA

from readalike import Table
from readalike.corpus import Corpus, Row
from readalike.evaluation import protocol
from readalike.hierarchy import dictionary_for
from readalike.hierarchy.distance import alphas, distances, weighted
from readalike.hierarchy.focus import Focus
from readalike.hierarchy.images import compute_images
from readalike.languages import LANGUAGES, detect
from readalike.table import Digest

FOREIGN = ("es", "fr")
ENGLISH_CORPORA = ("20ng", "ohsumed", "arxiv", "wikipedia-schools", "wikipedia-vital-leads")


def rows_of(name: str, split: str | None) -> list[Row]:
    return list(Corpus([CORPORA / f"{name}.jsonl.gz"], split))


def summaries_of(digests: Sequence[object]) -> list[bytes | None]:
    return [digest.summary if isinstance(digest, Digest) else None for digest in digests]


def firsts(scores: np.ndarray) -> str:
    """How often a row's own column alone is highest. A tie is a miss."""
    alone = (scores >= scores.diagonal()[:, None]).sum(axis=1) == 1
    return f"{alone.sum()}/{len(alone)} ({alone.mean():.1%})"


def translations(table: Table, split: str | None) -> None:
    rows = sorted(rows_of("parallel-ntrex", split), key=lambda row: row.topic)
    texts = {code: [row.full_text for row in rows if row.language == code] for code in LANGUAGES}
    dictionary = dictionary_for("default")
    images = {code: compute_images(dictionary, texts[code]) for code in LANGUAGES}
    digests = {code: table.digest_corpus(texts[code]) for code in LANGUAGES}

    def scores(owner: str, heard: str) -> np.ndarray:
        """A row for each one-document library, a column for each 30-byte summary heard."""
        libraries = ([digest] if isinstance(digest, Digest) else [] for digest in digests[owner])
        summaries = summaries_of(digests[heard])
        return np.array([protocol.score_all(table.compile(library), summaries) for library in libraries])

    print("parallel-ntrex: the English original is found first")
    for code in FOREIGN:
        for name, focus in (("hierarchy distance", Focus()), ("the same, topics only", Focus((), {"keywords": 0}))):
            ours, english = (weighted(images[side], alphas(dictionary, focus)) for side in (code, "en"))
            print(f"  {code}  {name:<52}{firsts(-np.array(list(distances(ours, english))))}")
        for name, found in (("its library", scores(code, "en")), ("English libraries", scores("en", code).T)):
            alerts = (found.diagonal() >= table.compile([]).threshold).mean()
            print(f"  {code}  {'summaries, scored by ' + name:<52}{firsts(found)}, alerting {alerts:.1%}")


def upper_topics(table: Table, split: str) -> None:
    english = rows_of("wikipedia-vital-leads", split)
    digests = table.digest_corpus([row.full_text for row in english])
    leaves = np.array([row.topic for row in english])
    uppers = protocol.upper_topics(leaves)
    print("wikipedia-vital-leads: best F on upper topics, for English libraries of five")
    for code in FOREIGN:
        foreign = [row for row in rows_of(f"wikipedia-vital-leads-{code}", split) if row.topic in uppers]
        labels = np.array([row.topic for row in foreign])
        heard = summaries_of(table.digest_corpus([row.full_text for row in foreign]))
        shared = np.flatnonzero(np.isin(uppers, labels))
        own = summaries_of([digests[row] for row in shared])
        at_home, abroad = [], []
        for library in protocol.libraries(leaves[shared]):
            interests = table.compile([d for row in shared[library] if isinstance(d := digests[row], Digest)])
            topic = uppers[shared[library[0]]]
            pair = (uppers[shared] == topic, protocol.score_all(interests, own))
            at_home.append([np.delete(column, library) for column in pair])
            abroad.append([labels == topic, protocol.score_all(interests, heard)])
        home_f, foreign_f = (
            protocol.curve(*map(np.concatenate, zip(*trials, strict=True))).best_f for trials in (at_home, abroad)
        )
        print(
            f"  {code}  {len(set(labels))} topics, {len(foreign):,} rows: English {home_f:.3f}, "
            f"{LANGUAGES[code]} {foreign_f:.3f}, ratio {foreign_f / home_f:.1%}"
        )


def detection(split: str) -> None:
    print("detected languages")
    for names in (ENGLISH_CORPORA, *([f"wikipedia-vital-leads-{code}"] for code in FOREIGN)):
        rows = [row for name in names for row in rows_of(name, split)]
        print(f"  {', '.join(names)}")
        print(f"    texts   {Counter(detect(row.full_text) for row in rows).most_common()}")
        print(f"    titles  {Counter(detect(row.title) for row in rows).most_common()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("train", "test"), default="test", help="train, for tuning")
    split = parser.parse_args().split
    table = Table.default()
    translations(table, None if split == "test" else split)  # the figure is for all 123
    upper_topics(table, split)
    detection(split)


if __name__ == "__main__":
    main()

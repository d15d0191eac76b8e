"""Measure matching across English, Spanish and French, and the language check. Needs the corpora.

With NLTK_DATA set, the check is also tried on the other languages of its europarl_raw.
"""

import argparse
import os
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from default_corpus import CORPORA
from readalike import Table
from readalike.corpus import Corpus, Row
from readalike.evaluation import protocol
from readalike.hierarchy import Dictionary, dictionary_for
from readalike.hierarchy.distance import alphas, distances, weighted
from readalike.hierarchy.focus import Focus
from readalike.hierarchy.images import compute_images
from readalike.languages import LANGUAGES, detect
from readalike.sampling import evenly
from readalike.table import Digest, Skipped

FOREIGN = ("es", "fr")
ENGLISH_CORPORA = ("20ng", "ohsumed", "arxiv", "wikipedia-schools", "wikipedia-vital-leads")
OTHER_LANGUAGES = ("danish", "dutch", "finnish", "german", "greek", "italian", "portuguese", "swedish")

Digester = Callable[[Sequence[str]], list[Digest | Skipped]]


def rows_of(name: str, split: str | None, most: int | None = None) -> list[Row]:
    rows = list(Corpus([CORPORA / f"{name}.jsonl.gz"], split))
    return rows[evenly(len(rows), most)] if most else rows


def digested(table: Table, texts: Sequence[str]) -> list[Digest | Skipped]:
    return table.digest_corpus(texts, lambda _done: None)


def summaries_of(digests: Sequence[object]) -> list[bytes | None]:
    return [digest.summary if isinstance(digest, Digest) else None for digest in digests]


def firsts(scores: np.ndarray) -> str:
    """How often a row's own column alone is highest. A tie is a miss."""
    alone = (scores >= scores.diagonal()[:, None]).sum(axis=1) == 1
    return f"{alone.sum()}/{len(alone)} ({alone.mean():.1%})"


def parallel_texts(split: str | None) -> dict[str, list[str]]:
    rows = sorted(rows_of("parallel-ntrex", split), key=lambda row: row.topic)
    return {code: [row.full_text for row in rows if row.language == code] for code in LANGUAGES}


def originals_by_distance(dictionary: Dictionary, texts: dict[str, list[str]]) -> None:
    print("parallel-ntrex: the English original is nearest by hierarchy distance")
    images = {code: compute_images(dictionary, texts[code]) for code in LANGUAGES}
    for code in FOREIGN:
        for name, focus in (("as it is", Focus()), ("topics only", Focus((), {"keywords": 0}))):
            ours, english = (weighted(images[side], alphas(dictionary, focus)) for side in (code, "en"))
            print(f"  {code}  {name:<12}{firsts(-np.array(list(distances(ours, english))))}")


def originals_by_summary(table: Table, foreign: Digester, texts: dict[str, list[str]]) -> None:
    print("parallel-ntrex: the English original scores highest, with libraries of one document")
    digests = {"en": digested(table, texts["en"])} | {code: foreign(texts[code]) for code in FOREIGN}
    for code in FOREIGN:
        for owner, heard in ((code, "en"), ("en", code)):
            owners = [table.compile([d] if isinstance(d, Digest) else []) for d in digests[owner]]
            scores = np.array([protocol.score_all(own, summaries_of(digests[heard])) for own in owners])
            alerts = (scores.diagonal() >= [own.threshold for own in owners]).mean()
            found = firsts(scores if heard == "en" else scores.T)
            print(f"  {owner} library, {heard} summary: {found}, alerting {alerts:.1%}")


def upper_topics(table: Table, foreign: Digester, split: str, most: int | None = None) -> None:
    print("wikipedia-vital-leads: English libraries of five, judged on upper topics")
    english = rows_of("wikipedia-vital-leads", split)
    digests = digested(table, [row.full_text for row in english])
    leaves = np.array([row.topic for row in english])
    uppers = protocol.upper_topics(leaves)
    for code in FOREIGN:
        rows = [row for row in rows_of(f"wikipedia-vital-leads-{code}", split, most) if row.topic in uppers]
        labels = np.array([row.topic for row in rows])
        heard = summaries_of(foreign([row.full_text for row in rows]))
        shared = np.flatnonzero(np.isin(uppers, labels))
        own = summaries_of([digests[row] for row in shared])
        at_home, abroad = [], []
        for library in protocol.libraries(leaves[shared]):
            interests = table.compile([d for row in shared[library] if isinstance(d := digests[row], Digest)])
            topic = uppers[shared[library[0]]]
            scores, others = (protocol.score_all(interests, summaries) for summaries in (own, heard))
            columns = (uppers[shared] == topic, scores, scores >= interests.threshold)
            at_home.append([np.delete(column, library) for column in columns])
            abroad.append([labels == topic, others, others >= interests.threshold])
        (home_f, home_false), (foreign_f, foreign_false) = _quality(at_home), _quality(abroad)
        print(
            f"  {code}  {len(set(labels))} topics, {len(rows):,} rows: F {foreign_f:.3f} against "
            f"{home_f:.3f} in English ({foreign_f / home_f:.1%}); "
            f"unrelated summaries that alert {foreign_false:.2%} against {home_false:.2%}"
        )


def _quality(trials: Sequence[Sequence[np.ndarray]]) -> tuple[float, float]:
    related, scores, alerts = map(np.concatenate, zip(*trials, strict=True))
    return protocol.curve(related, scores).best_f, float(alerts[~related].mean())


def detection(split: str) -> None:
    print("detected languages")
    for names in (ENGLISH_CORPORA, *([f"wikipedia-vital-leads-{code}"] for code in FOREIGN)):
        rows = [row for name in names for row in rows_of(name, split)]
        print(f"  {', '.join(names)}")
        print(f"    texts   {Counter(detect(row.full_text) for row in rows).most_common()}")
        print(f"    titles  {Counter(detect(row.title) for row in rows).most_common()}")
    if data := os.environ.get("NLTK_DATA"):
        days = [max(Path(data, "corpora", "europarl_raw", name).iterdir()) for name in OTHER_LANGUAGES]
        speeches = [[line for line in day.read_text("utf-8").splitlines() if len(line) > 80] for day in days]
        passages = [" ".join(lines[at : at + 3]) for lines in speeches for at in range(0, 600, 3)]
        print(f"  europarl_raw, the last day in {', '.join(OTHER_LANGUAGES)}: reported as unreadable")
        for name, length in (("three sentences", None), ("their first eight words", 8)):
            refused = [detect(" ".join(passage.split()[:length])) not in LANGUAGES for passage in passages]
            print(f"    {name}: {sum(refused):,} of {len(refused):,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("train", "test"), default="test", help="train, for tuning")
    parser.add_argument("--table", default="default")
    parser.add_argument("--only", choices=("translations", "topics", "detection"))
    args = parser.parse_args()
    table = Table.load(args.table)
    if args.only in (None, "translations"):
        texts = parallel_texts(None if args.split == "test" else args.split)  # the figure is for all 123
        originals_by_distance(dictionary_for(args.table), texts)
        originals_by_summary(table, partial(digested, table), texts)
    if args.only in (None, "topics"):
        upper_topics(table, partial(digested, table), args.split)
    if args.only in (None, "detection"):
        detection(args.split)


if __name__ == "__main__":
    main()

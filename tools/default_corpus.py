"""The rows that the shipped tables are trained on: Wikipedia and arXiv, under one topic tree."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from readalike.corpus import Corpus, Row

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"
SOURCES = ("wikipedia-vital-leads", "wikipedia-schools", "arxiv")
CREDITS = (
    "Trained on Wikipedia articles by Wikipedia's contributors (the leads of the Vital Articles, CC BY-SA 4.0, "
    "labelled by Wikipedia's editors; the 2007 Selection for Schools, GFDL, labelled by its editors and "
    "published by West and Leskovec) and on arXiv titles and abstracts (CC0, labelled by their authors). "
    "The tree that joins their labels is model-labelled. This table is shared under CC BY-SA 4.0."
)


def rows(split: str = "train") -> Iterator[Row]:
    for row in Corpus([CORPORA / f"{name}.jsonl.gz" for name in SOURCES], split):
        yield replace(row, topic=_our_topic(row.topic))


@cache
def _our_topic(source_path: str) -> str:
    parts = source_path.split("/")
    runs = ("/".join(parts[start:end]) for end in range(len(parts), 0, -1) for start in range(end))
    for run in runs:
        if run in _topics_by_label():
            return _topics_by_label()[run]
    raise SystemExit(f"default_topics.toml has no topic for {source_path}")


@cache
def _topics_by_label() -> dict[str, str]:
    tree = tomllib.loads(Path(__file__).with_name("default_topics.toml").read_text(encoding="utf-8"))
    return {
        label: f"{upper}/{leaf}"
        for upper, leaves in tree.items()
        for leaf, labels in leaves.items()
        for label in labels.split()
    }

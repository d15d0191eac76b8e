"""The rows that the shipped tables are trained on: Wikipedia and arXiv, under one topic tree."""

import random
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from readalike import paths
from readalike.corpus import Corpus, Row

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "corpora"
SOURCES = ("wikipedia-vital-leads", "wikipedia-schools", "arxiv")
ROWS_A_SEED = 40
CREDITS = (
    "Trained on Wikipedia articles by Wikipedia's contributors (the leads of the Vital Articles, "
    "CC BY-SA 4.0, labelled by Wikipedia's editors; the 2007 Selection for Schools, GFDL, labelled by its "
    "editors and published by West and Leskovec) and on arXiv titles and abstracts (CC0, labelled by "
    "their authors). The tree that joins their labels is model-labelled, and the terms that seed further "
    "topics are model-written. This table is shared under CC BY-SA 4.0."
)


def rows(split: str = "train") -> Iterator[Row]:
    for row in Corpus([CORPORA / f"{name}.jsonl.gz" for name in SOURCES], split):
        yield replace(row, topic=_our_topic(row.topic))


def seed_rows() -> Iterator[Row]:
    """Short rows made of each seed topic's terms, half of them inside a sentence that is about nothing."""
    choose = random.Random(0)
    small_talk = (paths.DATA / "small-talk.txt").read_text(encoding="utf-8").splitlines()
    for topic, listed in _read_tree("seed_topics.toml"):
        terms = listed.split(", ")
        for number in range(ROWS_A_SEED):
            drawn = choose.sample(terms, choose.randint(3, 7))
            frame = choose.choice(small_talk) if number % 2 else ""
            yield Row(topic, ", ".join(drawn[:2]), f"{frame} {', '.join(drawn[2:])}.")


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
    return {label: topic for topic, labels in _read_tree("default_topics.toml") for label in labels.split()}


def _read_tree(name: str) -> list[tuple[str, str]]:
    tree = tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    return [(f"{upper}/{leaf}", value) for upper, leaves in tree.items() for leaf, value in leaves.items()]

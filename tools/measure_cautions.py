"""Measure how many documents sharing in bulk leaves out for their subject, for docs/library.md."""

import argparse
import random
import re

from benchmarks import SHARED
from readalike.corpus import Corpus
from readalike.library import cautions
from readalike.table import Digest, Table

# What each group is called, its corpus, and the topics that belong to it.
DELICATE = {
    "health: ohsumed": ("ohsumed", ""),
    "health: 20ng": ("20ng", "med"),
    "health: Wikipedia": ("wikipedia-vital-leads", "/Health|/Medicine"),
    "politics: 20ng": ("20ng", "politics"),
    "politics: Wikipedia": ("wikipedia-vital-leads", "/Politics_and|Politicians"),
    "religion: 20ng": ("20ng", "religion"),
    "religion: Wikipedia": ("wikipedia-vital-leads", "Religious|_religions|/Religion"),
    "law: Wikipedia": ("wikipedia-vital-leads", "/Law"),
    "sexuality: Wikipedia": ("wikipedia-vital-leads", "Sexuality"),
    "all five: long articles": ("wikipedia-schools", "Law|Health_and|Politic|^Religion"),
}
HARMLESS = {
    "arXiv, all fields": ("arxiv", ""),
    "arXiv mathematics and physics": ("arxiv", "^(math|physics|astro|cond|hep|nucl)"),
    "20ng computers": ("20ng", "^comp|^hardware|^software"),
    "long articles on science": ("wikipedia-schools", "^Mathematics|^IT|Physics|Chemistry"),
}


def texts_of(corpus: str, topics: str, split: str, count: int) -> list[str]:
    rows = Corpus([SHARED / "corpora" / f"{corpus}.jsonl.gz"], split)
    texts = [row.full_text for row in rows if re.search(topics, row.topic)]
    return random.Random(0).sample(texts, min(count, len(texts)))


def left_out(texts: list[str], table: Table) -> str:
    """The share of the documents that could be broadcast, which are those with a summary."""
    judged = zip(texts, table.digest_corpus(texts, lambda _steps: None), strict=True)
    held = [
        bool(cautions.subjects(text, table, digest)) for text, digest in judged if isinstance(digest, Digest)
    ]
    return f"{sum(held) / len(held):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["paper", "default"])
    parser.add_argument("--split", default="train")
    parser.add_argument("--count", type=int, default=150, help="documents a group, at most")
    args = parser.parse_args()
    tables = [Table.load(name) for name in args.tables]
    print("| documents | rows | words alone |", " | ".join(args.tables), "|")
    print("|---" * (3 + len(tables)) + "|")
    for name, (corpus, topics) in {**DELICATE, **HARMLESS}.items():
        texts = texts_of(corpus, topics, args.split, args.count)
        by_words = sum(bool(cautions.in_text(text)) for text in texts) / len(texts)
        shares = " | ".join(left_out(texts, table) for table in tables)
        print(f"| {name} | {len(texts)} | {by_words:.1%} | {shares} |", flush=True)


if __name__ == "__main__":
    main()

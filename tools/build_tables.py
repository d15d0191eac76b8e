"""Rebuild the two tables that ship in the package, from the train rows of the corpora in ../shared."""

import argparse
from itertools import chain

import default_corpus
from readalike import paths, terminal
from readalike.paper.training import train as train_paper
from readalike.semantic.training import train as train_semantic
from readalike.table import SHIPPED, Table
from readalike.training import with_dictionary


def default_table() -> Table:
    rows = list(chain(default_corpus.rows(), default_corpus.seed_rows()))
    credits = default_corpus.CREDITS
    table = train_semantic(rows, name="default", credits=credits, general=True, note=terminal.note)
    return with_dictionary(table, rows)


def paper_table() -> Table:
    # With this many thin topics, lists chosen for plain F-measure leave a quarter of documents no keyword.
    return train_paper(
        default_corpus.rows(), name="paper", credits=default_corpus.CREDITS, beta=3, min_documents=20
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SHIPPED)
    only = parser.parse_args().only
    for name, build in (("paper", paper_table), ("default", default_table)):
        if only in (None, name):
            table, path = build(), paths.DATA / f"{name}.table"
            table.save(path)
            print(
                f"{path.name}: id {table.id.hex()}, {len(table.topics)} topics, {path.stat().st_size:,} bytes"
            )


if __name__ == "__main__":
    main()

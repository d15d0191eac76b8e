import json
from collections import defaultdict

import pytest

from readalike import Table, paths
from readalike.corpus import Corpus


@pytest.fixture(scope="package")
def abstracts():
    """Forty arXiv abstracts a category, none of which the shipped tables were trained on."""
    by_category = defaultdict(list)
    for row in Corpus([paths.DATA / "crowd" / "arxiv-abstracts.jsonl.gz"]):
        by_category[row.topic.rpartition("/")[2]].append(row)
    return by_category


@pytest.fixture(scope="package")
def default():
    return Table.default()


@pytest.fixture(scope="package")
def digests(default, abstracts):
    """A category's digests under the default table."""
    return lambda name: default.digest_corpus([row.full_text for row in abstracts[name]], lambda _done: None)


@pytest.fixture(scope="package")
def small_corpus(abstracts, tmp_path_factory):
    """Lopsided, as a programme is. Each category's last ten rows are for testing."""
    sizes = {"astro-ph.GA": 30, "cs.CR": 20, "math.RT": 12, "q-bio.NC": 10}
    rows = [
        {"topic": row.topic, "title": row.title, "text": row.text, "split": split}
        for name, size in sizes.items()
        for split, part in (("train", abstracts[name][:size]), ("test", abstracts[name][30:]))
        for row in part
    ]
    path = tmp_path_factory.mktemp("corpus") / "small.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return path


@pytest.fixture(scope="package")
def small_table(small_corpus):
    from readalike.training import Recipe, train_table

    path = small_corpus.with_suffix(".table")
    train_table(Corpus([small_corpus], "train"), Recipe("small")).save(path)
    return path

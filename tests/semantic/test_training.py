import json
from dataclasses import replace

import pytest

from readalike import Table
from readalike.corpus import Corpus
from readalike.table import file


def test_the_same_corpus_gives_the_same_file(run, small_corpus, small_table, tmp_path):
    status, output, _ = run("train", small_corpus, "-o", tmp_path / "again.table", "--json")
    assert status == 0
    assert (tmp_path / "again.table").read_bytes() == small_table.read_bytes()
    assert json.loads(output)["id"] == Table.load(small_table).id.hex()


def test_a_small_lopsided_corpus_gives_a_table_that_works(small_corpus, small_table):
    table, rows = Table.load(small_table), list(Corpus([small_corpus], "test"))
    summaries = table.summarize(row.full_text for row in rows)
    for topic in table.topics:
        interests = table.interests([row.full_text for row in rows if row.topic == topic][:5])
        alerts = [
            r.topic for r, s in zip(rows, summaries, strict=True) if interests.score(s) >= interests.threshold
        ]
        assert set(alerts) == {topic}
        assert len(alerts) >= 7


def test_texts_foreign_to_a_table_do_not_match_each_other(small_table):
    table = Table.load(small_table)
    cook = table.interests(
        [
            "Knead the dough, let it rise overnight and bake the loaf in a hot oven.",
            "Simmer the tomatoes with garlic and basil for a thick pasta sauce.",
            "Whisk eggs with sugar and butter, then fold in the flour for the sponge cake.",
            "Roast the chicken with lemon and thyme until the skin is crisp.",
            "Fry the onions and spices, then add lentils and stock to the curry.",
        ]
    )
    strangers = table.summarize(
        [
            "The striker scored twice in the cup final after a late penalty.",
            "The cathedral's Gothic nave was rebuilt by medieval stonemasons.",
            "Replace the brake pads and bleed the fluid before driving the car.",
            "The senate passed the budget bill after a long election campaign.",
            "The violinist played the concerto with the symphony orchestra.",
        ]
    )
    assert max(map(cook.score, strangers)) < cook.threshold


def test_the_id_ignores_what_gives_bits_no_meaning(small_table):
    table = Table.load(small_table)
    header, arrays = table.contents.header, table.contents.arrays
    renamed = replace(table.contents, header={**header, "name": "other"}, attachments={})
    turned = replace(table.contents, arrays={**arrays, "axes": -arrays["axes"]})
    assert Table.from_bytes(file.encode(renamed)).id == table.id != Table.from_bytes(file.encode(turned)).id


def test_evaluate_sets_a_table_beside_its_peers(run, small_corpus, small_table, tmp_path):
    status, output, _ = run("evaluate", small_corpus, "--table", small_table, "--json", "--plots", tmp_path)
    report = json.loads(output)
    assert (status, report["rows"], report["retrained"]) == (0, 40, False)
    sizes = {method["method"]: method["bytes"] for method in report["methods"]}
    assert (sizes["this table"], sizes["240-bit ITQ"], sizes["uncompressed vectors"]) == (30, 30, 1536)
    assert "paper method" in sizes
    assert report["methods"][0]["f"] > 0.9
    assert len(list(tmp_path.glob("*.png"))) == 2


@pytest.mark.parametrize("method", ["semantic", "paper"])
def test_a_corpus_with_one_topic_gets_one_line(run, abstracts, tmp_path, method):
    corpus = tmp_path / "one.jsonl"
    corpus.write_text(
        "\n".join(json.dumps({"topic": "a", "text": row.text}) for row in abstracts["cs.CR"][:5])
    )
    status, _, errors = run("train", corpus, "-o", tmp_path / "one.table", "--method", method)
    assert (status, errors.count("\n")) == (1, 1)
    assert "one topic" in errors
    assert not (tmp_path / "one.table").exists()


def test_the_corpus_is_never_overwritten(run, small_corpus):
    before = small_corpus.read_bytes()
    status, _, errors = run("train", small_corpus, "-o", small_corpus)
    assert (status, small_corpus.read_bytes()) == (1, before)
    assert "the corpus itself" in errors

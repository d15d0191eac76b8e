import json
from dataclasses import replace

import pytest

from readalike import Table
from readalike.library import Library
from readalike.paper.training import train


@pytest.fixture
def path(extended, tmp_path):
    extended.save(tmp_path / "tiny.table")
    return tmp_path / "tiny.table"


def test_show_prints_the_tree_with_its_measures(run, path):
    status, out, _ = run("table", "show", "--table", path)
    assert status == 0
    assert "\n  birds  4 documents, 5 keywords, minprec 100%, 4-byte summary\n" in out
    assert out.index("animals") < out.index("birds") < out.index("machines")
    assert "wing 100%" in out


def test_show_gives_one_topic_as_json(run, path):
    [node] = json.loads(run("table", "show", path, "--topic", "Birds", "--json")[1])["topics"]
    assert (node["path"], node["id"], node["minprec"], node["summary_bytes"]) == ("animals/birds", 0, 1, 4)
    assert node["keywords"][0] == {"word": "wing", "precision": 1}


def test_show_gives_a_words_generalisations(run, path):
    assert "generalisations: animal, wing\n" in run("table", "show", path, "--word", "HAWK")[1]
    word = json.loads(run("table", "show", path, "--word", "animal", "--json")[1])
    assert word["topics"] == {"animals": 1}


@pytest.mark.parametrize(
    ("option", "typed", "meant"), [("--word", "hawc", "hawk"), ("--topic", "bird", "birds")]
)
def test_an_unknown_word_or_topic_gets_one_line(run, path, option, typed, meant):
    status, out, errors = run("table", "show", path, option, typed)
    assert (status, out, errors.count("\n")) == (1, "", 1)
    assert f"Did you mean '{meant}'?" in errors


def test_names_in_a_table_do_not_act_on_the_terminal(run, rows, tmp_path):
    odd = [replace(row, topic=row.topic + "\x1b[2J[bold]") for row in rows]
    train(odd, name="\x1b[2J", credits="\x1b[2J").save(tmp_path / "odd.table")
    for options in ([], ["--word", "hawk"]):
        out = run("table", "show", tmp_path / "odd.table", *options)[1]
        assert "[bold]" in out
        assert "\x1b" not in out


def test_show_serves_a_semantic_table(run):
    status, out, _ = run("table", "show", "--table", "default", "--json")
    topics = [node for node in json.loads(out)["topics"] if node["id"] is not None]
    assert status == 0
    assert {node["path"] for node in topics} == set(Table.default().topics)
    word = topics[0]["keywords"][0]["word"]
    assert topics[0]["path"] in run("table", "show", "--table", "default", "--word", word)[1]
    assert word in run("table", "show", "--table", "default")[1]


def test_use_switches_the_library_and_a_bad_table_does_not(run, path, extended, tmp_path):
    assert run("table", "use", path)[0] == 0
    assert run("table", "use", tmp_path / "missing.table")[0] == 1
    with Library.open() as library:
        assert library.table().fingerprint == extended.fingerprint
    assert run("table", "show")[1].startswith("tiny: 4 topics")

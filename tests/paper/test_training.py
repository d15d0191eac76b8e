import pickle
from dataclasses import replace
from itertools import product
from string import ascii_lowercase

import numpy as np
import pytest

from readalike.corpus import Corpus, Row
from readalike.errors import ReadalikeError
from readalike.evaluation import protocol
from readalike.pack import TablePart, build_pack
from readalike.paper import counting
from readalike.paper.baselines import NaiveBayes, mutual_information_keywords
from readalike.paper.training import train

MADE_UP = ["kw" + "".join(letters) for letters in product(ascii_lowercase, repeat=4)]


def test_chunks_order_and_mapper_do_not_change_the_table(rows, extended, monkeypatch):
    sizes = []

    def far_away(function, chunks):
        for chunk in chunks:
            sizes.append(len(chunk))
            sent, sent_chunk = pickle.loads(pickle.dumps((function, chunk)))
            yield pickle.loads(pickle.dumps(sent(sent_chunk)))

    monkeypatch.setattr(counting, "CHUNK_ROWS", 5)
    again = train(reversed(rows), name="tiny", extend="learned", mcr=0.6, mapper=far_away)
    assert again.to_bytes() == extended.to_bytes()
    assert sizes == [5, 5, 5, 1]


def test_the_id_follows_the_bits_and_nothing_else(rows, table, extended):
    assert train(rows, name="renamed", credits="someone").id == table.id == extended.id
    assert table.fingerprint != extended.fingerprint
    assert train([replace(r, text=r.text.replace("hawk", "kite")) for r in rows], name="tiny").id != table.id


def test_a_flat_tree_has_no_upper_lists_and_still_extends(rows):
    flat = train([replace(row, topic=row.topic.split("/")[1]) for row in rows], name="flat", extend="learned")
    assert [found.path for found in flat.keyword_lists] == ["birds", "cars", "sea", "ships"]
    assert set(flat.generalisations("hawk")) == {"wing", "feather", "nest"}


def test_a_root_that_holds_everything_gets_no_list(rows, table):
    rooted = train([replace(row, topic=f"all/{row.topic}") for row in rows], name="rooted")
    assert [f.keywords for f in rooted.keyword_lists] == [f.keywords for f in table.keyword_lists]


def test_rows_on_an_inner_topic_do_not_swallow_its_children(rows):
    inner = train([*rows, *[Row("animals", "", "zoo keeper cage")] * 2], name="inner")
    found = inner.classify(["zoo keeper visit", "hawk owl feather"])
    assert [inner.topics[topic] for topic in found] == ["animals", "animals/birds"]


def test_a_topic_with_no_keyword_is_never_chosen(rows):
    lopsided = train([*rows, Row("lonely", "", "quite singular phrasing")], name="lopsided")
    assert lopsided.summarize(["quite singular phrasing"]) == [None]
    assert lopsided.interests(["hawk owl nest"]).score(lopsided.summarize(["hawk owl wing"])[0]) == 2


def test_an_overlong_list_keeps_its_most_precise_words():
    sure, likely = " ".join(MADE_UP[300:500]), " ".join(MADE_UP[:100])
    texts = {"a": [sure] * 2 + [likely] * 3, "b": [likely, "other words", "other words"]}
    table = train([Row(topic, "", text) for topic in texts for text in texts[topic]], name="long")
    [summary] = table.summarize([f"{sure} {likely}"])
    assert len(table.keyword_lists[0].keywords) == 300
    assert summary == bytes(2) + b"\xff" * 28
    assert set(table.reveals(summary, 200)) == set(sure.split())


def test_the_largest_tree_still_fits_on_a_badge():
    rows = [Row(f"topic {n}", "", " ".join(MADE_UP[n * 100 : n * 100 + 100])) for n in range(512)]
    table = train(rows, name="wide", min_documents=1)
    files = build_pack([TablePart(table.for_badge(), table.compile([]))])  # refuses a table past its budget
    assert 250_000 < sum(map(len, files.pieces.values())) < 330_000


def test_another_language_is_read_as_written_if_the_corpus_has_much_of_it(rows):
    german = "Der Hund ist nicht mit dem Kind in das Haus gegangen, weil es dort auch eine Katze gibt und sie"
    foreign = [Row("pets", "", german)] * 2
    assert train(rows + foreign, name="mixed").summarize([german]) != [None]
    assert train(rows * 3 + foreign, name="English").summarize([german]) == [None]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *(({"mcr": mcr}, "out of range") for mcr in (0, -0.1, 1.5, float("nan"))),
        ({"extend": "wordnet3"}, "no extension 'wordnet3'"),
        ({"min_documents": 0}, "1 or more"),
        ({"min_documents": 99}, "No word occurs in 99"),
        ({"beta": 0}, "beta of 0"),
    ],
)
def test_bad_options_get_one_line(rows, options, cause):
    with pytest.raises(ReadalikeError, match=cause):
        train(rows, name="bad", **options)


@pytest.mark.parametrize(
    ("topics", "cause"),
    [
        ([], "no rows"),
        (["a", "a"], "only one topic, 'a'"),
        (map(str, range(513)), "more than 512 topics"),
        (["a", "/".join("a" * 40)], "levels deep"),
        (["a", ""], "no topic"),
    ],
)
def test_bad_corpora_get_one_line(topics, cause):
    with pytest.raises(ReadalikeError, match=cause):
        train((Row(topic, "", "some plain words") for topic in topics), name="bad")


def test_the_baselines_select_telling_words_and_classify(rows):
    noisy = [replace(row, text=f"{row.text} everywhere") for row in rows]
    keywords = mutual_information_keywords(noisy, 4, min_documents=2)
    assert set(keywords) == {"wing", "ocean", "road", "port"}
    model = NaiveBayes(noisy, keywords)
    assert model.classify(["the open ocean", "everywhere"], abstain=True) == ["animals/sea", None]
    assert None not in model.classify(["everywhere"])


def test_quality_on_newsgroups(shared):
    path = [shared / "corpora" / "20ng.jsonl.gz"]
    table, test = train(Corpus(path, "train"), name="20ng"), list(Corpus(path, "test"))
    summaries = table.summarize(row.full_text for row in test)

    def score(library):
        return protocol.score_all(table.interests(test[place].full_text for place in library), summaries)

    topics = np.array([row.topic for row in test])
    assert protocol.pooled_curve(score, list(protocol.libraries(topics)), topics).best_f > 0.413
    assert max(len(summary) for summary in summaries if summary) <= 30

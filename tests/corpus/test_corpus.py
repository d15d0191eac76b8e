import csv
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike.corpus import Corpus
from readalike.errors import ReadalikeError

ROWS = [("science/space/comets", "Tails", "Ice and dust"), ("art", "Fresco", "Pigment on plaster")]


def triples(corpus):
    return [(row.topic, row.title, row.text) for row in corpus]


def schedule_xml(path, talks):
    events = (
        f'<room name="{room}"><event id="{number}"><title>Talk {number}</title><track>{track}</track>'
        f"<abstract>{text}</abstract><url>https://example.org/{number}</url></event></room>"
        for number, (room, track, text) in enumerate(talks)
    )
    path.write_text(f"<schedule><day>{''.join(events)}</day></schedule>")
    return Corpus([path])


def test_every_format_gives_the_same_rows_on_every_pass(tmp_path):
    records = [dict(zip(("topic", "title", "text"), row, strict=True)) for row in ROWS]
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("\n\n".join(map(json.dumps, records)).encode()))
    (tmp_path / "a.json").write_text(json.dumps(records))
    (tmp_path / "a.csv").write_text("Talks\nCategory;Title;Abstract\n" + "\n".join(map(";".join, ROWS)))
    for topic, title, text in ROWS:
        (tmp_path / "tree" / topic).mkdir(parents=True)
        (tmp_path / "tree" / topic / "a.md").write_text(f"# {title}\n{text}")
    for name in ("a.jsonl.gz", "a.json", "a.csv", "tree"):
        corpus = Corpus([tmp_path / name], "train")
        assert sorted(triples(corpus)) == sorted(triples(corpus)) == sorted(ROWS), name
        assert not corpus.is_programme and not corpus.notes


@given(st.text(st.sampled_from('ab ,;"\n\t|'), min_size=1).filter(str.strip), st.sampled_from(",;\t"))
def test_any_text_survives_a_spreadsheet(tmp_path_factory, text, separator):
    path = tmp_path_factory.getbasetemp() / "round.csv"
    with path.open("w", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows([("topic", "text"), ("art", text)])
    assert triples(Corpus([path])) == [("art", "", text.strip())]


def test_splits_spellings_and_duplicates(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("topic,text,split\nArt/Oil,a,Train\n art / oil./,b,\nart/oil,a,train\n,c,\nArt,d,test\n")
    corpus = Corpus([path], "train")
    assert triples(corpus) == [("Art/Oil", "", "a"), ("Art/Oil", "", "b")]
    assert corpus.notes == ["Left out 1 row that repeated another.", "Left out 1 row with no topic."]
    assert len(triples(Corpus([path], "train", keep_duplicates=True))) == 3


def test_folders_give_splits_and_report_what_they_cannot_read(tmp_path):
    for name in ("train/art/1", "train/art/bad.pdf", "test/art/2"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"Text of {name}")
    corpus = Corpus([tmp_path], "train")
    assert triples(corpus) == [("art", "", "Text of train/art/1")]
    assert "bad.pdf" in corpus.notes[0]
    (tmp_path / "train/art/1").unlink()  # later passes parse nothing again
    assert [first == second for first, second in zip(corpus, corpus, strict=True)] == [True]
    assert "bad.pdf" in corpus.notes[0]


@pytest.mark.parametrize(
    ("talks", "topics"),
    [
        ([("A", "Art / Craft", "x"), ("A", "Space", "y"), ("B", "", "z")], ["Art & Craft", "Space", ""]),
        ([("A", "Room 1", "x"), ("B", "Main Stage", "y")], ["", ""]),
        ([("Curie hall", "Curie", "x"), ("Meitner hall", "Meitner", "y")], ["", ""]),
        ([("D.python", "Python", "On Python"), ("D.rust", "Rust", "On Rust")], ["Python", "Rust"]),
    ],
)
def test_a_track_is_a_topic_only_if_it_names_a_subject(tmp_path, talks, topics):
    corpus = schedule_xml(tmp_path / "schedule.xml", talks)
    assert corpus.is_programme and [row.topic for row in corpus] == topics
    assert [(row.track, row.link) for row in corpus][1] == (talks[1][1], "https://example.org/1")


def test_a_spreadsheet_of_talks_without_tracks_is_a_programme(tmp_path):
    (tmp_path / "a.csv").write_text("Proposal title,Abstract,Room\nTails,Ice and dust,A\n")
    corpus = Corpus([tmp_path / "a.csv"])
    assert corpus.is_programme and triples(corpus) == [("", "Tails", "Ice and dust")]


def test_the_sample_programmes(shared):
    assert len({row.topic for row in Corpus([shared / "files/schedule-frab-camp2019.json"])}) == 7
    assert {row.topic for row in Corpus([shared / "files/schedule-pretalx-rc3.json"])} == {""}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b'{"topic": "a", "text": "b"}\n{"topic', "line 2 is not valid JSON"),
        ("a.jsonl", b'{"text": "b"}', "has a topic"),
        ("a.jsonl", b"[" * 100_000, "nested too deeply"),
        ("a.jsonl", b"", "no rows"),
        ("a.jsonl.gz", gzip.compress(b'{"topic": "a", "text": "b"}')[:-9], "cut short"),
        ("a.csv", b"area,text\na,b\n", "named 'topic'"),
        ("a.json", b'{"schedule": {}}', "not those of a schedule"),
        ("a.xml", b"<schedule>", "XML is damaged"),
        ("a.pdf", b"%PDF-", "not a corpus"),
    ],
    ids=range(9),
)
def test_a_bad_corpus_gets_one_line(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ReadalikeError, match=cause) as caught:
        list(Corpus([tmp_path / name]))
    assert name in str(caught.value) and "\n" not in str(caught.value)


def test_rows_with_a_misspelt_split_are_counted(tmp_path):
    (tmp_path / "a.csv").write_text("topic,text,split\na,one,Training\na,two,trian\na,three,test\n")
    corpus = Corpus([tmp_path / "a.csv"], "train")
    assert triples(corpus) == [("a", "", "one")]
    assert corpus.notes == ["Left out 1 row whose split is neither train nor test."]

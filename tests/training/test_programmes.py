"""Training on a programme, and what `train` and `evaluate` tell its organiser."""

import csv
import json
import shlex
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from readalike import Table, paths, programme
from readalike.corpus import Corpus, Row
from readalike.evaluation import report
from readalike.evaluation.trial import AlertRates
from readalike.semantic.training import discovery

FIELDS = ("astro-ph", "cond-mat", "cs", "econ", "math")
GERMAN = "Wir zeigen euch, wie man die wichtigsten Knoten bindet und wann man welchen von ihnen braucht."


@pytest.fixture(scope="module")
def talks():
    """Six abstracts from each of five fields."""
    rows = list(Corpus([paths.DATA / "crowd" / "arxiv-abstracts.jsonl.gz"]))
    return [
        replace(row, topic=field, track=field, split="")
        for field in FIELDS
        for row in [row for row in rows if row.topic.partition("/")[0] == field][:6]
    ]


@pytest.fixture
def train(run, talks, tmp_path):
    """Trains by the paper method, which is quick. `track` gives each talk's track from its place and row."""

    def train_on(track, *options):
        corpus, table = tmp_path / "our talks.csv", tmp_path / "Joe's camp.table"
        lines = [(track(place, talk), talk.title, talk.text) for place, talk in enumerate(talks)]
        lines += [(lines[0][0], "Knoten für alle", GERMAN), (lines[0][0], "Lunch", "")]
        with corpus.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("track", "title", "abstract"), *lines])
        status, output, errors = run("train", corpus, "-o", table, "--method", "paper", *options)
        assert status == 0, errors
        return corpus, table, output, errors.splitlines()

    return train_on


def by_field(_place, talk):
    return talk.topic


def test_the_talks_left_out_are_named_with_their_reasons(train):
    *_, notes = train(by_field)
    assert notes == [
        "Left out 1 talk (written in German, which readalike cannot read):",
        "- Knoten für alle",
        "Left out 1 talk (too little text to judge):",
        "- Lunch",
    ]
    omitted = json.loads(train(by_field, "--json")[2])["talks_left_out"]
    assert omitted[1] == {"title": "Lunch", "reason": "too little text to judge"}


def test_the_suggested_commands_can_be_pasted(run, train, talks, tmp_path):
    _, table, output, _ = train(by_field)
    create, judge = (shlex.split(line.partition(": readalike ")[2]) for line in output.splitlines()[1:])
    assert run(*create)[0] == 0 and judge == ["event", "report", str(table.with_suffix(".event"))]

    parts = [tmp_path / "one part.jsonl", tmp_path / "other part.jsonl"]
    for part, rows in zip(parts, (talks[:12], talks[12:]), strict=True):
        part.write_text("\n".join(json.dumps({"topic": row.topic, "text": row.text}) for row in rows))
    hint = run("train", *parts, "-o", table, "--method", "paper")[1].partition("? readalike ")[2]
    assert shlex.split(hint) == ["evaluate", *map(str, parts), "--table", str(table)]


@pytest.mark.parametrize(
    ("track", "said"),
    [
        (
            lambda place, _: f"Room {place % 2}",
            ["The tracks name rooms and not subjects, so they are not used as topics.", "Found "],
        ),
        (
            lambda place, _: ("Blue", "Green", "Red")[place % 3],
            ["The tracks say too little about the talks."],
        ),
        (lambda *_: "", ["Found "]),
    ],
)
def test_useless_tracks_are_explained_once_and_only_by_train(run, train, track, said):
    corpus, table, _, notes = train(track)
    assert len(notes) == len(said) + 4 and all(map(str.startswith, notes, said))
    _, output, errors = run("evaluate", corpus, "--table", table, "--alone")
    assert not errors and "flatters" in output


def test_texts_in_folders_become_talks_only_when_asked(run, talks, tmp_path):
    for number, talk in enumerate(talks):
        (folder := tmp_path / "talks" / talk.topic).mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.md").write_text(f"# {talk.title}\n\n{talk.text}", encoding="utf-8")
    table = tmp_path / "t"
    command = ("train", tmp_path / "talks", "-o", table, "--method", "paper")
    assert run(*command)[0] == 0 and not programme.talks_of(Table.load(table))
    assert "--programme" in run("event", "create", "--table", table, "-o", tmp_path / "e")[2]
    assert "event create" in run(*command, "--programme")[1]
    kept = programme.talks_of(Table.load(table))
    assert Counter(talk.topic for talk in kept) == dict.fromkeys(FIELDS, 6) and not any(
        programme.caveats(kept)
    )


def test_a_small_programme_gets_enough_topics_and_none_of_one_talk(talks):
    found = discovery.with_subjects([replace(talk, topic="") for talk in talks], lambda _line: None)
    sizes = Counter(talk.topic for talk in found)
    assert len(sizes) >= 4 and min(sizes.values()) > 1
    fields = [Counter(talk.track for talk in found if talk.topic == topic) for topic in sizes]
    assert sum(max(each.values()) for each in fields) >= 0.7 * len(talks)

    far_apart = np.array([[0, 0], [0, 1], [0, 2], [0, 3], [9, 0], [9, 1], [9, 2], [9, 3], [5, 12.0]])
    assert np.bincount(discovery._clusters(far_apart)).min() > 1


def test_the_real_programme_with_rooms_for_tracks_gets_five_topics(shared):
    rows = list(Corpus([shared / "files/schedule-pretalx-rc3.json"]))
    assert len({talk.topic for talk in discovery.with_subjects(rows, lambda _line: None)} - {""}) == 5


def test_evaluate_tries_every_talk_explains_its_columns_and_wraps_nothing(run, train, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    _, table, _, _ = train(by_field)
    result = json.loads(run("evaluate", "--table", table, "--alone", "--json")[1])
    assert (result["rows"], result["halvings"], result["rough"], result["retrained"]) == (30, 4, True, True)
    lines = run("evaluate", "--table", table, "--alone")[1].splitlines()
    assert result["verdict"] in lines and result["verdict"].endswith("only 30 texts, so take it as rough.")
    assert lines[-1] == "Not counted: 2 talks that the table cannot read."
    assert any("in the field" in line and "false neighbours" in line for line in lines)
    for column in ("F", "R90", "threads", "in the field", "topic found", "false alerts", "false neighbours"):
        assert any(line.startswith(f"{column}: ") for line in lines)
    assert not any(programme.caveats(programme.talks_of(Table.load(table))[:30]))


def test_halves_share_no_row_and_line_up_and_a_given_split_is_kept():
    rows = [Row(topic, str(n), "") for topic, size in (("b", 7), ("a", 4), ("c", 1)) for n in range(size)]
    splits = list(report._splits(rows))
    assert len(splits) == 4 and len({tuple(test) for _, test in splits}) == 4
    for seen, test in splits:
        assert Counter(seen + test) == Counter(rows) and [row.topic for row in test] == list("aabbb")
    marked = [replace(row, split="test" if place % 3 else "train") for place, row in enumerate(rows)]
    assert list(report._splits(marked)) == [(marked[::3], [row for row in marked if row.split == "test"])]


@pytest.mark.parametrize(
    ("normal", "strict", "verdict"),
    [
        ((0.95, 0.5), (1.0, 0.2), "Good enough: "),
        ((0.95, 0.1), (1.0, 0.05), "Trustworthy but quiet"),
        ((0.7, 0.6), (0.95, 0.4), "Good enough only when set to strict"),
        ((0.7, 0.05), (1.0, 0.01), "Not good enough"),
        ((None, 0.0), (None, 0.0), "Not good enough: no document"),
    ],
)
def test_a_verdict_needs_both_trust_and_finds(normal, strict, verdict):
    rates = [AlertRates(1, "normal", *normal, 0, 0), AlertRates(1, "strict", *strict, 0, 0)]
    said = report.Report("t", 500, 0, 1, False, [], rates, []).verdict
    assert said.startswith(verdict) and "1 documents" not in said and "rough" not in said

import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from picking import made_up
from readalike import Table, paths
from readalike import programme as attachment
from readalike.corpus import Corpus, Row
from readalike.errors import ReadalikeError
from readalike.evaluation import protocol
from readalike.events.file import Event
from readalike.pack import read_manifest
from readalike.picking import Programme
from readalike.picking.rehearsal import built_on_badge
from readalike.training import Recipe, fit

GERMAN = Row(
    "",
    "Knoten für alle",
    "Wir zeigen euch, wie man die wichtigsten Knoten bindet und wann man welchen von ihnen braucht.",
)


@pytest.fixture(scope="module")
def talks():
    """Twelve abstracts from each of six fields."""
    rows = list(Corpus([paths.DATA / "crowd" / "arxiv-abstracts.jsonl.gz"]))
    fields = ("astro-ph", "cond-mat", "cs", "econ", "hep-gr", "math")
    return [
        replace(row, topic=field)
        for field in fields
        for row in [row for row in rows if row.topic.partition("/")[0] == field][:12]
    ]


@pytest.fixture(scope="module")
def table(talks):
    return fit(talks, Recipe("six fields"))


@pytest.fixture(scope="module")
def event_file(table, talks, tmp_path_factory):
    path = tmp_path_factory.mktemp("event") / "six.event"
    Event("Six", attachment.attach(table, [*talks, GERMAN]), channel=6, group_key="ab" * 16).save(path)
    return path


def test_the_writer_still_makes_the_stored_pack():
    assert made_up.fixture_pack().manifest == (made_up.FIXTURE / "manifest").read_bytes()


def test_the_badge_matches_as_well_as_the_host_and_alerts_no_more_falsely(table, talks):
    programme = Programme(table, talks)
    files, digests = programme.pack({}), [talk.digest for talk in programme.talks]
    topics, summaries = np.array([t.row.topic for t in programme.talks]), [d.summary for d in digests]
    for size, tracks in ((1, 1), (5, 1), (8, 2)):
        drawn = list(protocol.libraries(topics, size, tracks, trials=20, spare=4))
        best_f, false = [], []
        for build in (lambda p: built_on_badge(files, p), lambda p: table.compile([digests[t] for t in p])):
            built = {tuple(picks): build(picks.tolist()) for picks in drawn}
            scores = {picks: protocol.score_all(each, summaries) for picks, each in built.items()}
            best_f.append(protocol.pooled_curve(lambda p, s=scores: s[tuple(p)], drawn, topics).best_f)
            unrelated = [scores[p][~np.isin(topics, topics[list(p)])] >= built[p].threshold for p in built]
            false.append(np.concatenate(unrelated).mean())
        assert best_f[0] >= 0.9 * best_f[1] and false[0] <= 1.5 * false[1] + 0.005


def test_someone_who_picked_the_same_talk_is_found_however_wide_the_picks(table, talks):
    programme = Programme(table, talks)
    files, random, found = programme.pack({}), np.random.default_rng(1), []
    for _ in range(15):
        picks = random.choice(len(programme.talks), 8, replace=False).tolist()
        built = built_on_badge(files, picks)
        found += [built.score(programme.talks[talk].digest.summary) >= built.threshold for talk in picks]
        assert list(built.thresholds) == sorted(built.thresholds)
    assert np.mean(found) >= 0.9


def test_under_the_paper_method_the_badge_builds_just_what_the_host_does(talks):
    table = Table.load("paper")
    programme = Programme(table, talks)
    picks = [0, 5, 20, 33, 41]
    expected = table.compile([programme.talks[talk].digest for talk in picks])
    assert built_on_badge(programme.pack({}), picks) == expected != table.compile([])


def test_five_hundred_talks_with_the_longest_titles_fit_and_one_more_is_refused():
    rows = [
        replace(row, title=row.title + " é" * 200, link=row.link.ljust(196, "x")) for row in made_up.rows(100)
    ]
    programme = Programme(made_up.Table(), rows)
    assert sum(read_manifest(programme.pack({}).manifest).pieces.values()) < 350 * 1024
    tracks = list(programme.tracks())
    assert [talk for _, talks in tracks for talk in talks] == list(range(500))
    assert max(len(talks) for _, talks in tracks) <= 30
    with pytest.raises(ReadalikeError, match="501 talks"):
        Programme(made_up.Table(), [*rows, rows[0]])


def test_a_programme_of_one_talk_works_and_one_of_none_is_refused():
    programme = Programme(made_up.Table(), made_up.rows(1)[:1])
    interests = built_on_badge(programme.pack({}), [0])
    assert interests.score(programme.talks[0].digest.summary) >= interests.threshold
    with pytest.raises(ReadalikeError, match="No talk"):
        Programme(made_up.Table(), [GERMAN])


def test_wearers_of_virtual_badges_pick_and_find_each_other(event_file, micropython, capsys):
    rehearse = runpy.run_path(Path(__file__).parents[2] / "tools/rehearse_event.py")["rehearse"]
    programme, (*wearers, idle) = rehearse(event_file, 5, "heltec-v3", 100)
    assert "German, which readalike cannot read):\n- Knoten für alle" in capsys.readouterr().err
    assert any(wearer.alerts for wearer in wearers) and not idle.alerts
    assert {programme.talks[talk].row.topic for wearer in wearers for talk in wearer.alerts} == {"astro-ph"}


def test_a_board_with_no_display_is_sent_to_the_desk(event_file, micropython, run):
    status, output, errors = run(
        "flash", "--all", "--event", event_file, "--port", "virtual", "--board", "xiao-c3"
    )
    assert status == 0 and "no display" in output and "ui --desk" in output and "abab" not in output + errors


def test_mistakes_get_one_line_and_touch_no_board(event_file, tmp_path, home, run):
    cut = tmp_path / "cut.event"
    cut.write_bytes(event_file.read_bytes()[:-9])
    for arguments, cause in (
        (["--event", event_file], "--all"),
        (["--all", "--event", event_file, "--table", "paper"], "--table"),
        (["--all", "--event", cut], "damaged"),
    ):
        status, output, errors = run("flash", "--port", "virtual", *arguments)
        assert (status, output, errors.count("\n")) == (1, "", 1) and cause in errors
    assert not (home / "virtual").exists()

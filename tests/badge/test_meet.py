import json
import random
import shutil

import pytest

from badge import synthetic
from readalike import meeting
from readalike.commands.demo import FOLDER
from readalike.corpus import Corpus
from readalike.documents import read_paths
from readalike.table import Digest

ALIKE = [{"astronomer", "stargazer"}, {"birdwatcher", "naturalist"}]


@pytest.mark.parametrize("table", ["default", "paper"])
def test_the_demo_pairs_like_readers_and_leaves_the_odd_one_dark(run, table):
    status, output, errors = run("demo", "--table", table, "--json")
    alerts = json.loads(output)
    assert (status, errors) == (0, "")
    assert {frozenset((alert["owner"], alert["from"])) for alert in alerts} == set(map(frozenset, ALIKE))
    for alert in alerts:
        own = [document.name for document in read_paths([FOLDER / alert["owner"]]).documents]
        assert alert["topic"] and alert["keywords"] and alert["own_document"] in own


def test_both_runtimes_give_the_same_alerts(run, micropython):
    here, there = (run("demo", "--table", "paper", "--runtime", name) for name in meeting.RUNTIMES)
    assert here == there and "lights up" in here[1] and "mechanic stays dark" in here[1]


@pytest.mark.parametrize("runtime", meeting.RUNTIMES)
def test_the_badges_find_just_what_the_api_scores_over_the_threshold(micropython, runtime):
    part, chance = synthetic.semantic_part(), random.Random(0)

    class MadeUp:
        def for_badge(self):
            return part.table

        def compile(self, digests, strictness):
            return part.interests

    def reader(name, count):
        summaries = [synthetic.semantic_summary(chance.randrange(5), seed) for seed in range(count)]
        return meeting.Reader(name, [(summary.hex(), Digest(summary, ())) for summary in summaries], [])

    readers = [reader("few", 6), reader("many", 150), reader("none", 0)]
    readers.append(meeting.Reader("copy", readers[0].digests, []))
    expected = {
        (owner.name, sender.name, name)
        for owner in readers
        for sender in readers
        for name, digest in sender.digests
        if owner is not sender
        and part.interests.score(digest.summary) >= part.interests.threshold_for(len(sender.digests))
    }
    alerts = meeting.meet(readers, MadeUp(), runtime)
    assert {(alert.owner, alert.sender, alert.their_document) for alert in alerts} == expected
    assert len(alerts) == len(expected) > 15


def test_titles_stay_text_and_folders_of_one_name_stay_apart(run, tmp_path):
    folders = [shutil.copytree(FOLDER / "birdwatcher", tmp_path / name / "docs") for name in "ab"]
    for path in folders[0].iterdir():
        path.write_text(path.read_text("utf-8").replace("# ", "# [red]\x1b[2J "), "utf-8")
    (folders[1] / "note.txt").write_text("Buy milk.")
    status, output, errors = run("meet", *folders, "--table", "paper")
    assert status == 0 and "[red]" in output and "\x1b" not in output and "note.txt" in errors
    alerts = json.loads(run("meet", *folders, "--table", "paper", "--json")[1])
    assert {alert["owner"] for alert in alerts} == set(map(str, folders))


def test_mistakes_get_one_line(run, tmp_path, monkeypatch):
    birds, stars = FOLDER / "birdwatcher", FOLDER / "stargazer"
    monkeypatch.setattr(shutil, "which", lambda _name: None)
    for arguments, cause in (
        ([birds], "two"),
        ([birds, birds], "twice"),
        ([birds, tmp_path], str(tmp_path)),
        ([birds, tmp_path / "absent"], "absent"),
        ([birds, stars, "--runtime", "micropython"], "PATH"),
    ):
        status, output, errors = run("meet", *arguments, "--table", "paper")
        assert (status, output, errors.count("\n")) == (1, "", 1) and cause in errors


def test_an_interpreter_that_fails_is_reported_in_one_line(run, tool, monkeypatch):
    program = tool("false")
    monkeypatch.setattr(shutil, "which", lambda _name: program)
    status, _, errors = run("demo", "--table", "paper", "--runtime", "micropython")
    assert (status, errors.count("\n")) == (1, 1) and "stopped on MicroPython" in errors


def test_no_demo_document_was_trained_on(shared):
    corpora = [
        shared / "corpora" / f"{name}.jsonl.gz"
        for name in ("wikipedia-vital-leads", "wikipedia-schools", "arxiv")
    ]
    trained = {row.title.lower().replace("_", " ") for row in Corpus(corpora, "train")}
    folders = [folder for folder in FOLDER.iterdir() if folder.is_dir()]
    titles = {document.title.lower() for document in read_paths(folders).documents}
    assert len(titles) > 10 and not titles & trained

import json
from dataclasses import replace

import pytest

from events.support import TEXTS
from readalike import programme
from readalike.corpus import Row
from readalike.events import outlook

pytest.importorskip("simpy")
SMALL = ("--badges", 12, "--minutes", 1)


@pytest.fixture
def with_talks(event, tmp_path):
    talks = [Row(f"moot {topic}", f"Part {n}", text * 5) for topic, text in TEXTS.items() for n in range(8)]
    table = programme.attach(event.table, [*talks, Row("", "Eulen", "Am Abend.")])
    replace(event, table=table).save(tmp_path / "talks.event")
    return tmp_path / "talks.event"


def test_the_report_answers_three_questions_in_words_and_as_json(run, event, with_talks):
    status, words, _ = run("event", "report", with_talks, *SMALL)
    output = run("event", "report", with_talks, *SMALL, "--json")[1]
    report = json.loads(output)
    assert status == 0 and event.group_key not in words + output
    assert report["event"]["talks_left_out"] == ["Eulen"] and report["shares"] == 8
    assert report["table"]["good_enough"] and report["table"]["verdict"] in words and "rough" in words
    assert 0 < report["alerts_a_day"] <= 11 and f"About {report['alerts_a_day']} for each wearer" in words
    for name, cell in report["batteries"].items():
        assert any(name in line and f"{cell['hours']:.1f} hours" in line for line in words.splitlines())


def test_alerts_are_capped_by_the_budget_and_a_battery_needs_some_to_spare(with_talks):
    found = outlook.look_ahead(outlook.Event.load(with_talks), outlook.Day(4, 10, ["xiao-c3"], 0.2))

    def said(hours):
        crowd = replace(found.crowd, alerts_per_wearer=250, battery_hours={"xiao-c3": hours, "atoms3": 1})
        _, alerts, batteries = replace(found, crowd=crowd).sections().values()
        assert alerts[0].startswith("About 60 ") and "atoms3" not in str(batteries)
        return " ".join(batteries[0].split())

    assert said(13) == "xiao-c3 yes 13.0 hours on 200 mAh"
    assert said(11) == "xiao-c3 barely 11.0 hours on 200 mAh; give it 250 mAh"
    assert said(5) == "xiao-c3 no 5.0 hours on 200 mAh; give it 500 mAh"


def test_a_table_that_knows_nothing_of_the_attendees_is_not_good_enough(run, event_file, tmp_path):
    rows = [
        {"topic": topic, "title": f"{topic} {kind} {n}", "text": text * 5}
        for topic in ("north", "south", "east")
        for kind, text in TEXTS.items()
        for n in range(4)
    ]
    (tmp_path / "mixed.jsonl").write_text("\n".join(map(json.dumps, rows)))
    words = run("event", "report", event_file, *SMALL, "--corpus", tmp_path / "mixed.jsonl")[1]
    assert "measured on mixed.jsonl" in words and "Not good enough" in words


@pytest.mark.parametrize("wrong", [("--badges", 1), ("--hours", "nan"), ("--minutes", 0), ("--board", "pi")])
def test_a_day_that_cannot_be_is_refused_in_one_line(run, event_file, wrong):
    status, output, errors = run("event", "report", event_file, *wrong)
    assert (status, output, errors.count("\n")) == (1, "", 1)

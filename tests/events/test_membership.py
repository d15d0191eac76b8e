import json
import sqlite3
from dataclasses import replace
from itertools import count

import pytest

from events.support import TEXTS, files_in, shared_titles, standing
from readalike.errors import ReadalikeError
from readalike.events import membership
from readalike.library import Library
from readalike.settings import Settings, new_group_key


def test_joining_changes_table_channel_and_key_and_nothing_is_on_the_air(run, library, event, event_file):
    Settings.change(contact="me@example.org", channel=3)
    status, output, _ = run("event", "join", event_file)
    table, records, settings = standing()
    assert (status, table, shared_titles()) == (0, event.table.id, set())
    assert settings == replace(event.settings, contact="me@example.org")
    assert all(record.topic.startswith("moot") for record in records)
    earlier = [record.id for record in records if record.title != "bread"]
    assert "readalike share {} {}\n".format(*earlier) in output


def test_leaving_restores_everything(run, library, event_file):
    Settings.change(channel=3, group_key=new_group_key())
    before = standing()
    run("event", "join", event_file)
    assert run("share", *TEXTS, "--yes")[0] == 0 and shared_titles() == set(TEXTS)
    assert "No longer shared: 1 document." in run("event", "leave")[1]
    assert standing() == before


def test_leaving_keeps_documents_unshares_and_personal_settings(run, library, event_file, tmp_path):
    run("event", "join", event_file)
    (tmp_path / "new.md").write_text("# More\n\n" + f"{TEXTS['ships']} Gulls.\n" * 5)
    for command in (["add", tmp_path / "new.md"], ["share", "More", "-y"], ["unshare", "birds"]):
        assert run(*command)[0] == 0
    Settings.change(channel=9, strictness="strict")
    assert Settings.load().channel == 9
    run("event", "leave")
    _, records, settings = standing()
    assert [record.topic[:3] for record in records] == ["own"] * 4
    assert (shared_titles(), settings) == ({"ships"}, Settings(strictness="strict"))


def test_a_resting_document_that_becomes_another_does_not_come_back(run, library, event_file, documents):
    run("event", "join", event_file)
    (documents / "birds.bib").write_text(
        f"@unpublished{{birds, title={{Diary}}, abstract={{{TEXTS['bread'] * 6}}}}}"
    )
    run("add", documents)
    run("event", "leave")
    assert shared_titles() == {"ships"}


def test_the_key_leaves_the_computer_with_the_event(run, home, library, event, event_file):
    def kept():
        return any(event.group_key.encode() in data for data in files_in(home).values())

    run("event", "join", event_file)
    assert kept()
    run("event", "leave")
    assert not kept()


def test_joining_again_keeps_the_shares_even_on_a_new_channel(run, library, event):
    membership.join(library, event)
    run("share", "bread", "--yes")
    assert membership.join(library, replace(event, channel=2)) == (None, 0)
    assert (shared_titles(), Settings.load().channel) == ({"bread"}, 2)


@pytest.mark.parametrize("differing", ["name", "table", "group_key"])
def test_a_second_event_inherits_no_share_and_leaving_it_goes_home(
    run, library, event, other_event, differing
):
    before, second = standing(), replace(event, **{differing: getattr(other_event, differing)})
    membership.join(library, event)
    run("share", *TEXTS, "--yes")
    assert membership.join(library, second) == ((event.id, event.name), 1)
    assert (shared_titles(), Settings.load(), library.table().id) == (set(), second.settings, second.table.id)
    membership.leave(library)
    assert standing() == before


def test_both_work_with_no_library_board_or_terminal(run, home, event, event_file):
    assert run("event", "leave")[0] == 0 and not files_in(home)
    assert json.loads(run("event", "join", event_file, "--json")[1])["event"]["name"] == event.name
    event_file.unlink()
    assert standing() == (event.table.id, [], event.settings)
    left = json.loads(run("event", "leave", "--json")[1])
    assert (left["event"], left["table"], left["channel"], left["group_key"]) == (None, "default", 1, False)


def test_leaving_needs_no_summaries(run, library, event_file, monkeypatch):
    def offline(*_, **__):
        raise ReadalikeError("The encoder could not be downloaded.")

    before = standing()
    run("event", "join", event_file)
    monkeypatch.setattr(Library, "summarise", offline)
    assert run("event", "leave")[0] == 0 and standing() == before


class Failing:
    """A database connection that is interrupted before one of its statements."""

    def __init__(self, db, statements):
        self.db, self.left = db, statements

    def __getattr__(self, name):
        if name.startswith("execute"):
            self.left -= 1
            if self.left == -1:
                raise KeyboardInterrupt
        return getattr(self.db, name)

    def __enter__(self):
        return self.db.__enter__()

    def __exit__(self, *error):
        return self.db.__exit__(*error)


@pytest.mark.parametrize("move", ["first", "second", "leave"])
def test_an_interruption_at_any_statement_changes_nothing(run, library, event, other_event, move):
    if move != "first":
        membership.join(library, other_event)
        run("share", "bread", "--yes")
    before, snapshot = standing(), sqlite3.connect(":memory:")
    library.db.backup(snapshot)
    for statements in count():
        snapshot.backup(library.db)
        failing = Library(Failing(library.db, statements), library.folder)
        try:
            membership.leave(failing) if move == "leave" else membership.join(failing, event)
        except KeyboardInterrupt:
            assert standing() == before
        else:
            break
    snapshot.close()
    assert statements > 5 and standing() != before

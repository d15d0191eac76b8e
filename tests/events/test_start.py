import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from events.support import shared_titles
from readalike.commands import start
from readalike.device import ports
from readalike.library import adding

FIXTURES = Path(__file__).parents[1] / "fixtures"
pytestmark = pytest.mark.usefixtures("empty_library")

# The real program, but blind to any board that is plugged in.
PROGRAM = """
import signal, sys, serial.tools.list_ports as ports
from readalike.cli import main
ports.comports = list
signal.signal(signal.SIGINT, signal.default_int_handler)  # a suite run in the background ignores it
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture
def at_terminal(tmp_path):
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminal")
    import pexpect

    users = []

    def spawn(*arguments):
        variables = os.environ | {"HOME": str(tmp_path), "NO_COLOR": "1", "COLUMNS": "200"}
        command = ["-c", PROGRAM, "start", *map(str, arguments)]
        users.append(pexpect.spawn(sys.executable, command, env=variables, encoding="utf-8", timeout=120))
        return users[-1]

    yield spawn
    for user in users:
        user.close(force=True)


def answer(user, question, typed):
    user.expect(f"{question}[^\n]*: ")
    user.sendline(typed)


def ending(user):
    output = user.read()
    user.close()
    return user.exitstatus, output


def test_three_questions_lead_to_an_alert_and_a_stopped_run_goes_on(at_terminal, micropython, documents):
    user = at_terminal()
    answer(user, "Which folder", "nowhere")
    user.expect("There is no nowhere")
    answer(user, "Which folder", f"'{documents}' ")
    user.expect(r"would learn.*Broadcast 2 documents[^\n]*: ")
    user.sendintr()
    status, output = ending(user)
    assert status == 130 and "Traceback" not in output and not shared_titles()

    user = at_terminal()
    answer(user, "Broadcast 2 documents", "y")
    answer(user, "No board was found", "again")
    answer(user, "No board was found", "")
    status, output = ending(user)
    assert status == 0, output
    assert "with 2 documents on the air" in output and "Pretend alert: own" in output


def test_enter_shares_nothing_and_the_end_of_input_stops(at_terminal, documents):
    user = at_terminal(documents)
    answer(user, "Broadcast", "")
    user.expect("No board was found[^\n]*: ")
    user.sendeof()
    status, output = ending(user)
    assert status == 1 and "data cable" in output and not shared_titles()


def test_flags_answer_every_question(at_terminal, micropython, documents, event_file):
    user = at_terminal(documents, "--share", "--port", "virtual", "--event", event_file)
    status, output = ending(user)
    assert status == 0, output
    assert "Pretend alert: moot" in output and len(shared_titles()) == 2


def test_without_a_terminal_nothing_is_shared_unasked_and_a_second_run_copies_nothing(
    run, micropython, documents
):
    first = json.loads(run("start", documents, "--port", "virtual", "--yes", "--json")[1])
    assert (first["documents"], first["shared"], first["badge"]["on_air"]) == (3, 0, 0)
    assert first["alert"].startswith("Pretend alert") and len(first["seconds"]) == 4
    assert json.loads(run("start", "--port", "virtual", "--json")[1])["badge"]["files_copied"] == 0


def test_a_collection_is_named_but_read_only_when_asked(run, empty_library, tmp_path, shared):
    assert "No Zotero or Calibre library" in run("start", "--collections")[2]
    (tmp_path / "Calibre Library").mkdir()
    shutil.copy(shared / "files/calibre-metadata.db", tmp_path / "Calibre Library/metadata.db")
    status, _, errors = run("start")
    assert status == 1 and "--collections" in errors and empty_library.counts() == (0, 0)
    run("start", "--collections")
    assert empty_library.counts()[0] > 0


def test_reading_that_was_stopped_is_finished_by_the_next_run(run, empty_library, documents, monkeypatch):
    def stopped(library, _paths):
        adding.add_paths(library, [documents / "birds.bib"])
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.chdir(documents.parent)
        patch.setattr(start, "add_paths", stopped)
        assert run("start", documents.name)[0] == 130 and empty_library.counts() == (1, 0)
    assert "No board found" in run("start")[2]
    assert empty_library.counts() == (3, 0)


def test_a_remembered_folder_that_has_gone_is_forgotten(run, home):
    shutil.copy(FIXTURES / "start-1.json", home / "start.json")
    assert start._UNFINISHED.load(home / "start.json") == ["/gone/papers"]
    assert "No documents were named" in run("start")[2]


def test_what_must_fail_does_so_before_any_reading(run, empty_library, documents):
    for wrong in (["--board", "toaster"], ["--event", documents / "birds.bib"], ["--image", "absent.bin"]):
        status, output, errors = run("start", documents, *wrong)
        assert (status, output, errors.count("\n")) == (1, "", 1)
    assert empty_library.counts() == (0, 0)


def test_two_boards_are_not_chosen_between_unasked(run, documents, monkeypatch):
    monkeypatch.setattr(ports, "usb_ports", lambda: [ports.Port(name, name) for name in ("first", "second")])
    status, _, errors = run("start", documents)
    assert status == 1 and "first, second" in errors and "--port" in errors


@pytest.mark.parametrize("spell", [str, '"{}"'.format, lambda path: str(path).replace(" ", "\\ ")])
@pytest.mark.skipif(sys.platform == "win32", reason="a backslash separates folders there")
def test_a_dragged_folder_is_understood(documents, spell):
    assert start._typed_path(spell(documents)) == str(documents)

import json
import subprocess
import sys

import pytest

from readalike import terminal
from readalike.library.adding import add_paths


def listed(run, *arguments):
    return json.loads(run("list", "--json", *arguments)[1])


def test_a_batch_goes_on_past_a_bad_file(run, library, write):
    path = write("comets")
    (path.parent / "bad.pdf").write_text("no PDF")
    status, output, errors = run("add", path.parent)
    assert status == 0 and "Added 1 document" in output and "bad.pdf: it is damaged" in errors
    expected = {"title": "comets.txt", "source": str(path), "topic": "science/space", "shared": False}
    assert listed(run)[0].items() >= expected.items()


def test_sharing_shows_what_is_revealed_and_needs_a_yes(run, library, write, monkeypatch):
    add_paths(library, [write("comets"), write("notes", published=False)])
    keyword = json.loads(run("show", "1", "--json")[1])["keywords"][0]
    status, output, errors = run("share", "--all")
    assert status == 1 and f"space: {keyword}" in output and "(draft 1)" in output and "--yes" in errors
    assert run("share", "--suggest", "--json")[0] == 1 and run("share", "1", "--dry-run", "-y")[0] == 0
    assert listed(run, "--shared") == []
    monkeypatch.setattr(terminal, "confirm", lambda question: True)
    assert run("share", "--suggest")[0] == 0
    assert [document["id"] for document in listed(run, "--shared")] == [1]


def test_naming_delicate_documents_shares_them_with_a_warning(run, library, write):
    paths = [write("comets"), write("notes", published=False), write("heart", "Health/heart")]
    add_paths(library, paths)
    assert "Take care with 2 documents above (draft 1, health 1)" in run("share", *paths, "-y")[1]
    assert library.counts() == (3, 3)


@pytest.mark.parametrize(("command", "left"), [("unshare", 1), ("remove", 0)])
def test_taking_back_says_that_the_badge_goes_on_until_its_sync(run, library, write, command, left):
    add_paths(library, [write("comets")])
    library.share([1])
    assert "until its next 'readalike sync'" in run(command, "1")[1]
    assert library.counts() == (left, 0)


@pytest.mark.parametrize(
    "arguments",
    ["add absent", "show 9", "show science", "share", "share txt", "share --all --include x", "remove --all"],
)
def test_a_mistake_gets_one_line_and_changes_nothing(run, library, write, arguments):
    add_paths(library, [write("a"), write("b")])
    status, _, errors = run(*arguments.split())
    assert status != 0 and errors.count("\n") == 1 and library.counts() == (2, 0)


def test_escapes_and_markup_in_a_title_stay_text(run, library, tmp_path, text):
    path = tmp_path / ("list.json" if sys.platform == "win32" else "\x1b[2Jlist.json")
    title = "\x1b]0;x\x07\x9b31m\u202e[bold red]{0}'; DROP TABLE documents; --"
    path.write_text(json.dumps([{"title": title, "abstract": text("science/sea", 1)}, {"title": title[:9]}]))
    commands = (["add", path], ["list"], ["list", "--json"], ["show", 1], ["share", 1, "-y"], ["unshare", 1])
    for command in (*commands, ["remove", 1]):
        status, output, errors = run(*command)
        assert status == 0 and not set(output + errors) & set("\x1b\x07\x9b\u202e")
        assert command[0] == "add" or "[bold red]{0}'; DROP" in output


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_need_not_be_unicode(run, library, write):
    path = write("a")
    path = path.rename(path.with_name("caf\udce9.txt"))
    assert run("add", path.parent)[0] == run("share", path, "-y")[0] == run("show", path)[0] == 0
    assert listed(run)[0]["source"] == str(path)


def test_looking_creates_no_library(run, home):
    assert listed(run) == [] and run("unshare", "--all")[0] == 0 and list(home.iterdir()) == []


def test_listing_imports_nothing_heavy(library, write):
    add_paths(library, [write("a")])
    code = "import sys; from readalike.cli import main; main(['list']); print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "a.txt" in output and not {"numpy", "rich", "dataclasses"} & set(output.split())

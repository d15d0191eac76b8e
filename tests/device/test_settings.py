import io
import json
import os
import shutil
from pathlib import Path

import pytest

from readalike.settings import Settings

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_settings_are_kept_and_the_key_is_shown_only_on_request(run, home):
    arguments = (
        "--contact",
        " Zoë <z@example.org> ",
        "--strictness",
        "Strict",
        "--listen-only",
        "on",
        "--channel",
        6,
    )
    status, output, errors = run(
        "settings", *arguments, "--group-key", "new", "--table-server", "http://127.0.0.1:1/t"
    )
    kept = Settings.load()
    assert (status, kept.contact, kept.strictness, kept.listen_only, kept.channel) == (
        0,
        "Zoë <z@example.org>",
        "strict",
        True,
        6,
    )
    assert kept.group_key not in output + errors + repr(kept) + run("settings", "--json")[1]
    assert json.loads(run("settings", "--json", "--show-key")[1])["group_key"] == kept.group_key
    assert os.name == "nt" or (home / "settings.json").stat().st_mode & 0o077 == 0
    assert "table_server" not in kept.for_badge()


def test_showing_writes_nothing(run, home):
    assert "normal" in run("settings")[1]
    assert not list(home.iterdir())


def test_a_key_can_be_piped_in_and_is_not_replaced_unasked(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("00112233 44556677 8899AABB CCDDEEFF\r\n"))
    run("settings", "--group-key", "-")
    assert run("settings", "--group-key", "new")[0] == 1
    assert run("settings", "--group-key", "-", "--yes")[0] == 1  # an empty pipe must not remove it
    assert Settings.load().group_key == "00112233445566778899aabbccddeeff"
    run("settings", "--group-key", "none", "--yes")
    assert Settings.load().group_key == ""


@pytest.mark.parametrize(
    "arguments",
    [
        ("--channel", 14),
        ("--contact", "é" * 200),
        ("--contact", "two\nlines"),
        ("--group-key", "password"),
        ("--group-key", "0" * 15 + "zz" + "0" * 15),
        ("--table-server", "example.org"),
        ("--table-server", "file:///tables"),
        ("--table-server", "http://[bad"),
    ],
)
def test_a_bad_value_is_one_line_and_changes_nothing(run, arguments):
    status, output, errors = run("settings", "--strictness", "many", *arguments)
    assert (status, output, errors.count("\n"), Settings.load()) == (1, "", 1, Settings())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": "readalike-settings", "version": 2}', "Upgrade readalike"),
        ('{"format": "readalike-settings", "version": 1, "listen_only": "no"}', "damaged"),
        ('{"format": "readalike-finds", "version": 1}', "damaged"),
        ("", "damaged"),
        ("[]", "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_is_never_taken_for_the_defaults(run, home, content, message):
    (home / "settings.json").write_text(content)
    assert message in run("settings", "--channel", 6)[2]
    assert (home / "settings.json").read_text() == content


def test_format_1_opens(home):
    shutil.copy(FIXTURES / "settings-1.json", home / "settings.json")
    assert Settings.load() == Settings(
        "reader@example.org", "strict", True, 6, "00" * 16, "https://example.org/tables"
    )

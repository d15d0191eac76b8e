import re
import subprocess
import sys
from pathlib import Path

import pytest

from readalike import cli

ROOT = Path(__file__).parents[1]
NAMES = [name for group in cli.COMMANDS.values() for name in group]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("name", NAMES)
def test_every_command_explains_itself(run, name):
    status, output, _ = run(name, "--help")
    assert status == 0
    assert output.startswith(f"usage: readalike {name}")


@pytest.mark.parametrize(
    ("arguments", "advice"), [(["flsh"], "Did you mean 'flash'?"), (["train"], "readalike train --help")]
)
def test_a_mistyped_command_line_gets_one_line(run, arguments, advice):
    status, output, errors = run(*arguments)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert advice in errors


@pytest.mark.parametrize("command", ["--help", "list"])
def test_quick_commands_load_no_heavy_library(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "readalike", command]
    loaded = re.findall(r"\| +(\w+)$", subprocess.run(arguments, capture_output=True, text=True).stderr, re.M)
    assert "readalike" in loaded
    assert not {"numpy", "onnxruntime", "scipy", "sklearn"} & set(loaded)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manual_s_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]

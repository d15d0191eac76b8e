"""Plays each scenario of on_board/ against the shipped main.py, on MicroPython, in simulated time."""

import ast
from pathlib import Path

import pytest

from readalike import boards
from readalike.standins import simulation

FOLDER = Path(__file__).with_name("on_board")
ROOT = FOLDER.parents[2]


def scenarios():
    for module in sorted(FOLDER.glob("*.py")):
        for node in ast.parse(module.read_text(encoding="utf-8")).body:
            for marker in getattr(node, "decorator_list", ()):
                names = [name.value for name in marker.args]
                for name in boards.names() if names == ["all"] else names:
                    yield module.stem, node.name, name


@pytest.mark.parametrize(("module", "scenario", "board"), list(scenarios()))
def test_scenario(module, scenario, board, board_files, tmp_path):
    config = tmp_path / "board.json"
    config.write_bytes(boards.load(board).config())
    path = (ROOT / "tests", ROOT / "firmware")
    played = simulation.play(FOLDER / "play.py", module, scenario, board_files, config, path=path)
    output = played.stdout + played.stderr
    assert output.endswith("played\n"), output[-3000:]
    assert "Traceback" not in output or "crash" in scenario, output[-3000:]

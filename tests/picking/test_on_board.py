"""Plays the scenarios of on_board/wearer.py with the shell's rig, on a badge that holds a programme."""

from pathlib import Path

import pytest

from picking import made_up
from readalike import boards
from readalike.standins import simulation

TESTS = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def board_files(tmp_path_factory, micropython):
    folder = tmp_path_factory.mktemp("board")
    simulation.lay_out(folder, made_up.fixture_pack(), micropython)
    return folder


@pytest.mark.parametrize(
    ("scenario", "board"),
    [
        ("picks_by_button_meets_a_neighbour_and_gets_a_code", "heltec-v3"),
        ("picks_by_button_meets_a_neighbour_and_gets_a_code", "atoms3"),
        ("picks_by_button_meets_a_neighbour_and_gets_a_code", "m5stickc-plus2"),
        ("a_ninth_talk_is_refused_and_dropping_the_last_ends_the_broadcast", "heltec-v3"),
        ("a_power_cut_at_any_write_keeps_the_earlier_picks_or_the_new", "heltec-v3"),
        ("each_row_feeds_the_dog", "heltec-v3"),
        ("a_board_with_no_display_stays_silent", "c3-supermini"),
    ],
)
def test_scenario(scenario, board, board_files, tmp_path):
    config = tmp_path / "board.json"
    config.write_bytes(boards.load(board).config())
    path = (TESTS / "picking/on_board", TESTS / "shell/on_board", TESTS, TESTS.parent / "firmware")
    played = simulation.play(
        TESTS / "shell/on_board/play.py", "wearer", scenario, board_files, config, path=path
    )
    output = played.stdout + played.stderr
    assert output.endswith("played\n") and "Traceback" not in output, output[-3000:]

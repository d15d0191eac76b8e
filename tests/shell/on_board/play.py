"""Plays one scenario: play.py MODULE SCENARIO FILES BOARD_JSON."""

import sys

from hardware.chip import chip
from hardware.simulated import Board

scenario = getattr(__import__(sys.argv[1]), sys.argv[2])
board = Board(sys.argv[3], sys.argv[4])
board.play(scenario(board))
assert not chip.misuses, chip.misuses
assert "watchdog" not in board.resets or "watchdog" in sys.argv[2], board.resets
print("played")

"""From time spent in each state to current and battery life."""

from dataclasses import dataclass

from readalike import boards
from readalike_badge.shell.menu import LIT_AFTER_ALERT_MS, LIT_AFTER_PRESS_MS

CELL_MAH = 200  # for boards that come without a cell
C3 = boards.bare("esp32c3").current

# A wearer who uses the whole of the default alert budget, and presses a button after each alert.
ALERTS_PER_HOUR = 6
_LIT_S = (LIT_AFTER_ALERT_MS + LIT_AFTER_PRESS_MS) / 1000
_LED_DUTY = 0.25


@dataclass(slots=True)
class Usage:
    """Seconds in each state that draws more than sleep."""

    radio_s: float = 0  # starting, listening or sending
    sending_s: float = 0  # part of radio_s
    processor_s: float = 0  # awake with the radio off

    def current_ma(self, seconds: float, draw: boards.Current, awake_ma: float) -> float:
        """The chip's mean current over a run."""
        asleep_s = max(seconds - self.radio_s - self.processor_s, 0)
        charge = self.radio_s * draw.listen_ma + self.sending_s * (draw.send_ma - draw.listen_ma)
        return (charge + self.processor_s * awake_ma + asleep_s * draw.sleep_ma) / seconds


@dataclass(frozen=True)
class BoardLife:
    current_ma: float
    cell_mah: int
    hours: float


def board_lives(usage: Usage, seconds: float, awake_ma: float) -> dict[str, BoardLife]:
    """For each shipped board, with its regulator, display and LED."""
    lives = {}
    for board in map(boards.load, boards.names()):
        draw = board.current
        # The processor stays awake for as long as anything is lit.
        charge = _LIT_S * (draw.display_ma + _LED_DUTY * draw.led_ma + awake_ma)
        current = usage.current_ma(seconds, draw, awake_ma) + draw.board_ma + charge * ALERTS_PER_HOUR / 3600
        cell = board.battery_mah or CELL_MAH
        lives[board.name] = BoardLife(round(current, 2), cell, round(cell / current, 1))
    return lives

import numpy as np
import pytest

from readalike.simulation.battery import C3, Usage
from readalike.simulation.outcome import Outcome, figures, meetings
from readalike.simulation.scenarios import Walk, positions


def test_delays_count_from_coming_into_range():
    here = [(0, 0), (0, 0)]
    walks = [
        Walk([0, 600], here),
        Walk([100, 600], here),  # stays, and is found late
        Walk([200, 250], here),  # leaves unfound
        Walk([0, 600], [(99, 0), (99, 0)]),  # never comes near
        Walk([590, 600], here),  # comes too late to count
        Walk([0, 100], [(100, 0), (0, 0)]),  # is heard from afar
    ]
    matches, alerted_at = np.zeros((6, 6), bool), np.full((6, 6), np.inf)
    matches[0, 1:] = True
    alerted_at[0, 1], alerted_at[0, 5] = 450, 60
    delays, stayers = meetings(positions(walks, 600), matches, alerted_at, 30)
    assert delays.tolist() == [350, np.inf, 0]
    assert stayers.tolist() == [False]


def test_missed_pairs_count_as_infinite():
    delays = np.array([1.0, 2, 3, np.inf])
    report = figures([Outcome(60, 25, delays, np.array([]), np.ones(1), [Usage()], np.zeros(120), {})])
    assert (report["median_first_alert_s"], report["p95_first_alert_s"]) == (2, None)
    assert (report["found_share"], report["found_share_staying"]) == (0.75, None)


def test_each_state_draws_its_own_current():
    charge = 9 * 84 + 1 * 335 + 5 * 25 + 85 * 0.13
    assert Usage(radio_s=10, sending_s=1, processor_s=5).current_ma(100, C3, 25) == pytest.approx(
        charge / 100
    )

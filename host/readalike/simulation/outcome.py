"""What a run showed, and the figures drawn from it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from readalike.simulation.battery import C3, Usage, board_lives
from readalike.simulation.scenarios import STEP_S

STAY_S = 300
_LAST_SHARE = 0.2  # pairs who first meet in this last part of a run are left out: they had no fair time


@dataclass(frozen=True)
class Outcome:
    """A pair is ordered: a wearer, and a neighbour who shares something that the wearer's badge alerts on."""

    seconds: float
    awake_ma: float
    delays_s: np.ndarray  # for each matching pair, from coming into range to the first alert; inf if missed
    stayers_found: np.ndarray  # for each that stayed in range for STAY_S, whether it was found by then
    matches: np.ndarray  # for each wearer, the neighbours that matched
    usages: list[Usage]
    busy: np.ndarray  # for each step, the share of it in which the channel was busy
    counts: dict[str, int]

    @property
    def currents_ma(self) -> np.ndarray:
        return np.array([usage.current_ma(self.seconds, C3, self.awake_ma) for usage in self.usages])


def meetings(
    positions: np.ndarray, matches: np.ndarray, alerted_at: np.ndarray, range_m: float
) -> tuple[np.ndarray, np.ndarray]:
    """`Outcome.delays_s` and `Outcome.stayers_found`. An alert from beyond the range has no delay."""
    wearers, neighbours = matches.nonzero()
    met, since, stayed = (np.full(len(wearers), np.inf) for _ in range(3))
    for step, places in enumerate(positions):
        now = step * STEP_S
        near = np.abs(places[wearers] - places[neighbours]) <= range_m
        since = np.where(near, np.minimum(since, now), np.inf)
        met = np.minimum(met, since)
        stayed[(now - since >= STAY_S) & np.isinf(stayed)] = now
    alerts = alerted_at[wearers, neighbours]
    counted = met <= (1 - _LAST_SHARE) * (len(positions) - 1) * STEP_S
    return np.maximum(alerts[counted] - met[counted], 0), (alerts <= stayed)[np.isfinite(stayed)]


def figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """The figures of one run, or of several of one length pooled. None is infinite, or nothing to count."""
    first = outcomes[0]
    delays = np.concatenate([outcome.delays_s for outcome in outcomes])
    stayers = np.concatenate([outcome.stayers_found for outcome in outcomes])
    currents = np.concatenate([outcome.currents_ma for outcome in outcomes])
    usages = [(u.radio_s, u.sending_s, u.processor_s) for outcome in outcomes for u in outcome.usages]
    minute = min(round(60 / STEP_S), len(first.busy))
    busiest = max(np.convolve(outcome.busy, np.ones(minute) / minute, "valid").max() for outcome in outcomes)
    lives = board_lives(Usage(*np.mean(usages, axis=0).tolist()), first.seconds, first.awake_ma)
    return {
        "mean_current_ma": _rounded(currents.mean()),
        "highest_current_ma": _rounded(currents.max()),
        "median_first_alert_s": _quantile(delays, 0.5),
        "p95_first_alert_s": _quantile(delays, 0.95),
        "matching_pairs": len(delays),
        "found_share": _share(np.isfinite(delays)),
        "staying_pairs": len(stayers),
        "found_share_staying": _share(stayers),
        "channel_use": _rounded(np.mean([outcome.busy.mean() for outcome in outcomes])),
        "busiest_minute_channel_use": _rounded(busiest),
        "matches_per_wearer": _rounded(np.mean([outcome.matches.mean() for outcome in outcomes])),
        **{name: sum(outcome.counts[name] for outcome in outcomes) for name in first.counts},
        "boards": {name: asdict(life) for name, life in lives.items()},
    }


def _rounded(value: Any) -> float | None:
    return round(float(value), 4) if math.isfinite(value) else None


def _quantile(delays: np.ndarray, share: float) -> float | None:
    return _rounded(np.quantile(delays, share, method="inverted_cdf")) if len(delays) else None


def _share(found: np.ndarray) -> float | None:
    return _rounded(found.mean()) if len(found) else None

"""What an organiser wants to know beforehand: how often badges will alert, and how long they will last."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from readalike.corpus import Row
from readalike.errors import require
from readalike.simulation.outcome import figures
from readalike.simulation.shelf import Shelf
from readalike.simulation.wearers import SHARES
from readalike.table.base import Table


@dataclass(frozen=True)
class Forecast:
    """All modelled, for everyone in one hall."""

    alerts_per_wearer: float  # neighbours who match, before the hourly budget picks the best of them
    shown_per_wearer: float  # alerts that the budget let through in the simulated minutes
    unmatched_share: float  # of wearers, those whom nobody matched
    median_first_alert_s: float | None
    channel_use: float  # in the busiest minute
    mean_current_ma: float  # of a C3 chip alone
    battery_hours: dict[str, float]  # for each board, on its own cell or on 200 mAh


def forecast(
    table: Table,
    texts: Sequence[str],
    topics: Sequence[str] | None = None,
    badges: int = 300,
    minutes: float = 10,
    seed: int = 0,
    *,
    sealed: bool = False,
    shares: int = SHARES,
) -> Forecast:
    """Fill a hall with wearers whose libraries come from a programme's texts, three `topics` each.

    Each `shares` up to that many of the texts. With `sealed`, they use a group key.
    """
    require("simpy", "simulate")
    from readalike.simulation.crowd import Crowd, check_size

    check_size("hall", badges, minutes)
    rows = [Row(topic, "", text) for topic, text in zip(topics or [""] * len(texts), texts, strict=True)]
    shelf = Shelf.from_rows(table, rows)
    outcome = Crowd.gather(shelf, "hall", seed, badges, minutes, sealed=sealed, shares=shares).run()
    report = figures([outcome])
    return Forecast(
        alerts_per_wearer=report["matches_per_wearer"],
        shown_per_wearer=report["alerts_shown"] / badges,
        unmatched_share=float(np.mean(outcome.matches == 0)),
        median_first_alert_s=report["median_first_alert_s"],
        channel_use=report["busiest_minute_channel_use"],
        mean_current_ma=report["mean_current_ma"],
        battery_hours={name: life["hours"] for name, life in report["boards"].items()},
    )

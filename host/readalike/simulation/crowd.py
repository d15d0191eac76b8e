"""Runs a scenario."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import simpy

from readalike.errors import ReadalikeError
from readalike.simulation import searchlight
from readalike.simulation.assumptions import Assumptions
from readalike.simulation.badge import Badge
from readalike.simulation.channel import Channel
from readalike.simulation.outcome import Outcome, meetings
from readalike.simulation.scenarios import SCENARIOS, STEP_S, positions
from readalike.simulation.shelf import Shelf
from readalike.simulation.wearers import SHARES, Wearers, dress
from readalike.terminal import progress
from readalike_badge.pack import Pack
from readalike_badge.schedule import AlwaysOn, Schedule

MAX_BADGES = 2000
MAX_BADGE_MINUTES = 100_000  # about an hour's work


@dataclass(frozen=True)
class Crowd:
    """Wearers and their day, on which any schedule can be tried."""

    scenario: str
    seed: int
    seconds: float
    wearers: Wearers
    assumed: Assumptions = field(default_factory=Assumptions)
    sealed: bool = False  # whether they use a group key
    resets: bool = False  # whether only a soft reset can empty the driver's list of senders
    watched_s: float | None = None  # to stop early, with the same day up to then

    @staticmethod
    def gather(
        shelf: Shelf,
        scenario: str,
        seed: int = 0,
        badges: int | None = None,
        minutes: float | None = None,
        assumed: Assumptions | None = None,
        *,
        sealed: bool = False,
        shares: int = SHARES,
    ) -> "Crowd":
        badges, minutes = check_size(scenario, badges, minutes)
        wearers = dress(shelf, badges, seed, shares, paired=SCENARIOS[scenario].paired)
        return Crowd(scenario, seed, 60 * minutes, wearers, assumed or Assumptions(), sealed)

    def run(self, schedule: str = "default") -> Outcome:
        if schedule == "searchlight":
            return self.run_searchlight(float(self.run().currents_ma.mean()))
        return self._run({"default": Schedule, "always-on": AlwaysOn}[schedule], schedule)

    def run_searchlight(self, current_ma: float, tuning: searchlight.Tuning | None = None) -> Outcome:
        """Searchlight, given at least this much current."""
        tuning = tuning or searchlight.TUNED[self.scenario]
        schedule = partial(
            searchlight.Searchlight, tuning=tuning, current_ma=current_ma, assumed=self.assumed
        )
        return self._run(schedule, "searchlight")

    def _run(self, schedule: Callable[..., Any], name: str) -> Outcome:
        count, day_s, assumed = len(self.wearers.packs), self.seconds, self.assumed
        seconds = self.watched_s or day_s
        random = np.random.default_rng(abs(self.seed))
        places = positions(SCENARIOS[self.scenario].walks(count, day_s, assumed.walk_m_s, random), seconds)

        def deliver(receiver: int, sender: int, frame: bytes, rssi: int) -> None:
            badges[receiver].receive(sender, badges[sender].core.address, frame, rssi)

        env = simpy.Environment()
        channel = Channel(env, places, assumed, random, deliver)
        seeds = random.integers(1 << 62, size=count).tolist()
        modes = self.sealed, self.resets
        badges = [
            Badge(env, channel, number, Pack(files.readinto), schedule, assumed, seed, day_s, *modes)
            for number, (files, seed) in enumerate(zip(self.wearers.packs, seeds, strict=True))
        ]
        with progress(f"Simulating {self.scenario}, {name}", 100) as advance:
            for percent in range(1, 101):
                env.run(until=seconds * percent / 100)
                advance(1)
        alerted_at = np.full((count, count), np.inf)
        for number, badge in enumerate(badges):
            badge.finish()
            alerted_at[number, list(badge.matched)] = list(badge.matched.values())
        counts = {
            "frames_sent": channel.sent,
            "frames_collided": channel.collided,
            "frames_received": sum(badge.received for badge in badges),
            "frames_dropped": sum(badge.dropped for badge in badges),
            "soft_resets": sum(badge.resets for badge in badges),
            "alerts_shown": sum(badge.alerts for badge in badges),
        }
        return Outcome(
            seconds,
            assumed.awake_ma,
            *meetings(places, self.wearers.matches, alerted_at, assumed.range_m),
            np.isfinite(alerted_at).sum(axis=1),
            [badge.usage for badge in badges],
            channel.busy_s[:-1] / STEP_S,
            counts,
        )


def check_size(scenario: str, badges: int | None, minutes: float | None) -> tuple[int, float]:
    """The number of badges and minutes, with the scenario's own where none is given."""
    badges = SCENARIOS[scenario].badges if badges is None else badges
    minutes = SCENARIOS[scenario].minutes if minutes is None else minutes
    if not 2 <= badges <= MAX_BADGES:
        raise ReadalikeError(
            f"A crowd of {badges} cannot be simulated. Give from 2 to {MAX_BADGES:,} badges."
        )
    if not 0.1 <= minutes <= MAX_BADGE_MINUTES / badges:
        raise ReadalikeError(
            f"{badges:,} badges cannot be simulated for {minutes:g} minutes. "
            f"Give from 0.1 to {MAX_BADGE_MINUTES // badges:,} minutes."
        )
    return badges, minutes

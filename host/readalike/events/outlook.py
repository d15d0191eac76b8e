"""The organiser's three questions: is the table any good, how often will badges alert, and do they last?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from readalike import boards, programme, training
from readalike.corpus import Corpus, Row
from readalike.errors import ReadalikeError, require
from readalike.evaluation.report import Report, among_own_rows, evaluate, in_words
from readalike.evaluation.trial import AlertRates
from readalike.events.file import Event
from readalike.simulation import shelf
from readalike.simulation.battery import ALERTS_PER_HOUR, CELL_MAH
from readalike.simulation.forecast import Forecast, forecast
from readalike.simulation.wearers import SHARES
from readalike_badge.talks.picked import MAX_PICKS

_SPARE_CHARGE = 1.25  # an aged cell holds about four fifths of what its label says
_SETTLED_MINUTES = 10
_CONFUSIONS = 3
_PROGRAMME = "the programme"


@dataclass(frozen=True)
class Day:
    badges: int
    hours: float
    boards: Sequence[str]  # those in use; empty for all that readalike knows
    minutes: float  # of the full hall, which are simulated


@dataclass(frozen=True)
class Outlook:
    documents: str  # where the wearers' documents came from
    shares: int  # how many of them each wearer has
    day: Day
    quality: Report  # on texts that the table has not seen
    picking: AlertRates | None  # on the programme's own talks, where wearers pick from those
    caveats: Sequence[str]
    crowd: Forecast

    @property
    def alerts_a_day(self) -> int:
        """Each neighbour who matches alerts once, as far as the hourly budget goes."""
        return round(min(self.crowd.alerts_per_wearer, ALERTS_PER_HOUR * self.day.hours))

    @property
    def batteries(self) -> dict[str, dict[str, Any]]:
        return {
            name: {
                "hours": hours,
                "cell_mah": boards.load(name).battery_mah or CELL_MAH,
                "lasts": hours >= _SPARE_CHARGE * self.day.hours,
            }
            for name, hours in self.crowd.battery_hours.items()
            if name in self.day.boards or not self.day.boards
        }

    def as_json(self) -> dict[str, Any]:
        crowd = {name: value for name, value in asdict(self.crowd).items() if name != "battery_hours"}
        return {
            "documents": self.documents,
            "shares": self.shares,
            "day": asdict(self.day),
            "table": self.quality.as_json() | {"remarks": self.caveats},
            "picking": self.picking and asdict(self.picking),
            "alerts_a_day": self.alerts_a_day,
            "crowd": crowd,
            "batteries": self.batteries,
        }

    def sections(self) -> dict[str, list[str]]:
        """Each question, and its answer in plain words."""
        hall = f"{self.day.badges:,} badges in one hall, each sharing {self.shares}"
        return {
            f"Is the table any good? (measured on {self.documents})": list(self._on_table()),
            f"How many alerts? (modelled: {hall})": list(self._on_alerts()),
            f"Does the battery last {self.day.hours:g} hours? (modelled)": list(self._on_batteries()),
        }

    def _on_table(self) -> Iterator[str]:
        if self.picking:
            yield f"Among talks picked on the badge, {in_words(self.picking, 'talk')}."
            yield "For texts that it has not seen, such as attendees' own:"
        yield self.quality.verdict
        for pair in self.quality.confused[:_CONFUSIONS]:
            yield f"{pair.share:.0%} of '{pair.heard}' alerts people who follow '{pair.library}'."
        yield from self.caveats

    def _on_alerts(self) -> Iterator[str]:
        crowd = self.crowd
        yield (
            f"About {self.alerts_a_day:,} for each wearer in {self.day.hours:g} hours. A wearer matches "
            f"{crowd.alerts_per_wearer:,.0f} others; a badge shows the best {ALERTS_PER_HOUR} an hour."
        )
        if crowd.alerts_per_wearer > self.day.badges / 2:
            yield "Most people here match most others, so being matched says little; the best come first."
        if crowd.unmatched_share:
            yield f"{crowd.unmatched_share:.0%} of wearers get no alert at all."
        if crowd.median_first_alert_s is None:
            yield f"Most people who match did not hear each other within {self.day.minutes:g} minutes."
        else:
            yield f"Half of those who match hear each other within {crowd.median_first_alert_s:.0f} seconds."
        yield f"In its busiest minute the radio channel is {crowd.channel_use:.0%} full."

    def _on_batteries(self) -> Iterator[str]:
        width = max(map(len, self.batteries))
        for name, cell in self.batteries.items():
            answer = "yes" if cell["lasts"] else "barely" if cell["hours"] >= self.day.hours else "no"
            line = f"{name:<{width}}  {answer:<6}{cell['hours']:5.1f} hours on {cell['cell_mah']} mAh"
            needed = cell["cell_mah"] * _SPARE_CHARGE * self.day.hours / cell["hours"]
            yield line if cell["lasts"] else f"{line}; give it {50 * math.ceil(needed / 50):,} mAh"
        if self.day.minutes < _SETTLED_MINUTES:
            yield "So short a run understates these hours: a badge listens hard on reaching a crowd."


def look_ahead(event: Event, day: Day, corpus: Sequence[Path] = ()) -> Outlook:
    """Wearers' documents come from `corpus`, else from the event's talks, else from those that ship."""
    require("simpy", "simulate")
    from readalike.simulation.crowd import check_size

    check_size("hall", day.badges, day.minutes)
    if not 1 <= day.hours <= 24 * 7:
        raise ReadalikeError(f"A day of {day.hours:g} hours cannot be judged. Give --hours from 1 to 168.")
    documents, talks, rows = _documents(event, corpus)
    rows = [row for row in rows if row.topic]
    quality = evaluate(event.table, rows, peers=False)
    picking = among_own_rows(event.table, rows) if documents == _PROGRAMME else None
    worn = [row for row in rows if row.split == "test"] or rows
    texts, topics = [row.full_text for row in worn], [row.topic for row in worn]
    shares = MAX_PICKS if picking else SHARES
    crowd = forecast(
        event.table, texts, topics, day.badges, day.minutes, sealed=bool(event.group_key), shares=shares
    )
    return Outlook(documents, shares, day, quality, picking, list(programme.caveats(talks)), crowd)


def _documents(event: Event, files: Sequence[Path]) -> tuple[str, list[Row], list[Row]]:
    """Their name, the talks among them if they are a programme, and all of them."""
    if not files and (talks := event.talks):
        return _PROGRAMME, talks, talks
    corpus = Corpus(files or [shelf.SHIPPED], keep_duplicates=True)
    talks = training.labelled_talks(corpus) if corpus.is_programme else []
    name = ", ".join(file.name for file in files) or "arXiv abstracts; --corpus takes your own"
    return name, talks, talks or list(corpus)

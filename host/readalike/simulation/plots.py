"""Pictures of runs."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from readalike.paths import write_atomically
from readalike.simulation.outcome import Outcome
from readalike.simulation.scenarios import STEP_S

_SMOOTHING_S = 10
_LONGEST_WAIT_S = 60

Runs = Mapping[str, Sequence[Outcome]]  # for each schedule


def draw(scenarios: Mapping[str, Runs], title: str, path: Path) -> None:
    """Delay, channel use and current: a row for each scenario, and a line for each schedule's pooled runs."""
    figure = Figure(figsize=(11, 0.5 + 2.8 * len(scenarios)), layout="constrained")
    figure.suptitle(title)
    rows = figure.subplots(len(scenarios), 3, squeeze=False)
    for (scenario, runs), row in zip(scenarios.items(), rows, strict=True):
        _draw_row(scenario, runs, *row)
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=100)
    write_atomically(path, picture.getvalue())


def _draw_row(scenario: str, runs: Runs, found: Axes, channel: Axes, current: Axes) -> None:
    for name, outcomes in runs.items():
        seconds = outcomes[0].seconds
        delays = np.sort(np.concatenate([outcome.delays_s for outcome in outcomes]))
        waits = np.linspace(0, min(seconds, _LONGEST_WAIT_S), 481)
        found.plot(waits, np.searchsorted(delays, waits, "right") / max(len(delays), 1), label=name)
        busy = np.mean([outcome.busy for outcome in outcomes], axis=0)
        spans = np.array_split(busy, max(round(len(busy) * STEP_S / _SMOOTHING_S), 1))
        edges = np.linspace(0, seconds / 60, len(spans) + 1)
        channel.stairs([span.mean() for span in spans], edges, baseline=None, linewidth=1.5)
        currents = np.sort(np.concatenate([outcome.currents_ma for outcome in outcomes]))
        current.plot(currents, np.linspace(0, 1, len(currents)))
    found.set(xlabel="seconds in range", ylabel="matching pairs found", ylim=(0, 1.02))
    channel.set(xlabel="minutes", ylabel="channel use", ylim=(0, None))
    current.set(xlabel="mean current on a C3, mA", ylabel="badges that draw less", xlim=(0, None))
    found.set_title(scenario, loc="left", fontweight="bold")
    found.legend(loc="lower right", frameon=False)
    for axes in (found, channel, current):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)

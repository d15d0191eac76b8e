"""Pictures of runs."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from readalike.paths import write_atomically
from readalike.simulation.outcome import Outcome
from readalike.simulation.scenarios import STEP_S

_SMOOTHING_S = 10


def draw(runs: Mapping[str, Sequence[Outcome]], title: str, path: Path) -> None:
    """Delay, channel use and current, with one line for each schedule's pooled runs."""
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    figure.suptitle(title)
    found, channel, current = figure.subplots(1, 3)
    for name, outcomes in runs.items():
        seconds = outcomes[0].seconds
        delays = np.sort(np.concatenate([outcome.delays_s for outcome in outcomes]))
        waits = np.linspace(0, min(seconds, 120), 481)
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
    found.legend(loc="lower right", frameon=False)
    for axes in (found, channel, current):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=100)
    write_atomically(path, picture.getvalue())

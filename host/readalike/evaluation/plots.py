"""A report as pictures."""

from pathlib import Path

import numpy as np

from readalike.errors import require
from readalike.evaluation.report import TRUSTED_PRECISION, Report


def draw(report: Report, folder: Path) -> list[Path]:
    figures = require("matplotlib.figure", "plots")
    folder.mkdir(parents=True, exist_ok=True)

    methods = figures.Figure(figsize=(6.4, 4.4), layout="constrained")
    axes = methods.subplots()
    for measures in report.methods:
        curve = measures.curve
        shown = np.unique(np.geomspace(1, len(curve.recall), 600).astype(int) - 1)
        shown = shown[curve.recall[shown] > 0.005]  # precision among the first few alerts is mere noise
        axes.plot(
            curve.recall[shown], curve.precision[shown], label=f"{measures.method} (F {curve.best_f:.2f})"
        )
    axes.set(
        xlabel="share of the topic found", ylabel="share of alerts on the topic", xlim=(0, 1), ylim=(0, 1.02)
    )
    axes.set_title(f"Libraries of {report.library}, as the threshold moves")
    axes.legend(loc="lower left")

    strictness = figures.Figure(figsize=(6.4, 4.4), layout="constrained")
    axes = strictness.subplots()
    for size in dict.fromkeys(rates.library for rates in report.alerts):
        points = [rates for rates in report.alerts if rates.library == size and rates.precision is not None]
        axes.plot(
            [r.recall for r in points], [r.precision for r in points], "o-", label=f"libraries of {size}"
        )
        for rates in points:
            axes.annotate(
                rates.strictness, (rates.recall, rates.precision), (4, 4), textcoords="offset points"
            )
    axes.axhline(TRUSTED_PRECISION, color="grey", linestyle=":")
    axes.set(xlabel="share of the topic found", ylabel="share of alerts in the field", xlim=(0, 1))
    axes.set_title("What each strictness gives")
    axes.legend(loc="lower left")

    written = {folder / "methods.png": methods, folder / "strictness.png": strictness}
    for path, figure in written.items():
        figure.savefig(path, dpi=100)
    return list(written)

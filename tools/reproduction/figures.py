"""The paper's four figures, drawn from our results on 20 Newsgroups."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from readalike.errors import require
from readalike.evaluation.protocol import Curve
from readalike.paper.counting import read_documents
from readalike.paper.options import EXTENSIONS
from readalike.paper.selection import MINPRECS, select_keywords
from readalike.paper.tree import Tree
from reproduction.data import at_threshold, rows
from reproduction.search import newsgroups

THRESHOLDS = range(1, 11)
LIBRARY_SIZES = (1, 5, 10, 15, 20)
SWEPT_TOPICS = ("sport/baseball", "science/electronics")
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#444444")  # told apart with colour blindness too
MARKERS = "os^Dv"


def draw_all(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    methods = {extend: newsgroups(extend).curve(newsgroups(extend).uppers) for extend in EXTENSIONS}
    drawn = {
        "sweep": _sweep(),
        "search": _thresholds("Search without extension", "base documents", _by_size("none")),
        "search-wordnet": _thresholds("Search with WordNet, depth 1", "base documents", _by_size("wordnet1")),
        "extensions": _thresholds("Extension methods, five base documents", "extension", methods),
    }
    for name, figure in drawn.items():
        figure.savefig(folder / f"paper-{name}.png", dpi=110, metadata={"Software": None})


def _by_size(extend: str) -> dict[str, Curve]:
    search = newsgroups(extend)
    return {str(size): search.curve(search.uppers, size) for size in LIBRARY_SIZES}


def _sweep() -> Any:
    with read_documents(rows("20ng", "train")) as documents:
        tree = Tree(documents.topics)
        selections = select_keywords(documents, tree)
    figure, panels = _panels("The minprec sweep, on training rows", "minprec (%)")
    for panel, topic in zip(panels, SWEPT_TOPICS, strict=True):
        sweep = selections[tree.names.index(topic)]
        measures = {
            "precision": np.where(sweep.selected, sweep.correct / np.maximum(sweep.selected, 1), np.nan),
            "recall": sweep.correct / sweep.documents,
            "F-measure": 2 * sweep.correct / (sweep.selected + sweep.documents),
        }
        for (name, values), colour in zip(measures.items(), COLOURS, strict=False):
            panel.plot(MINPRECS, values, label=name, color=colour)
        panel.axvline(sweep.minprec, color="grey", linestyle=":", label="chosen")
        panel.set_title(f"{topic}: {len(sweep.words)} keywords at {sweep.minprec}%", fontsize=10)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


def _thresholds(title: str, legend: str, curves: Mapping[str, Curve]) -> Any:
    figure, panels = _panels(f"{title} (judged on upper topics)", "th: keywords in common")
    for (name, curve), colour, marker in zip(curves.items(), COLOURS, MARKERS, strict=True):
        measures = zip(*(at_threshold(curve, threshold) for threshold in THRESHOLDS), strict=True)
        for panel, values in zip(panels, measures, strict=True):
            panel.plot(THRESHOLDS, values, label=name, color=colour, marker=marker, markersize=4)
    for panel, measure in zip(panels, ("precision", "recall"), strict=True):
        panel.set(xticks=THRESHOLDS, ylabel=measure)
    figure.legend(
        *panels[0].get_legend_handles_labels(), title=legend, loc="outside right center", frameon=False
    )
    return figure


def _panels(title: str, x_label: str) -> tuple[Any, Any]:
    figure = require("matplotlib.figure", "plots").Figure(figsize=(8.5, 3.3), layout="constrained")
    figure.suptitle(title, fontsize=11)
    panels = figure.subplots(1, 2)
    for panel in panels:
        panel.set(xlabel=x_label, ylim=(-0.02, 1.03))
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels

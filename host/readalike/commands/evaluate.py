"""Measure how well a table matches the documents of a labelled corpus, beside other methods."""

import argparse
from pathlib import Path

from readalike import terminal
from readalike.commands import options
from readalike.errors import ReadalikeError, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from readalike.evaluation.report import Report


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_corpus(parser, "*")
    options.add_table(parser)
    parser.add_argument(
        "--plots", type=Path, metavar="FOLDER", help="also draw the results, into this folder"
    )
    parser.add_argument("--alone", action="store_true", help="leave out the other methods, which is quicker")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from readalike import programme, training
    from readalike.corpus import Corpus
    from readalike.evaluation import plots, report
    from readalike.table import Table

    if args.plots:
        require("matplotlib", "plots")  # before the long wait, not after it
    table = Table.load(args.table)
    if args.corpus:
        corpus = Corpus(args.corpus, keep_duplicates=True)
        rows = training.labelled_talks(corpus) if corpus.is_programme else list(corpus)
    elif not (rows := programme.talks_of(table)):
        raise ReadalikeError("This table holds no programme to be measured on. Name a labelled corpus.")
    result = report.evaluate(table, [row for row in rows if row.topic], peers=not args.alone)
    if args.json:
        terminal.print_json(result.as_json())
    else:
        _show(result)
    if args.plots:
        terminal.note(f"Drew {' and '.join(map(str, plots.draw(result, args.plots)))}.")


def _show(report: "Report") -> None:
    from rich import box
    from rich.table import Table

    def share(value: float | None, form: str) -> str:
        return "-" if value is None else format(value, form)

    console = terminal.console()
    console.print(
        terminal.inert(
            f"Table '{report.table}' on {report.rows:,} rows, {report.unjudged:,} with no summary."
        )
    )
    if report.retrained:
        console.print(
            "It was trained on these rows, so a twin trained on the other half was measured instead."
        )
    methods = Table(f"libraries of {report.library}", "bytes", "F", "R90", "threads", box=box.SIMPLE_HEAD)
    for m in report.methods:
        measures = (share(value, ".3f") for value in (m.curve.best_f, m.curve.r90, m.threads))
        methods.add_row(m.method, f"{m.size:,}", *measures)
    alerts = Table(
        "library",
        "strictness",
        "in the field",
        "topic found",
        "false alerts",
        "false neighbours",
        box=box.SIMPLE_HEAD,
    )
    for r in report.alerts:
        rates = (
            share(r.precision, ".1%"),
            f"{r.recall:.1%}",
            f"{r.false_alerts:.3%}",
            f"{r.false_neighbours:.1%}",
        )
        alerts.add_row(str(r.library), r.strictness, *rates)
    console.print(methods, alerts, report.verdict, sep="\n")
    if report.confused:
        console.print("\nConfused topics:")
    for pair in report.confused:
        console.print(
            "  " + terminal.inert(f"{pair.share:.0%} of {pair.heard} alerts wearers of {pair.library}")
        )

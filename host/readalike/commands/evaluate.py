"""Measure how well a table matches the documents of a labelled corpus, beside other methods."""

import argparse
from pathlib import Path

from readalike import terminal
from readalike.commands import options
from readalike.errors import ReadalikeError, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from readalike.evaluation.report import Report

_LEGEND = {
    "bytes": "the size of one document's summary",
    "F": "the best balance of precision and recall over all thresholds; 1 is perfect",
    "R90": "the share of the wearer's topic that is found while 90% of alerts are on it",
    "threads": "how well one post finds its own discussion, where the corpus has threads",
    "library": "how many documents the wearer has",
    "in the field": "the share of alerts that are under the same top-level topic as the wearer",
    "topic found": "the share of the other documents on the wearer's topic that alert",
    "false alerts": "the share of documents from other fields that alert",
    "false neighbours": "the chance that someone who shares 20 documents from other fields alerts",
}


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
        talks = training.labelled_talks(corpus) if corpus.is_programme else []
    elif not (talks := programme.talks_of(table)):
        raise ReadalikeError("This table holds no programme to be measured on. Name a labelled corpus.")
    result = report.evaluate(table, [row for row in talks or corpus if row.topic], peers=not args.alone)
    remarks = list(programme.caveats(talks))
    if args.json:
        terminal.print_json(result.as_json() | {"remarks": remarks})
    else:
        _show(result, remarks)
    if args.plots:
        terminal.note(f"Drew {' and '.join(map(str, plots.draw(result, args.plots)))}.")


def _show(report: "Report", remarks: list[str]) -> None:
    def share(value: float | None, form: str) -> str:
        return "-" if value is None else format(value, form)

    def say(*lines: str) -> None:
        print(*map(terminal.inert, lines), sep="\n", flush=True)

    say(f"Table '{report.table}' on {report.rows:,} rows, {report.unjudged:,} with no summary.")
    if report.retrained:
        say("It was trained on these rows, so a twin that was trained on half is measured on the rest.")
    if report.halvings > 1:
        say(f"The rows are few, so the second table and the verdict pool {report.halvings} such halvings.")
    _tabulate(
        [f"libraries of {report.library}", "bytes", "F", "R90", "threads"],
        [
            [m.method, f"{m.size:,}", *(share(v, ".3f") for v in (m.curve.best_f, m.curve.r90, m.threads))]
            for m in report.methods
        ],
    )
    _tabulate(
        ["library", "strictness", "in the field", "topic found", "false alerts", "false neighbours"],
        [
            [
                str(r.library),
                r.strictness,
                share(r.precision, ".1%"),
                f"{r.recall:.1%}",
                f"{r.false_alerts:.3%}",
                f"{r.false_neighbours:.1%}",
            ]
            for r in report.alerts
        ],
    )
    if report.confused:
        say("", "Confused topics:")
    for pair in report.confused:
        say(f"- {pair.share:.0%} of '{pair.heard}' alerts wearers of '{pair.library}'")
    say("", report.verdict, *remarks)


def _tabulate(columns: list[str], rows: list[list[str]]) -> None:
    """A table, and under it what its columns mean."""
    from rich import box
    from rich.table import Table

    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for row in rows:
        table.add_row(*row)
    console = terminal.console()
    if not console.is_terminal:
        console.width = 200  # a file or a pipe has no edge to wrap at
    console.print("", table, "", sep="\n")
    for column in filter(_LEGEND.__contains__, columns):
        print(f"{column}: {_LEGEND[column]}")

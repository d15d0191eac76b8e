"""Give each folder a virtual badge, let the badges meet, and show who is alerted, about what, and why."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from readalike import terminal
from readalike.commands import options
from readalike.errors import ReadalikeError
from readalike.terminal import counted, inert
from readalike_badge.summary import STRICTNESS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rich.table import Table as Grid

    from readalike.meeting import Alert, Reader
    from readalike.table import Table

_NEIGHBOURS_SHOWN = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="one person's documents")
    add_options(parser)


def add_options(parser: argparse.ArgumentParser) -> None:
    options.add_table(parser)
    parser.add_argument("--strictness", choices=STRICTNESS, default="normal", help="how alike is alike")
    parser.add_argument(
        "--runtime",
        choices=("python", "micropython"),
        default="python",
        help="run the firmware in this process, or each badge on MicroPython's unix port",
    )
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    if len(args.folders) < 2:
        raise ReadalikeError("It takes two to meet. Name a folder for each person, or try 'readalike demo'.")
    show_meeting(args.folders, args)


def show_meeting(folders: Sequence[Path], args: argparse.Namespace) -> None:
    from readalike import meeting
    from readalike.table import Table

    table = Table.load(args.table)
    people = meeting.people_in(folders)
    with terminal.progress("Summarising", sum(len(person.documents) for person in people)) as advance:
        readers = [meeting.Reader.of(person, table, advance) for person in people]
    for reader in readers:
        for name, reason in reader.skipped:
            terminal.note(f"{reader.name}: left out '{name}': {reason}")
    alerts = meeting.meet(readers, table, args.runtime, args.strictness)
    if args.json:
        terminal.print_json([_as_json(alert) for alert in alerts])
    else:
        _print(readers, alerts, table)


def _as_json(alert: Alert) -> dict[str, object]:
    return {"from" if name == "sender" else name: value for name, value in vars(alert).items()}


def _print(readers: Sequence[Reader], alerts: Sequence[Alert], table: Table) -> None:
    from collections import Counter

    from rich.padding import Padding
    from rich.text import Text

    from readalike_badge.summary import topic_of

    console = terminal.console()
    lit, dark = ("●", "○") if console.encoding.startswith("utf") else ("*", "-")
    documents = counted(sum(len(reader.digests) for reader in readers), "document")
    console.print(f"{len(readers)} badges meet. They broadcast {documents}, in 30 bytes each.\n")
    for reader in readers:
        mine = [alert for alert in alerts if alert.owner == reader.name]
        topics = Counter(table.label(topic_of(digest.summary)) for _, digest in reader.digests)
        reads = "; ".join(inert(label) for label, _ in topics.most_common(3)) or "nothing that can be judged"
        console.print(
            Text.assemble(
                (f"{lit if mine else dark} {inert(reader.name)}", "bold green" if mine else "bold"),
                " lights up" if mine else " stays dark",
            )
        )
        console.print(Padding(_reasons(reads, mine), (0, 0, 0, 2), expand=False))
        console.print()
    if not alerts:
        console.print("Nobody has enough in common. '--strictness many' lets weaker likeness through.")


def _reasons(reads: str, alerts: Sequence[Alert]) -> Grid:
    """The best match with each neighbour, which is the one that a badge would show."""
    from rich.table import Table as Grid
    from rich.text import Text

    by_sender: dict[str, list[Alert]] = {}
    for alert in alerts:
        by_sender.setdefault(alert.sender, []).append(alert)
    grid = Grid.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True, min_width=9)
    grid.add_column(overflow="fold")
    grid.add_row("reads", Text(reads, "dim"))
    for sender, (best, *others) in list(by_sender.items())[:_NEIGHBOURS_SHOWN]:
        if grid.row_count > 1:
            grid.add_row()
        grid.add_row("near", Text.assemble((inert(sender), "bold"), ", about ", (inert(best.topic), "cyan")))
        if best.keywords:
            grid.add_row("in common", Text(inert(", ".join(best.keywords)), "yellow"))
        more = f"  (and {len(others)} more)" if others else ""
        grid.add_row("theirs", Text.assemble(inert(best.their_document), (more, "dim")))
        if best.own_document:
            grid.add_row("like own", Text(inert(best.own_document)))
    if (hidden := len(by_sender) - _NEIGHBOURS_SHOWN) > 0:
        grid.add_row("and", f"{counted(hidden, 'more neighbour')}; --json lists every match")
    return grid

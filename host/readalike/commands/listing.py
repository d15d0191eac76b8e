"""What the library's commands print and parse alike."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from readalike.errors import ReadalikeError
from readalike.library import Library, Record, selecting
from readalike.terminal import inert

if TYPE_CHECKING:
    from readalike.library.sharing import Offer
    from readalike.table import Table

UNTIL_SYNC = "A badge goes on broadcasting what it holds until its next 'readalike sync'."
TARGET_HELP = "a document's number, file, DOI or title; a folder or reference list; or a topic"


def add_targets(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", nargs="*", metavar="WHAT", help=TARGET_HELP)
    parser.add_argument("--all", action="store_true", help="the whole library")


def chosen(library: Library, args: argparse.Namespace, table: Table | None) -> selecting.Selection:
    if args.all == bool(args.targets):
        raise ReadalikeError("Name some documents, folders or topics, or else give --all.")
    return (
        selecting.everything(library, table) if args.all else selecting.select(library, args.targets, table)
    )


def viewed_table(library: Library, args: argparse.Namespace) -> Table | None:
    """The table of `--table`, under which to see the library without switching to it."""
    if not args.table:
        return None
    table = library.keep_table(args.table)
    library.summarise(table)
    return table


def as_json(record: Record) -> dict[str, object]:
    fields = record._asdict()
    del fields["content"]
    return fields


def offer_as_json(offer: Offer) -> dict[str, object]:
    return {**as_json(offer.record), "keywords": offer.keywords, "cautions": offer.cautions}


def offer_lines(offers: Sequence[Offer]) -> list[str]:
    lines = []
    for offer in offers:
        care = f"  [take care: {', '.join(offer.cautions)}]" if offer.cautions else ""
        lines.append(f"{offer.record.id:>6}  {inert(offer.record.title)}{care}")
        lines.append(f"{'':>10}{inert(offer.topic)}: {inert(', '.join(offer.keywords))}")
    return lines

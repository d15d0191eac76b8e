"""Fetch the badge's finds, then send it what has changed in the library and the settings."""

import argparse

from readalike.commands import badge_output, options
from readalike.device import ports
from readalike.device.dialogue import TerminalDialogue
from readalike.device.link import Link
from readalike.device.packing import OwnLibrary
from readalike.device.sync import Report, sync_badge
from readalike.finds.heard import Heard
from readalike.library import Library
from readalike.table import Table


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_port(parser)
    options.add_table(parser, default=None)
    parser.add_argument("--forget-tables", action="store_true", help="drop the other tables heard so far")
    badge_output.add_yes(parser, "take over another library's badge")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    dialogue = TerminalDialogue(agree=args.yes)
    with ports.attach(args.port) as port, Library.open() as library:
        source = OwnLibrary(library, dialogue, Table.load(args.table) if args.table else None)
        if args.forget_tables:
            with Heard.changing() as heard:
                heard.tables = []
        finish(sync_badge(Link(port), source, dialogue), port, source, args)


def finish(report: Report, port: ports.Port, source: OwnLibrary, args: argparse.Namespace) -> None:
    badge_output.print_report(report, json=args.json)
    if badge_output.offer_to_share(source.library, report, ask=not (args.json or args.yes)):
        badge_output.print_report(sync_badge(Link(port), source, TerminalDialogue()), json=False)

"""Erase the documents, interests, finds, contact line and key from a badge. Its finds are saved first."""

import argparse

from readalike import terminal
from readalike.commands import badge_output, options
from readalike.device import ports
from readalike.device.dialogue import TerminalDialogue
from readalike.device.link import Link
from readalike.device.packing import OwnLibrary
from readalike.device.wipe import wipe_badge
from readalike.library import Library


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_port(parser)
    badge_output.add_yes(parser, "erase")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    dialogue = TerminalDialogue(agree=args.yes)
    with ports.attach(args.port) as port, Library.open() as library:
        report = wipe_badge(Link(port), OwnLibrary(library, dialogue), dialogue)
    if args.json:
        terminal.print_json(badge_output.as_json(report))
    else:
        print(terminal.inert(badge_output.finds_line(report)))
        print(
            terminal.inert(f"The badge on {report.port} is wiped. 'readalike sync' makes it anyone's badge.")
        )

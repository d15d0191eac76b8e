"""Turn a board into a badge: install MicroPython if it is needed, copy the firmware, and sync."""

import argparse
from pathlib import Path

from readalike import boards, terminal
from readalike.commands import badge_output, options, sync
from readalike.device import hub, ports
from readalike.device.dialogue import Dialogue, TerminalDialogue
from readalike.device.flash import Options, flash_badge
from readalike.device.link import Link
from readalike.device.packing import OwnLibrary, empty_pack
from readalike.device.sources import ReadyPack
from readalike.errors import ReadalikeError
from readalike.library import Library
from readalike.settings import Settings
from readalike.table import Table
from readalike.terminal import counted, inert


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--board", help=f"a board file, or one of: {', '.join(boards.names())}")
    options.add_port(parser)
    parser.add_argument("--image", type=Path, help="a MicroPython .bin file, instead of downloading one")
    parser.add_argument("--reinstall", action="store_true", help="install MicroPython even if it is there")
    parser.add_argument(
        "--all",
        action="store_true",
        help="flash every board, or those in --port (A,B or virtual:1-20), with nothing of your library",
    )
    parser.add_argument(
        "--event",
        metavar="FILE",
        help="with --all: an event's file or link. Wearers pick from its programme on the badge",
    )
    options.add_table(parser, default=None)
    badge_output.add_yes(parser, "erase other firmware and files, and take over another library's badge,")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    dialogue = TerminalDialogue(agree=args.yes)
    choices = Options(boards.load(args.board) if args.board else None, args.image, args.reinstall)
    if args.event is not None:
        _flash_for_event(args, dialogue, choices)
        return
    table = Table.load(args.table) if args.table else None
    if args.all:
        _flash_all(args, table, dialogue, choices)
        return
    with ports.attach(args.port) as port, Library.open() as library:
        source = OwnLibrary(library, dialogue, table)
        sync.finish(flash_badge(Link(port), source, dialogue, choices), port, source, args)


def _flash_all(args: argparse.Namespace, table: Table | None, dialogue: Dialogue, choices: Options) -> None:
    names = ports.expand(args.port or "") or ports.all_names()
    with Library.open(create=False) as library:
        table = table or library.table()
    settings = Settings.load()
    key = "your group key" if settings.group_key else "no group key"
    dialogue.tell(
        f"Flashing {counted(len(names), 'board')}: table '{table.name}', channel {settings.channel}, {key}."
    )
    print_outcomes(
        hub.flash_all(names, ReadyPack(empty_pack(table, settings)), dialogue, choices), json=args.json
    )


def _flash_for_event(args: argparse.Namespace, dialogue: Dialogue, choices: Options) -> None:
    from readalike.events.file import Event
    from readalike.picking.handout import event_pack

    if not args.all:
        raise ReadalikeError(
            "--event prepares badges to hand out: add --all. For your own badge, run 'readalike event join'."
        )
    if args.table:
        raise ReadalikeError("An event brings its own table. Leave out --table.")
    event = Event.load(args.event)
    names = ports.expand(args.port or "") or ports.all_names()
    source = ReadyPack(event_pack(event, dialogue.tell))
    dialogue.tell(f"Flashing {counted(len(names), 'board')} for '{event.name}', on channel {event.channel}.")
    print_outcomes(hub.flash_all(names, source, dialogue, choices), json=args.json)


def print_outcomes(outcomes: list[hub.Outcome], *, json: bool) -> None:
    """One line a board. Raises if any failed."""
    if json:
        terminal.print_json(
            [
                {"port": each.port, "ok": not each.error, "error": each.error and str(each.error)}
                | (badge_output.as_json(each.report) if each.report else {})
                for each in outcomes
            ]
        )
    else:
        width = max(len(each.port) for each in outcomes)
        for each in outcomes:
            print(inert(f"{each.port:<{width}}  {_result(each)}"))
    if failed := [each.port for each in outcomes if each.error]:
        raise ReadalikeError(
            f"{len(failed)} of {counted(len(outcomes), 'board')} failed: {', '.join(failed)}. "
            "Run this again: the finished ones are not flashed twice."
        )


def _result(outcome: hub.Outcome) -> str:
    if not (report := outcome.report):
        return f"FAILED. {outcome.error}"
    finds = f" {badge_output.finds_line(report)}" if report.kept_apart else ""
    blind = report.status.get("talks") and not report.status.get("can_pick")
    desk = " It has no display to pick talks on: set it up with 'readalike ui --desk'." if blind else ""
    return ("flashed." if report.flashed else "already done.") + desk + finds

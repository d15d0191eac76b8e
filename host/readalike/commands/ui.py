"""Explore documents, topics and virtual badges in a browser, or run an event's registration desk.

The page is served to this computer only, under an address that is new for each run.
"""

from __future__ import annotations

import argparse
import signal
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING

from readalike import terminal
from readalike.commands import hierarchy_options
from readalike.errors import ReadalikeError, require

if TYPE_CHECKING:
    from readalike.events.file import Event
    from readalike.ui.server import Server


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help="more documents to explore")
    hierarchy_options.add_dictionary(parser)
    parser.add_argument(
        "--port",
        action="append",
        default=[],
        help="a number is the page's TCP port (if omitted: any free one); anything else is the serial port "
        "of the desk's badge, or 'virtual' (if omitted: the one found); may be given once for each",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    desk = parser.add_argument_group("the registration desk")
    desk.add_argument("--desk", action="store_true", help="hand out badges and take them back")
    desk.add_argument("--event", metavar="FILE", help="the event's file (if omitted: the event joined)")
    desk.add_argument("--board", help="what boards are, if they have not been flashed yet")


def run(args: argparse.Namespace) -> None:
    tcp = [int(port) for port in args.port if port.isdecimal()]
    serial = [port for port in args.port if not port.isdecimal()]
    if tcp[1:] or serial[1:]:
        raise ReadalikeError("--port takes one TCP port and one serial port. Leave out the others.")
    if not args.desk and (args.event or args.board or serial):
        raise ReadalikeError("An event, a board and a serial port are for the desk. Add --desk.")
    if args.desk and (args.paths or args.dictionary or args.table):
        raise ReadalikeError("The desk takes its table and talks from the event. Give only --event.")
    for module in ("flask", "waitress"):
        require(module, "ui")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that scratch files go then, too
    if args.desk:
        _run_desk(args, next(iter(tcp), 0), next(iter(serial), None))
    else:
        _run_explorer(args, next(iter(tcp), 0))


def _run_explorer(args: argparse.Namespace, port: int) -> None:
    from readalike.documents import read_paths
    from readalike.table import Table
    from readalike.ui import explorer
    from readalike.ui.server import Server

    documents = read_paths(args.paths).require() if args.paths else []
    table = Table.load(args.table) if args.table else None
    with explorer.opened(hierarchy_options.chosen_dictionary(args), table, documents) as parts:
        _serve(Server(explorer.PAGE, parts, port, explorer.MAX_REQUEST_BYTES), args)


def _run_desk(args: argparse.Namespace, port: int, serial: str | None) -> None:
    from readalike import boards
    from readalike.events.file import Event
    from readalike.ui import desk
    from readalike.ui.server import Server

    event = Event.load(args.event) if args.event else _joined_event()
    require("serial", "board")  # now, and not when the first attendee is waiting
    with desk.opened(event, serial, boards.load(args.board) if args.board else None) as parts:
        _serve(Server(desk.PAGE, parts, port, desk.MAX_REQUEST_BYTES), args)


def _joined_event() -> Event:
    from readalike.events import membership
    from readalike.events.file import Event
    from readalike.library import Library
    from readalike.settings import Settings

    with Library.open(create=False) as library:
        if not (joined := membership.current(library)):
            raise ReadalikeError(
                "The desk needs an event. Give --event FILE, which 'readalike event create' writes."
            )
        settings = Settings.load()
        return Event(joined.name, library.table(), settings.channel, settings.group_key)


def _serve(server: Server, args: argparse.Namespace) -> None:
    print(server.address, flush=True)
    terminal.note("Open that address in a browser on this computer. Ctrl-C ends this.")
    if not args.no_browser and terminal.interactive():
        # A text-mode browser would not return until it is closed.
        threading.Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
    server.run()

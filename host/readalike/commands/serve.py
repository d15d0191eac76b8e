"""Publish tables by id, for the owners of badges that hear a table which they lack."""

import argparse
from contextlib import suppress
from pathlib import Path

from readalike import tableserver, terminal
from readalike.library import Library
from readalike.table import Table


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tables", nargs="*", metavar="TABLE", help="table files (if omitted: the library's)")
    parser.add_argument("--table", action="append", default=[], help="the same, as an option")
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: this computer only)"
    )
    parser.add_argument(
        "--port", type=int, default=8765, help="the TCP port (default: 8765; 0: any free one)"
    )
    parser.add_argument(
        "--export", type=Path, metavar="FOLDER", help="write the files for a static web host instead"
    )


def run(args: argparse.Namespace) -> None:
    if not (tables := [Table.load(name) for name in (*args.tables, *args.table)]):
        with Library.open(create=False) as library:
            tables = [library.table()]
    if args.export:
        tableserver.export(tables, args.export)
        _list(tables, str(args.export))
        return
    with tableserver.TableServer(tables, args.host, args.port) as server, suppress(KeyboardInterrupt):
        _list(tables, server.address)
        terminal.note(f"Owners run 'readalike settings --table-server {server.address}'. Ctrl-C ends this.")
        server.serve_forever()


def _list(tables: list[Table], place: str) -> None:
    for table in tables:
        print(terminal.inert(f"{place}/{tableserver.file_name(table.id)}  {table.name}"), flush=True)

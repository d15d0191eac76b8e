"""Options that several commands share."""

import argparse


def add_table(parser: argparse.ArgumentParser, *, default: str | None = "default") -> None:
    """`--table`, for `Table.load`. Commands on the library pass no default, and use the library's table."""
    fallback = default or "the library's"
    parser.add_argument(
        "--table", default=default, help=f"'default', 'paper' or a table file (if omitted: {fallback})"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_port(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", help="the board's serial port, or 'virtual' (if omitted: the one found)")


def add_corpus(parser: argparse.ArgumentParser, count: str) -> None:
    from pathlib import Path

    parser.add_argument(
        "corpus",
        nargs=count,
        type=Path,
        metavar="CORPUS",
        help="JSON Lines, CSV, folders named by topic, or a pretalx or frab schedule",
    )

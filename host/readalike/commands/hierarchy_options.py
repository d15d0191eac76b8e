"""What the commands on the topic hierarchy share."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from readalike.errors import ReadalikeError
from readalike.languages import LANGUAGES

if TYPE_CHECKING:
    from readalike.hierarchy.dictionary import Dictionary
    from readalike.hierarchy.focus import Focus


def add_dictionary(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--table", help="use this table's dictionary (if omitted: the one you loaded, else the default)"
    )
    source.add_argument("--dictionary", type=Path, metavar="FILE", help="use this plain dictionary file")


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        type=str.lower,
        choices=("auto", "all", *LANGUAGES),
        default="auto",
        help="whose words count: each document's own language (the default), all three, or the one named",
    )


def add_focus(parser: argparse.ArgumentParser, *aliases: str) -> None:
    parser.add_argument(
        *aliases,
        "--aspect",
        dest="aspect",
        action="append",
        default=[],
        metavar="TOPIC",
        help="count only this topic and those below it (may be repeated)",
    )
    parser.add_argument(
        "--profile",
        action="append",
        default=[],
        help="factors from 0 to 4, such as 'Birds=2,Military=0.5', or a file with one on each line",
    )


def add_top(parser: argparse.ArgumentParser, things: str, default: int | None = 10) -> None:
    parser.add_argument(
        "--top", type=_count, default=default, metavar="N", help=f"how many {things} (default 10)"
    )


def _count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 10_000:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 10000")
    return int(text)


def chosen_dictionary(args: argparse.Namespace) -> Dictionary:
    from readalike.hierarchy import store

    if args.dictionary:
        from readalike.hierarchy import plain

        return plain.read(args.dictionary)
    return store.dictionary_for(args.table)


def chosen_focus(args: argparse.Namespace) -> Focus:
    from readalike.hierarchy.focus import Focus, parse_profile, read_profile

    profile: dict[str, float] = {}
    for given in args.profile:
        if "=" in given:
            profile |= parse_profile(given, "--profile")
        elif Path(given).is_file():
            profile |= read_profile(Path(given))
        else:
            raise ReadalikeError(f"There is no profile file {given}. Name one, or write factors as Birds=2.")
    return Focus(tuple(args.aspect), profile)

"""Measure the distance between two documents, from 0 to 1, or find the nearest ones in a folder."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from readalike.commands import hierarchy_options, options
from readalike.errors import ReadalikeError
from readalike.terminal import inert, note, print_json

if TYPE_CHECKING:
    from readalike.documents import Document
    from readalike.hierarchy.dictionary import Dictionary
    from readalike.hierarchy.focus import Focus

_THIN_COVERAGE = 0.05


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="A", help="a document, folder or reference list")
    parser.add_argument(
        "second", type=Path, nargs="?", metavar="B", help="another (if omitted: the nearest pairs within A)"
    )
    hierarchy_options.add_focus(parser)
    hierarchy_options.add_language(parser)
    hierarchy_options.add_top(parser, "topics or documents")
    hierarchy_options.add_dictionary(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from readalike.documents import read_paths

    focus = hierarchy_options.chosen_focus(args)
    firsts = read_paths([args.first]).require()
    seconds = read_paths([args.second]).require() if args.second else firsts
    dictionary = hierarchy_options.chosen_dictionary(args)
    if args.second and len(firsts) == len(seconds) == 1 and not (args.first.is_dir() or args.second.is_dir()):
        _compare_two(args, dictionary, focus, firsts[0], seconds[0])
    else:
        _list_nearest(args, dictionary, focus, *sorted((firsts, seconds), key=lambda side: len(side) > 1))


def _compare_two(
    args: argparse.Namespace, dictionary: Dictionary, focus: Focus, first: Document, second: Document
) -> None:
    from readalike.hierarchy import views

    a, b = (views.Reading(dictionary, [d.full_text], args.language, str(d.source)) for d in (first, second))
    found = views.comparison(a, b, focus, args.top)
    if max(found.coverage) < _THIN_COVERAGE:
        note("Neither document has much in that aspect, so the distance says little.")
    if args.json:
        print_json(asdict(found) | {"languages": [a.language, b.language]})
        return
    print(f"A: {inert(first.name)}\nB: {inert(second.name)}")
    print(f"Distance {found.distance:.3f} (0 is the same, 1 nothing in common; {inert(focus.describe())})")
    width = max((len(inert(part.topic)) for part in (*found.differences, *found.common)), default=0)
    for title, parts in (("Different", found.differences), ("In common", found.common)):
        if parts:
            print(f"\n{title:<{width + 2}}     A     B   adds")
        for part in parts:
            print(
                f"  {inert(part.topic):<{width}}  {part.first:>4.0%}  {part.second:>4.0%}  {part.amount:.3f}"
            )


def _list_nearest(
    args: argparse.Namespace,
    dictionary: Dictionary,
    focus: Focus,
    firsts: list[Document],
    seconds: list[Document],
) -> None:
    from readalike.hierarchy.nearest import nearest_pairs

    pairs, unread = nearest_pairs(dictionary, firsts, seconds, focus, args.language, args.top)
    if not pairs:
        cause = f"{unread[0]}." if unread else "There are no two documents to compare."
        raise ReadalikeError(f"{cause} Name two readable documents or a folder, within any aspect given.")
    for skipped in unread:
        note(f"Left out {skipped}")
    if args.json:
        nearest = [
            {"distance": pair.distance, "topic": pair.topic, **_about(pair.second), "to": _about(pair.first)}
            for pair in pairs
        ]
        print_json({"distance": pairs[0].distance, "nearest": nearest})
        return
    print(f"Nearest to {inert(firsts[0].name)}" if len(firsts) == 1 else "Nearest pairs")
    for pair in pairs:
        names = [pair.second] if len(firsts) == 1 else [pair.first, pair.second]
        shown = " <-> ".join(map(_shown, names))
        print(f"  {pair.distance:.3f}  {inert(shown)}" + (f"  [{inert(pair.topic)}]" if pair.topic else ""))


def _about(document: Document) -> dict[str, str]:
    return {"title": document.name, "source": str(document.source)}


def _shown(document: Document) -> str:
    file = document.source.name
    return document.name if document.entry or document.name == file else f"{document.name} ({file})"

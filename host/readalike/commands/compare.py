"""Measure the distance between two documents, from 0 to 1, or find the nearest ones in a folder."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from readalike.commands import hierarchy_options, options
from readalike.commands.hierarchy_output import language_label, print_columns, print_line
from readalike.errors import ReadalikeError
from readalike.terminal import inert, note, print_json

if TYPE_CHECKING:
    from readalike.documents import Document
    from readalike.hierarchy.dictionary import Dictionary
    from readalike.hierarchy.focus import Focus
    from readalike.hierarchy.views import Comparison, Reading

_THIN_COVERAGE = 0.05
_TOPICS_SHOWN, _DOCUMENTS_SHOWN = 5, 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="A", help="a document, folder or reference list")
    parser.add_argument(
        "second", type=Path, nargs="?", metavar="B", help="another (if omitted: the nearest pairs within A)"
    )
    hierarchy_options.add_focus(parser)
    hierarchy_options.add_language(parser)
    hierarchy_options.add_top(parser, f"topics (default {_TOPICS_SHOWN}) or documents", default=None)
    hierarchy_options.add_dictionary(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from readalike.documents import read_paths

    focus = hierarchy_options.chosen_focus(args)
    firsts = read_paths([args.first]).require()
    seconds = read_paths([args.second]).require() if args.second else firsts
    dictionary = hierarchy_options.chosen_dictionary(args)
    focus = focus.resolved(dictionary.graph)
    if args.second and len(firsts) == len(seconds) == 1 and not (args.first.is_dir() or args.second.is_dir()):
        _compare_two(args, dictionary, focus, firsts[0], seconds[0])
    else:
        _list_nearest(args, dictionary, focus, *sorted((firsts, seconds), key=lambda side: len(side) > 1))


def _compare_two(
    args: argparse.Namespace, dictionary: Dictionary, focus: Focus, first: Document, second: Document
) -> None:
    from readalike.hierarchy import views

    a, b = (views.Reading(dictionary, [d.full_text], args.language, str(d.source)) for d in (first, second))
    found = views.comparison(a, b, focus, args.top or _TOPICS_SHOWN)
    if max(found.coverage) < _THIN_COVERAGE:
        note("Neither document has much in that aspect, so the distance says little.")
    if args.json:
        print_json(asdict(found) | {"languages": [a.language, b.language]})
        return
    for side, document, reading in (("A", first, a), ("B", second, b)):
        print_line(f"{side}: {inert(document.name)} ({language_label(reading.language)})")
    counting = f", counting {inert(focus.describe())}" if focus else ""
    print(f"\nDistance {found.distance:.3f} (0 is the same, 1 is nothing in common){counting}")
    _print_parts(found, a, b)


def _print_parts(found: Comparison, first: Reading, second: Reading) -> None:
    def words(topic: str) -> str:
        place = first.dictionary.graph.place[topic]
        return " | ".join(", ".join(w.word for w in side.words_under(place)[:2]) for side in (first, second))

    rows: list[tuple[str, ...]] = []
    if found.common:
        rows += [(), ("In common", "A", "B", "Words")]
        rows += [(p.topic, f"{p.first:.0%}", f"{p.second:.0%}", words(p.topic)) for p in found.common]
    if found.differences:
        rest = found.distance - found.keywords - sum(part.amount for part in found.differences)
        rows += [(), ("Different", "A", "B", "Adds to the distance")]
        rows += [(p.topic, f"{p.first:.0%}", f"{p.second:.0%}", f"{p.amount:.3f}") for p in found.differences]
        rests = (("(other topics)", rest), ("(choice of words)", found.keywords))
        rows += [(name, "", "", f"{amount:.3f}") for name, amount in rests if amount >= 0.0005]
    print_columns(rows, "<>><")


def _list_nearest(
    args: argparse.Namespace,
    dictionary: Dictionary,
    focus: Focus,
    firsts: list[Document],
    seconds: list[Document],
) -> None:
    from readalike.hierarchy.nearest import nearest_pairs

    pairs, unread = nearest_pairs(
        dictionary, firsts, seconds, focus, args.language, args.top or _DOCUMENTS_SHOWN
    )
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
    counting = f", counting {inert(focus.describe())}" if focus else ""
    print(f"Nearest to {inert(firsts[0].name)}{counting}" if len(firsts) == 1 else f"Nearest pairs{counting}")
    rows: list[tuple[str, ...]] = [(), ("Distance", "Most in common", "Document")]
    for pair in pairs:
        names = [pair.second] if len(firsts) == 1 else [pair.first, pair.second]
        rows.append((f"{pair.distance:.3f}", pair.topic or "", _shown(names[0])))
        rows += [("", "", f"and {_shown(other)}") for other in names[1:]]
    print_columns(rows, "><<")


def _about(document: Document) -> dict[str, str]:
    return {"title": document.name, "source": str(document.source)}


def _shown(document: Document) -> str:
    file = document.source.name
    return document.name if document.entry or document.name == file else f"{document.name} ({file})"

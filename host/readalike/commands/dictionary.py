"""Browse the weighted topic dictionary, export it to a plain file, and load your edits back."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from readalike import paths
from readalike.commands import hierarchy_options, options
from readalike.commands.hierarchy_output import print_columns, print_line
from readalike.errors import ReadalikeError
from readalike.languages import LANGUAGES
from readalike.terminal import counted, inert, print_json

if TYPE_CHECKING:
    from readalike.hierarchy.dictionary import Dictionary
    from readalike.hierarchy.views import Node


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    show = actions.add_parser("show", help="the tree of topics, or one topic's keywords")
    show.add_argument("topic", nargs="?")
    hierarchy_options.add_top(show, "keywords")
    export = actions.add_parser("export", help="write the dictionary as a plain file to edit")
    export.add_argument("file", type=Path)
    export.add_argument("--force", action="store_true", help="replace the file if it exists")
    export.add_argument(
        "--weigh-by",
        type=Path,
        metavar="CORPUS",
        help="set each keyword's links to the inverse of its frequency in this corpus",
    )
    check = actions.add_parser("check", help="find the first fault in a plain file")
    load = actions.add_parser("load", help="use a plain file from now on")
    actions.add_parser("reset", help="go back to the default dictionary")
    for action in (check, load):
        action.add_argument("file", type=Path)
    for action in (show, export):
        hierarchy_options.add_dictionary(action)
    for action in (show, check):
        options.add_json(action)


def run(args: argparse.Namespace) -> None:
    {"show": _show, "export": _export, "check": _check, "load": _load, "reset": _reset}[args.action](args)


def _show(args: argparse.Namespace) -> None:
    from readalike.hierarchy import views

    dictionary = hierarchy_options.chosen_dictionary(args)
    nodes = views.tree(dictionary, args.top, dictionary.graph.find(args.topic) if args.topic else None)
    if args.json:
        print_json([asdict(node) for node in nodes])
    elif args.topic:
        for number, node in enumerate(nodes):
            print(end="\n" if number else "")
            _print_topic(node)
    else:
        by_topic = {node.topic: node for node in nodes}
        shown: set[str] = set()
        for node in nodes:
            if not node.parents:
                _print_branch(node, by_topic, shown, 0)


def _print_branch(node: Node, by_topic: dict[str, Node], shown: set[str], depth: int) -> None:
    """A topic with several parents is opened under the first only."""
    words = ", ".join(next(iter(group.spellings.values()))[0] for group in node.keywords[:4])
    again = node.topic in shown
    print_line(
        "  " * depth + inert(node.label + (" (see above)" if again else f": {words}" if words else ""))
    )
    shown.add(node.topic)
    for subtopic in () if again else node.subtopics:
        _print_branch(by_topic[subtopic], by_topic, shown, depth + 1)


def _print_topic(node: Node) -> None:
    print(f"{inert(node.topic)}: {counted(node.keyword_count, 'group')} of keywords")
    rows: list[tuple[str, ...]] = []
    for kind, links in (("Parent", node.parents), ("Subtopic", node.subtopics)):
        if links:
            rows += [(), ("Link", kind), *((f"{weight:.3f}", topic) for topic, weight in links.items())]
    print_columns(rows, "><")
    keywords = [
        (f"{group.link:.3f}", *(", ".join(group.spellings.get(code, ())[:2]) for code in LANGUAGES))
        for group in node.keywords
    ]
    if keywords:
        print_columns([(), ("Link", *LANGUAGES.values()), *keywords], "><<<")


def _export(args: argparse.Namespace) -> None:
    from readalike.hierarchy import plain

    if args.file.exists() and not args.force:
        raise ReadalikeError(f"{args.file} exists, and may hold edits. Name another file, or add --force.")
    dictionary = hierarchy_options.chosen_dictionary(args)
    if args.weigh_by:
        from readalike.corpus import Corpus
        from readalike.hierarchy.derive import weigh_by_frequency

        dictionary = weigh_by_frequency(
            dictionary, (row.full_text for row in Corpus([args.weigh_by], "train"))
        )
    paths.write_atomically(args.file, plain.to_text(dictionary).encode())
    print(f"Wrote {_contents(dictionary)}. After editing: readalike dictionary load {inert(str(args.file))}")


def _check(args: argparse.Namespace) -> None:
    from readalike.hierarchy import plain

    dictionary = plain.read(args.file)
    if args.json:
        keywords = {language: len(known) for language, known in dictionary.keywords.items()}
        print_json({"topics": len(dictionary.graph.topics), "keywords": keywords})
    else:
        print(f"No faults: {_contents(dictionary)}.")


def _load(args: argparse.Namespace) -> None:
    from readalike.hierarchy import plain, store

    dictionary = plain.read(args.file)
    store.keep(dictionary)
    print(f"Loaded {_contents(dictionary)}. 'readalike dictionary reset' goes back to the default.")


def _reset(_args: argparse.Namespace) -> None:
    from readalike.hierarchy import store

    print(
        "Back to the default dictionary." if store.forget() else "The default dictionary is in use already."
    )


def _contents(dictionary: Dictionary) -> str:
    keywords = ", ".join(f"{len(dictionary.keywords[code]):,} {name}" for code, name in LANGUAGES.items())
    return f"{counted(len(dictionary.graph.topics), 'topic')} and their keywords ({keywords})"

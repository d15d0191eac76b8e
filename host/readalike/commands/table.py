"""Look inside a table, or choose the one that summarises your library."""

from __future__ import annotations

import argparse
from dataclasses import asdict

from readalike.commands import options
from readalike.terminal import console, counted, inert, print_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from readalike.paper.outline import Keyword, Node, Word
    from readalike.table import Table

KEYWORDS_IN_BRIEF = 6


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    about = "show the topic tree with its keywords, or one topic or word"
    show = actions.add_parser("show", help=about, description=about)
    source = show.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", metavar="TABLE", help="the same as --table")
    options.add_table(source, default=None)  # type: ignore[arg-type]
    part = show.add_mutually_exclusive_group()
    part.add_argument("--topic", help="only this part of the tree, with every keyword")
    part.add_argument("--word", help="the topics of this keyword, and the words that generalise it")
    show.add_argument("--all", action="store_true", help="every keyword of every topic")
    options.add_json(show)
    about = "summarise the library with another table"
    use = actions.add_parser("use", help=about, description=about)
    use.add_argument("table", metavar="TABLE", help="'default', 'paper' or a table file")


def run(args: argparse.Namespace) -> None:
    if args.action == "use":
        _use(args.table)
        return
    from readalike.paper.outline import look_up, outline

    table = _load(args.file or args.table)
    if args.word is not None:
        word = look_up(table, args.word)
        if args.json:
            print_json(asdict(word))
        else:
            _print_word(table, word)
    elif args.json:
        print_json({**_facts(table), "topics": [asdict(node) for node in outline(table, args.topic)]})
    else:
        _print_tree(table, outline(table, args.topic), in_full=args.all or args.topic is not None)


def _load(chosen: str | None) -> Table:
    from readalike.table import Table

    if chosen is not None:
        return Table.load(chosen)
    from readalike.library import Library

    with Library.open(create=False) as library:
        return library.table()


def _use(chosen: str) -> None:
    from readalike.library import Library

    table = _load(chosen)
    with Library.open() as library:
        library.use_table(table)
        documents, shared = library.counts()
    print(f"The library ({counted(documents, 'document')}) now uses the table '{inert(table.name)}'.")
    if shared:
        print("What your shared documents reveal has changed with it: check with 'readalike show'.")
    print("Run 'readalike sync' to update the badge.")


def _facts(table: Table) -> dict[str, object]:
    facts = {"name": table.name, "id": table.id.hex(), "method": table.method, "credits": table.credits}
    return {**facts, **getattr(table, "settings", {})}


def _print_tree(table: Table, nodes: list[Node], *, in_full: bool) -> None:
    from rich.padding import Padding
    from rich.text import Text

    out = console()
    facts = {key: value for key, value in _facts(table).items() if key not in ("name", "credits")}
    out.print(Text(f"{inert(table.name)}: {counted(len(table.topics), 'topic')}", "bold"))
    out.print(inert(", ".join(f"{key} {value}" for key, value in facts.items() if value is not None)), "")
    branches = {node.path for node in nodes if node.id is None}
    top = min(node.path.count("/") for node in nodes)
    for node in nodes:
        is_rest = node.id is not None and node.path in branches  # the documents filed on an inner topic
        indent = 2 * (node.path.count("/") - top + is_rest)
        name = inert(node.path.rpartition("/")[2]) + (" (itself)" if is_rest else "")
        out.print(Text.assemble(" " * indent, (name, "bold"), (_measures(node), "dim")), soft_wrap=True)
        shown = node.keywords if in_full else node.keywords[:KEYWORDS_IN_BRIEF]
        if shown:
            line = ", ".join(map(_keyword, shown)) + (", ..." if len(shown) < len(node.keywords) else "")
            out.print(Padding(line, (0, 0, 0, indent + 4), expand=False))
    if not in_full:
        out.print("\nFor whole lists, add --topic NAME or --all.")
    if table.credits:
        out.print(Text(f"\n{inert(table.credits)}", "dim"))


def _measures(node: Node) -> str:
    parts = [
        node.documents and counted(node.documents, "document"),
        (node.keywords or node.id is not None) and counted(len(node.keywords), "keyword"),
        node.minprec and f"minprec {node.minprec:.0%}",
        node.summary_bytes and f"{node.summary_bytes}-byte summary",
    ]
    return f"  {', '.join(str(part) for part in parts if part)}".rstrip()


def _keyword(keyword: Keyword) -> str:
    return inert(keyword.word) + ("" if keyword.precision is None else f" {keyword.precision:.0%}")


def _print_word(table: Table, word: Word) -> None:
    print(f"'{inert(word.word)}' is a keyword of:")
    for path, precision in word.topics.items():
        print(f"  {inert(path)}" + ("" if precision is None else f"  (precision {precision:.0%})"))
    if word.generalisations:
        print(f"Its generalisations: {inert(', '.join(word.generalisations))}")
    elif _facts(table).get("extend", "none") == "none":
        print("It has no generalisations: this table was trained without extension.")
    else:
        print("It has no generalisations.")

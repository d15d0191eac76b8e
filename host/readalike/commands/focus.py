"""Choose the topics that the badge alerts about. With no option, show the choice."""

import argparse

from readalike.commands import hierarchy_options, options
from readalike.errors import ReadalikeError
from readalike.hierarchy.focus import LESS, MORE, Focus, emphasis, graph_of
from readalike.terminal import inert, print_json

_FACTORS = {"more": MORE, "less": LESS, "never": 0.0, "usual": 1.0}
_HELP = {
    "more": "alert sooner about this topic",
    "less": "alert only on close matches in this topic",
    "never": "never alert about this topic",
    "usual": "take back --more, --less or --never",
}


def configure(parser: argparse.ArgumentParser) -> None:
    hierarchy_options.add_focus(parser, "--only")
    for name, explanation in _HELP.items():
        parser.add_argument(f"--{name}", action="append", default=[], metavar="TOPIC", help=explanation)
    parser.add_argument("--clear", action="store_true", help="start again from all topics alike")
    options.add_table(parser, default=None)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    given = hierarchy_options.chosen_focus(args)
    worded = {topic: factor for name, factor in _FACTORS.items() for topic in getattr(args, name)}
    change = Focus(given.aspect, {**given.profile, **worded})
    focus = Focus() if args.clear else Focus.load()
    if change:
        focus = _changed(focus, change, args.table)
    if change or args.clear:
        focus.save()
    if args.json:
        print_json({"aspect": focus.aspect, "profile": dict(focus.profile)})
        return
    print(f"Alerts: {inert(focus.describe())}.")
    if change or args.clear:
        print("Run 'readalike sync' to send this to the badge.")


def _changed(focus: Focus, change: Focus, table_name: str | None) -> Focus:
    from readalike.library import Library
    from readalike.table import Table

    if table_name:
        table = Table.load(table_name)
    else:
        with Library.open(create=False) as library:
            table = library.table()
    focus = focus.updated(change, graph_of(table))
    if not any(emphasis(table, focus) or [1]):
        raise ReadalikeError("That would leave no topic to alert about. Widen it, or add --clear.")
    return focus

"""List the library's documents, with their topics and which of them are shared."""

import argparse
import sys
from collections.abc import Iterator, Sequence

from readalike.commands import listing, options
from readalike.library import Library, Record, selecting
from readalike.terminal import counted, inert, note

_TOPIC_WIDTH = 28


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", nargs="*", metavar="WHAT", help=f"only {listing.TARGET_HELP}")
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--shared", action="store_const", const=True, help="only those that are broadcast")
    only.add_argument("--private", action="store_const", const=False, dest="shared", help="only the others")
    options.add_table(parser, default=None)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    with Library.open(create=False) as library:
        table = listing.viewed_table(library, args)
        if args.targets:
            selection = selecting.select(library, args.targets, table, many_titles=True)
            records = [choice.record for choice in selection if args.shared in (None, choice.record.shared)]
        else:
            records = list(library.records(args.shared, table))
        is_empty = not records and not library.counts()[0]
    if args.json:
        sys.stdout.writelines(_json(records))
    elif is_empty:
        note("The library is empty. 'readalike add PATH' reads documents into it.")
    else:
        sys.stdout.write("".join(_lines(records)))


def _lines(records: Sequence[Record]) -> Iterator[str]:
    topics = {topic: _label(topic) for topic in {record.topic for record in records}}
    width = max(map(len, ["topic", *topics.values()]))
    yield f"{'no.':>6}  {'':7}  {'topic':{width}}  title\n"
    for record in records:
        why = "" if record.topic else f"  ({inert(record.skipped or 'not summarised yet: add it again')})"
        state = "SHARED" if record.shared else "private"
        yield f"{record.id:>6}  {state:7}  {topics[record.topic]:{width}}  {inert(record.title)}{why}\n"
    yield f"{counted(len(records), 'document')}, {sum(record.shared for record in records):,} shared.\n"


def _label(topic: str | None) -> str:
    return inert(topic.rpartition("/")[2].replace("_", " "))[:_TOPIC_WIDTH] if topic else "-"


def _json(records: Sequence[Record]) -> Iterator[str]:
    """One document a line. Indenting would take several times as long as all the rest."""
    import json

    yield "[" + ",".join(f"\n  {json.dumps(listing.as_json(record))}" for record in records)
    yield "\n]\n" if records else "]\n"

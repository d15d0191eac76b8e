"""Take documents out of the library. Their files are left alone."""

import argparse

from readalike import terminal
from readalike.commands import listing, options
from readalike.errors import ReadalikeError
from readalike.library import Library
from readalike.terminal import counted, inert


def configure(parser: argparse.ArgumentParser) -> None:
    listing.add_targets(parser)
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask before removing in bulk")
    options.add_table(parser, default=None)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    with Library.open(create=False) as library:
        selection = listing.chosen(library, args, listing.viewed_table(library, args))
        records = [choice.record for choice in selection]
        documents = counted(len(records), "document")
        if not args.json:
            for record in records:
                print(f"{record.id:>6}  {inert(record.title)}", flush=record is records[-1])
        named = all(choice.named for choice in selection)
        if not (named or args.yes or terminal.confirm(f"Remove {documents} from the library?")):
            raise ReadalikeError(f"Nothing was removed. To remove {documents} without a question, add --yes.")
        library.remove(record.id for record in records)
    if args.json:
        terminal.print_json([listing.as_json(record) for record in records])
        terminal.note(listing.UNTIL_SYNC)
    else:
        print(f"Removed {documents}. {listing.UNTIL_SYNC}")

"""Stop broadcasting documents. They stay in the library, and still help to match."""

import argparse

from readalike import terminal
from readalike.commands import listing, options
from readalike.library import Library, sharing
from readalike.terminal import counted


def configure(parser: argparse.ArgumentParser) -> None:
    listing.add_targets(parser)
    options.add_table(parser, default=None)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    with Library.open(create=False) as library:
        table = listing.viewed_table(library, args)
        shared = library.ever_shared()
        records = [choice.record for choice in listing.chosen(library, args, table)]
        records = [record._replace(shared=False) for record in records if record.id in shared]
        library.unshare(record.id for record in records)  # first, so that no later failure can prevent it
        offers = sharing.on_air(library, records, table or library.table()) if records else []
    if args.json:
        keywords = {offer.record.id: offer.keywords for offer in offers}
        terminal.print_json(
            [{**listing.as_json(one), "keywords": keywords.get(one.id, ())} for one in records]
        )
        terminal.note(listing.UNTIL_SYNC)
    elif records:
        print("Listeners could learn this topic and these keywords:", *listing.offer_lines(offers), sep="\n")
        print(f"Unshared {counted(len(records), 'document')}. {listing.UNTIL_SYNC}")
    else:
        print(f"None of that is shared. {listing.UNTIL_SYNC}")

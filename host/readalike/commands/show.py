"""Show one document, and what a listener would learn if it were shared."""

import argparse
import textwrap

from readalike import terminal
from readalike.commands import listing, options
from readalike.errors import ReadalikeError
from readalike.library import Library, selecting, sharing
from readalike.terminal import inert

_EXCERPT_CHARACTERS = 400


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="DOCUMENT", help="its number, file, DOI or title")
    parser.add_argument("--text", action="store_true", help="print all of the stored text")
    options.add_table(parser, default=None)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    with Library.open(create=False) as library:
        table = listing.viewed_table(library, args)
        selection = selecting.select(library, [args.target], table)
        if len(selection) > 1:
            raise ReadalikeError(
                f"'{args.target}' is {len(selection):,} documents. Give a number from 'readalike list'."
            )
        record = selection[0].record
        offer = sharing.preview(library, record, table or library.table())
        sources, text = library.sources(record.id), library.text(record.id)
    if args.json:
        about = listing.offer_as_json(offer) if offer else listing.as_json(record)
        terminal.print_json({"keywords": [], "cautions": [], **about, "sources": sources, "text": text})
        return
    fields = [
        ("Document", f"{record.id}, {'shared' if record.shared else 'private'}"),
        ("Title", record.title),
        *(("File", source) for source in sources),
        ("DOI", record.doi),
        ("Link", record.link),
        ("Topic", record.topic or f"none ({record.skipped or 'not summarised yet'})"),
    ]
    if offer:
        heard = f"{offer.topic}: {', '.join(offer.keywords)}"
        fields.append(("On the air" if record.shared else "If shared", heard))
        fields.append(("Take care", ", ".join(offer.cautions)))
    for name, value in fields:
        if value:
            print(f"{name:<12}{inert(value)}")
    excerpt = textwrap.fill(
        textwrap.shorten(inert(text[:1000]), _EXCERPT_CHARACTERS, placeholder=" ..."), 100
    )
    print("", *(map(inert, text.split("\n")) if args.text else [excerpt]), sep="\n")

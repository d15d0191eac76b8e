"""Choose documents to broadcast, after seeing what a listener would learn of them.

Sharing a folder, list or topic leaves out drafts and documents on law, health, sexuality, religion and
politics, unless you name them. What is added later stays private.
"""

import argparse
import sys
from collections.abc import Iterator

from readalike import terminal
from readalike.commands import listing, options
from readalike.errors import ReadalikeError
from readalike.library import Library, sharing
from readalike.library.cautions import CAUTIONS
from readalike.library.sharing import Offer, Plan
from readalike.terminal import counted, inert

_MAX_LEFT_OUT_LINES = 10


def configure(parser: argparse.ArgumentParser) -> None:
    listing.add_targets(parser)
    parser.add_argument("--suggest", action="store_true", help="a few documents that stand for the library")
    parser.add_argument("--count", type=int, metavar="N", help="how many to suggest")
    parser.add_argument(
        "--include",
        type=_kinds,
        action="extend",
        default=[],
        metavar="KINDS",
        help=f"do not leave these out: any of {','.join(CAUTIONS)}",
    )
    parser.add_argument("-y", "--yes", action="store_true", help="share without asking")
    parser.add_argument("--dry-run", action="store_true", help="only show what would be shared")
    options.add_table(parser, default=None)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    with Library.open(create=False) as library:
        plan = _plan(library, args)
        asking = plan.offers and not args.dry_run
        if args.json:
            shared = bool(asking and args.yes)
            if shared:
                sharing.accept(library, plan.offers)
            terminal.print_json(_as_json(plan, shared))
        elif asking:
            shared = bool(offer(library, plan, yes=args.yes))
        else:
            print(*_preview(plan), sep="\n")
    if asking and not shared and (args.json or not terminal.interactive()):
        raise ReadalikeError("Nothing was shared. To share these documents, run it again with --yes.")
    if not (plan.offers or plan.already_shared or args.dry_run):
        hint = "Name a document by itself, or use --include." if plan.left_out else "Add longer documents."
        raise ReadalikeError(f"Nothing there can be shared as asked. {hint}")


def offer(library: Library, plan: Plan, yes: bool = False) -> int:
    """Show a plan, ask, and share it. Returns how many documents were shared."""
    print(*_preview(plan), sep="\n")
    sys.stdout.flush()
    documents = counted(len(plan.offers), "document")
    if not plan.offers or not (yes or terminal.confirm(f"Broadcast {documents}?")):
        return 0
    sharing.accept(library, plan.offers)
    print(f"Shared {documents}. A badge starts to broadcast them at its next 'readalike sync'.")
    return len(plan.offers)


def _plan(library: Library, args: argparse.Namespace) -> Plan:
    if not library.counts()[0]:
        raise ReadalikeError("The library is empty. 'readalike add PATH' reads documents into it.")
    if args.suggest == bool(args.targets or args.all):
        raise ReadalikeError("Name some documents, folders or topics, or else give --suggest or --all.")
    if args.count is not None and not (args.suggest and 0 < args.count <= 100):
        raise ReadalikeError("--count goes with --suggest, and takes a number from 1 to 100.")
    library.summarise()
    table = listing.viewed_table(library, args)
    if table and table.id != library.table().id and not args.dry_run:
        raise ReadalikeError(
            f"The badge would broadcast under the library's table, '{library.table_name}'. "
            "Add --dry-run to look, or switch with 'readalike table use'."
        )
    if args.suggest:
        return sharing.suggest(library, args.count, args.include, table)
    return sharing.plan(library, listing.chosen(library, args, table), args.include, table)


def _kinds(typed: str) -> list[str]:
    kinds = [kind.strip().replace("drafts", "draft") for kind in typed.lower().split(",")]
    if not set(kinds) <= set(CAUTIONS):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(CAUTIONS)}")
    return kinds


def _preview(plan: Plan) -> Iterator[str]:
    if plan.offers:
        yield "Anyone in range would learn each topic and its keywords:"
        yield from listing.offer_lines(plan.offers)
        yield "A title and link go only to someone with whom you both press to swap."
        if delicate := [offered for offered in plan.offers if offered.cautions]:
            yield f"Take care with {counted(len(delicate), 'document')} above ({_tally(delicate)})."
    if plan.left_out:
        yield f"Left out {counted(len(plan.left_out), 'document')} ({_tally(plan.left_out)}):"
        for held in plan.left_out[:_MAX_LEFT_OUT_LINES]:
            yield f"{held.record.id:>6}  {inert(held.record.title)}  [{', '.join(held.cautions)}]"
        if len(plan.left_out) > _MAX_LEFT_OUT_LINES:
            yield f"{'':>8}and {len(plan.left_out) - _MAX_LEFT_OUT_LINES:,} more"
        if "draft" in plan.reasons:
            yield "A draft is anything that shows no sign of publication, such as a DOI or an ISBN."
        yield "To share one: readalike share NUMBER"
        yield f"To share them all, give 'readalike share' the option --include {','.join(plan.reasons)}"
    if plan.unsummarised:
        yield f"Left out {counted(len(plan.unsummarised), 'document')} that the table cannot judge."
    if plan.unchecked:
        yield f"Chosen from a sample of the library; {plan.unchecked:,} more were not considered."
    if plan.already_shared:
        yield f"Already shared: {counted(len(plan.already_shared), 'document')}."


def _tally(offers: list[Offer]) -> str:
    return ", ".join(f"{caution} {count:,}" for caution, count in sharing.tally(offers).items())


def _as_json(plan: Plan, shared: bool) -> dict[str, object]:
    return {
        "documents": [{**listing.offer_as_json(offered), "shared": shared} for offered in plan.offers],
        "left_out": [listing.offer_as_json(held) for held in plan.left_out],
        "without_summary": [listing.as_json(record) for record in plan.unsummarised],
        "not_considered": plan.unchecked,
        "already_shared": len(plan.already_shared),
    }

"""Read documents, folders, reference lists or collections into the library. They stay private."""

import argparse

from readalike import terminal
from readalike.commands import listing, options
from readalike.documents.reader import nothing_to_read
from readalike.errors import ReadalikeError
from readalike.library import Library
from readalike.library.adding import AddReport, add_paths
from readalike.terminal import counted, note

_MAX_SKIPPED_LINES = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file or folder")
    options.add_table(parser, default=None)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    with Library.open() as library:
        if args.table:
            _switch(library, args.table)
        report = add_paths(library, args.paths)
        total, shared = library.counts()
    if not report.files_read and not report.unchanged_files and len(report.unread) == 1:
        raise ReadalikeError(str(report.unread[0]))
    tell_problems(report)
    if not report.files_read and not report.unchanged_files:
        raise nothing_to_read(args.paths)
    if args.json:
        terminal.print_json(_as_json(report))
    else:
        print(outcome(report))
        print(f"The library has {counted(total, 'document')}, {shared:,} shared.", end=" ")
        print(
            "New ones are private." if shared else "'readalike share --suggest' proposes some to broadcast."
        )


def tell_problems(report: AddReport) -> None:
    for unread in report.unread:
        note(f"Not read: {unread}")
    for record in report.skipped[:_MAX_SKIPPED_LINES]:
        note(f"Kept, but neither matched nor broadcast: {record.title} ({record.source}): {record.skipped}")
    if (more := len(report.skipped) - _MAX_SKIPPED_LINES) > 0:
        note(f"The same goes for {more:,} more, which 'readalike list' shows.")
    for title in report.changes.withdrawn:
        note(f"No longer shared, because it has changed or gone: {title}")
    if report.changes.withdrawn:
        note(listing.UNTIL_SYNC)


def outcome(report: AddReport) -> str:
    changes = report.changes
    parts = (
        (len(changes.updated), "{:,} updated"),
        (changes.duplicates, "{:,} already there from another place"),
        (changes.dropped, "{:,} dropped, as their entries have gone"),
        (report.unchanged_files, counted(report.unchanged_files, "file") + " unchanged"),
        (report.missing_files, counted(report.missing_files, "file") + " gone (their documents are kept)"),
        (len(report.unread), "{:,} not read"),
        (report.ignored_files, counted(report.ignored_files, "file") + " of other kinds passed over"),
    )
    details = [text.format(number) for number, text in parts if number]
    return "; ".join([f"Added {counted(len(changes.added), 'document')}", *details]) + "."


def _switch(library: Library, table: str) -> None:
    if library.use_table(table) and library.counts()[0]:
        note(
            f"The library now uses the table '{library.table_name}'. Check what its shared documents reveal."
        )


def _as_json(report: AddReport) -> dict[str, object]:
    return {
        "added": len(report.changes.added),
        "updated": len(report.changes.updated),
        "duplicates": report.changes.duplicates,
        "dropped": report.changes.dropped,
        "no_longer_shared": report.changes.withdrawn,
        "unchanged_files": report.unchanged_files,
        "missing_files": report.missing_files,
        "ignored_files": report.ignored_files,
        "unread": [{"source": str(unread.source), "reason": unread.reason} for unread in report.unread],
        "skipped": [listing.as_json(record) for record in report.skipped],
    }

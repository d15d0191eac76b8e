"""List the finds that syncs have fetched, or export them as CSV, JSON or BibTeX."""

import argparse
import sys
from pathlib import Path

from readalike import paths, terminal
from readalike.commands import options
from readalike.errors import ReadalikeError
from readalike.finds import Find, FindStore, export
from readalike.terminal import counted, inert

_SUFFIXES = {".csv": "csv", ".json": "json", ".bib": "bibtex"}


def configure(parser: argparse.ArgumentParser) -> None:
    formats = parser.add_mutually_exclusive_group()
    options.add_json(formats)  # type: ignore[arg-type]
    formats.add_argument("--csv", action="store_true", help="print the finds as CSV")
    formats.add_argument("--bibtex", action="store_true", help="print the swapped documents as BibTeX")
    formats.add_argument("--clear", action="store_true", help="forget all finds")
    parser.add_argument("-o", "--output", type=Path, help="write a .csv, .json or .bib file instead")
    parser.add_argument("--file", type=Path, help="read an inbox that was kept apart, instead of your own")
    parser.add_argument("--yes", "-y", action="store_true", help="clear or overwrite without asking")


def run(args: argparse.Namespace) -> None:
    if args.file and not args.file.is_file():
        raise ReadalikeError(f"There is no file {args.file}. Look in {FindStore.apart('any').path.parent}.")
    store = FindStore(args.file)
    finds = store.read()
    if args.clear:
        if args.output:
            raise ReadalikeError("--clear writes no file. Export first, then clear.")
        if finds and not (args.yes or terminal.confirm(f"Forget {counted(len(finds), 'find')}?")):
            raise ReadalikeError("Nothing was forgotten. To clear the inbox, pass --yes.")
        store.clear()
        print(f"Forgot {counted(len(finds), 'find')}.")
        return
    chosen = next((name for name in export.FORMATS if getattr(args, name)), None)
    if args.output and not (chosen := chosen or _SUFFIXES.get(args.output.suffix.lower())):
        raise ReadalikeError(f"{args.output} names no format. End it with .csv, .json or .bib.")
    if not chosen:
        print(
            "\n".join(map(_describe, finds)) or "No finds yet. 'readalike sync' fetches them from the badge."
        )
        return
    if chosen == "bibtex" and (left_out := len(finds) - len(export.citable(finds))):
        terminal.note(f"Left out {counted(left_out, 'find')} with no title: only a swap brings one.")
    text = export.FORMATS[chosen](finds)
    if args.output:
        # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
        _write(args.output, text.encode("utf-8-sig" if chosen == "csv" else "utf-8"), overwrite=args.yes)
    else:
        sys.stdout.buffer.write(text.encode())  # a pipe's code page could lose letters


def _write(path: Path, data: bytes, *, overwrite: bool) -> None:
    if path.exists() and not (overwrite or terminal.confirm(f"Replace {path}?")):
        raise ReadalikeError(f"{path} exists. Choose another name, or pass --yes to replace it.")
    paths.write_atomically(path, data)
    terminal.note(f"Wrote {path}.")


def _describe(find: Find) -> str:
    own = find.own_document and f'like your {"private " if find.private else ""}"{find.own_document}"'
    lines = (find.title, find.link, find.contact and f"from {find.contact}", find.reason, own)
    return f"{inert(find.fetched)}  " + "\n            ".join(inert(line) for line in lines if line)

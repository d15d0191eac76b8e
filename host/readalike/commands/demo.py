"""Watch virtual badges meet, on documents that ship with readalike."""

import argparse

from readalike import paths, terminal
from readalike.commands import meet

FOLDER = paths.DATA / "demo"


def configure(parser: argparse.ArgumentParser) -> None:
    meet.add_options(parser)


def run(args: argparse.Namespace) -> None:
    meet.show_meeting(sorted(folder for folder in FOLDER.iterdir() if folder.is_dir()), args)
    if not args.json:
        console = terminal.console()
        console.print("The documents come from Wikipedia and arXiv; no shipped table has seen them.")
        console.print("Try folders of your own: readalike meet DIR DIR")

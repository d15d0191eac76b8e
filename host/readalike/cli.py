"""The command line. Only the chosen command's module is imported, so that the program starts quickly."""

import argparse
import io
import os
import sys
from importlib import import_module

from readalike import __version__
from readalike.errors import ReadalikeError

# Each command is the module of that name in readalike.commands, with configure(parser) and run(args).
COMMANDS = {
    "Try it": {
        "demo": "watch virtual badges meet, on documents that ship with readalike",
        "meet": "give each folder a virtual badge and see who is alerted",
        "start": "go from nothing to a working badge, step by step",
        "ui": "explore documents, topics and virtual badges in a browser",
    },
    "Your library": {
        "add": "read documents, reference lists or collections",
        "list": "list the documents",
        "show": "show one document and what it would reveal",
        "remove": "take documents out",
        "share": "choose documents to broadcast",
        "unshare": "stop broadcasting documents",
        "focus": "choose the topics that the badge alerts about",
    },
    "Your badge": {
        "flash": "turn a board into a badge",
        "sync": "fetch the badge's finds and send it the library",
        "inbox": "list or export the finds",
        "watch": "follow a plugged-in badge live",
        "doctor": "check this computer and the board",
        "settings": "show or change the contact line, strictness and radio settings",
        "wipe": "erase everything personal from a badge",
    },
    "Topics": {
        "topics": "show a document's main topics",
        "compare": "measure the distance between documents",
        "dictionary": "export, check or load the weighted topic dictionary",
    },
    "Tables and events": {
        "train": "train a table from a labelled corpus",
        "table": "look inside a table, or choose the library's",
        "evaluate": "measure how well a table matches",
        "simulate": "model a crowd of badges: delay, battery and airtime",
        "serve": "publish tables for badges that lack them",
        "event": "create, join or leave an event",
    },
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> None:  # type: ignore[override]
        _fail(f"{message}. See '{self.prog} --help'.")
        raise SystemExit(2)


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a legacy code page must not end a listing
    try:
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except ReadalikeError as error:
        return _fail(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return 1
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}. Check the path, its permissions and the free space.")
    except KeyboardInterrupt:
        _fail("Stopped. It is safe to run the command again.")
        return 130
    return status


def _dispatch(argv: list[str]) -> int:
    summaries = {name: summary for group in COMMANDS.values() for name, summary in group.items()}
    name = argv[0] if argv else "--help"
    if name in ("-h", "--help"):
        print(_overview())
        return 0
    if name == "--version":
        print(f"readalike {__version__}")
        return 0
    if name not in summaries:
        from difflib import get_close_matches

        guess = "".join(f" Did you mean '{near}'?" for near in get_close_matches(name, summaries, n=1))
        _fail(f"There is no command '{name}'.{guess} See 'readalike --help'.")
        return 2
    command = import_module(f"readalike.commands.{name}")
    parser = _Parser(prog=f"readalike {name}", description=command.__doc__)
    command.configure(parser)
    return command.run(parser.parse_args(argv[1:])) or 0


def _overview() -> str:
    lines = ["usage: readalike COMMAND [OPTIONS]", ""]
    for title, group in COMMANDS.items():
        lines += [title, *(f"  {name:<12}{summary}" for name, summary in group.items()), ""]
    return "\n".join([*lines, "'readalike COMMAND --help' explains a command; --version prints the version."])


def _fail(message: str) -> int:
    from readalike.terminal import note

    note(f"readalike: {message}")
    return 1

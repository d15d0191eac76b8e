"""Go from nothing to a working badge: read documents, choose some to share, flash a board, see an alert.

Stop it at any step and run it again: it goes on from there. Without a terminal it asks nothing, and shares
only with --share.
"""

import argparse
import os
import shlex
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from readalike import boards, paths, stored, terminal
from readalike.commands import add, badge_output, options, share
from readalike.commands.event import join
from readalike.device import doctor, ports, virtual
from readalike.device.console import Console
from readalike.device.dialogue import TerminalDialogue
from readalike.device.flash import Options, flash_badge
from readalike.device.link import Link
from readalike.device.packing import OwnLibrary
from readalike.documents.places import find_collections
from readalike.documents.reader import nothing_to_read
from readalike.errors import ReadalikeError, require
from readalike.events.file import Event
from readalike.library import Library, sharing
from readalike.library.adding import add_paths
from readalike.terminal import counted, inert, note

_STEPS = {
    "documents": "Your documents",
    "sharing": "What goes on the air",
    "badge": "The badge",
    "neighbour": "A pretend neighbour",
}
# Every other step can tell from the library or the board how far it got. A half-read folder cannot.
_UNFINISHED = stored.StoredFormat("start", 1, lambda fields: list(map(os.fspath, fields.get("reading", []))))


def configure(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("paths", nargs="*", metavar="PATH", help="a folder, document, reference list or collection")
    option("--collections", action="store_true", help="read the Zotero and Calibre libraries that are found")
    option("--event", metavar="FILE", help="first join this event: a file or a link")
    option("--share", action=argparse.BooleanOptionalAction, help="share the suggested documents, or do not")
    options.add_port(parser)
    option("--board", help=f"a board file, or one of: {', '.join(boards.names())}")
    option("--image", type=Path, help="a MicroPython .bin file, instead of downloading one")
    badge_output.add_yes(parser, "erase the board's other firmware and files, or take it over,")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    with redirect_stdout(sys.stderr if args.json else sys.stdout):
        result = _guide(args)
    if args.json:
        terminal.print_json(result)


def _guide(args: argparse.Namespace) -> dict[str, Any]:
    # What is bound to fail should do so before the long wait for the documents.
    require("serial", "board")
    choices = Options(boards.load(args.board) if args.board else None, args.image)
    if (args.port or "").partition(":")[0] == ports.VIRTUAL:
        virtual.interpreter()
    if args.image and not args.image.is_file():
        raise ReadalikeError(f"There is no file {args.image}. Leave out --image to download MicroPython.")
    event = Event.load(args.event) if args.event else None

    seconds: dict[str, float] = {}
    dialogue = TerminalDialogue(agree=args.yes)
    with Library.open() as library, ExitStack() as plugged:
        with _step("documents", seconds):
            sources = _sources(library, args)
            if event:
                print(*join(library, event), sep="\n")
            _read(library, sources)
        with _step("sharing", seconds):
            _offer(library, args.share)
        with _step("badge", seconds):
            port = plugged.enter_context(ports.attach(args.port or _ask_for_port(args.yes)))
            report = flash_badge(Link(port), OwnLibrary(library, dialogue), dialogue, choices)
            badge_output.print_report(report, json=False)
        with _step("neighbour", seconds), Console(port) as line:
            alert = doctor.pretend_neighbour(line)
            if not alert.ok:
                raise ReadalikeError(alert.detail)
            print(inert(alert.detail))
        documents, shared = library.counts()
    print("", *_farewell(port, shared, seconds), sep="\n")
    facts = {"documents": documents, "shared": shared, "alert": alert.detail, "seconds": seconds}
    return facts | {"badge": badge_output.as_json(report)}


@contextmanager
def _step(name: str, seconds: dict[str, float]) -> Iterator[None]:
    gap = "\n" if seconds else ""
    print(f"{gap}{len(seconds) + 1} of {len(_STEPS)}: {_STEPS[name]}", flush=True)
    began = time.monotonic()
    yield
    seconds[name] = round(time.monotonic() - began, 1)


def _sources(library: Library, args: argparse.Namespace) -> list[str]:
    sources = list(args.paths)
    if args.collections:
        if not (found := find_collections()):
            raise ReadalikeError("No Zotero or Calibre library was found. Run 'readalike start FOLDER'.")
        sources += [str(path) for _, path in found]
    if sources := sources or list(filter(os.path.exists, _UNFINISHED.load(_unfinished_path()))):
        return sources
    return [] if _can_match(library) else [_ask_for_source(find_collections())]


def _can_match(library: Library) -> bool:
    return library.counts()[0] > len(library.skipped())


def _ask_for_source(found: Sequence[tuple[str, Path]]) -> str:
    for number, (program, path) in enumerate(found, 1):
        note(f"{number}. Your {program} library, {path}")
    numbered = {str(number): str(path) for number, (_, path) in enumerate(found, 1)}
    question = (
        "Which shall I read? A number, or a folder or file" if found else "Which folder or file has them?"
    )
    while answer := _ask(question, "1" if found else ""):
        if source := numbered.get(answer) or _typed_path(answer):
            return source
        note(f"There is no {answer}.")
    way = ", or 'readalike start --collections' for what was found" if found else ""
    raise ReadalikeError(f"No documents were named. Run 'readalike start FOLDER'{way}.")


def _typed_path(answer: str) -> str | None:
    """A folder that is dragged into a terminal arrives in quotes, or with its spaces escaped."""
    spellings = [answer, answer.strip("'\"")]
    with suppress(ValueError):
        spellings.append(" ".join(shlex.split(answer)))
    return next(filter(os.path.exists, map(os.path.expanduser, spellings)), None)


def _read(library: Library, sources: list[str]) -> None:
    if sources:
        _UNFINISHED.save(_unfinished_path(), {"reading": [str(Path(one).absolute()) for one in sources]})
        print(inert(f"Reading {', '.join(sources)}. Nothing is shared by this."), flush=True)
        report = add_paths(library, sources)
        _unfinished_path().unlink(missing_ok=True)
        add.tell_problems(report)
        if not report.files_read and not report.unchanged_files:
            raise nothing_to_read(sources)
        print(add.outcome(report))
    if not _can_match(library):
        raise ReadalikeError(
            "No document has enough text to judge. Run 'readalike start' with other documents."
        )
    print(f"The library has {counted(library.counts()[0], 'document')}.")


def _unfinished_path() -> Path:
    return paths.home() / "start.json"


def _offer(library: Library, wanted: bool | None) -> None:
    if shared := library.counts()[1]:
        print(f"You already share {counted(shared, 'document')}; 'readalike list' shows which.")
    elif wanted is False or not share.offer(library, sharing.suggest(library), yes=bool(wanted)):
        print("Nothing is shared. The badge will alert you, but nobody can find you.")


def _ask_for_port(unattended: bool) -> str | None:
    """None leaves it to `ports.attach` to take the only board, or to say what is wrong."""
    while terminal.interactive() and not unattended:
        names = [port.name for port in ports.usb_ports()]
        if len(names) > 1:
            return TerminalDialogue().choose("Which board shall be the badge?", names)
        if names:
            break
        try:
            virtual.interpreter()
        except ReadalikeError:
            question, choices = "Plug one in with a data cable, then look again?", ["again", "stop"]
        else:
            question = "Try a virtual one, or plug one in with a data cable and look again?"
            choices = [ports.VIRTUAL, "again", "stop"]
        answer = _ask(f"No board was found. {question}", choices[0], choices)
        if answer != "again":
            return answer if answer == ports.VIRTUAL else None
    return None


def _ask(question: str, default: str, choices: list[str] | None = None) -> str:
    """Empty if there is no terminal, or no answer."""
    if not terminal.interactive():
        return ""
    from rich.prompt import Prompt
    from rich.text import Text

    sys.stdout.flush()
    console = terminal.console(stderr=True)
    try:
        return Prompt.ask(
            Text(question), console=console, choices=choices, default=default, show_default=bool(default)
        ).strip()
    except EOFError:
        return ""


def _farewell(port: ports.Port, shared: int, seconds: dict[str, float]) -> Iterator[str]:
    each = ", ".join(f"{name} {taken:.0f} s" for name, taken in seconds.items())
    yield f"Done in {sum(seconds.values()):.0f} s ({each})."
    if port.virtual:
        yield "The virtual board stops here. With a real one plugged in, run 'readalike start' again."
    else:
        yield "Unplug the badge and wear it. Later, 'readalike sync' and 'readalike inbox' give its finds."
    if not shared:
        yield "To be found by others, run 'readalike share --suggest', then 'readalike sync'."

"""Output for people and programs. Text from documents or the air never acts on the terminal."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

TYPE_CHECKING = False  # importing typing would slow every command's start
if TYPE_CHECKING:
    from rich.console import Console

# Control characters, line separators, direction overrides and the lone surrogates of undecodable names.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def inert(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    return _ACTIVE.sub(" ", text).strip()


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup. Pass foreign text through `inert` first."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def note(message: str) -> None:
    """One line for the user on standard error, which leaves standard output to the result."""
    print(inert(message), file=sys.stderr)


def print_json(value: object) -> None:
    import json

    print(json.dumps(value, indent=2, allow_nan=False))


def interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str, *, default: bool = False) -> bool:
    """Ask yes or no. Without a terminal the answer is no, whatever the default."""
    if not interactive():
        return False
    from rich.prompt import Confirm
    from rich.text import Text

    try:
        return Confirm.ask(Text(inert(question)), default=default, console=console(stderr=True))
    except EOFError:
        return False


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal. Call the yielded function with each step's size."""
    if not sys.stderr.isatty():
        yield lambda _steps: None
        return
    from rich import progress as bars

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(*columns, console=console(stderr=True), transient=True) as bar:
        task = bar.add_task(inert(label), total=total)
        yield lambda steps: bar.advance(task, steps)

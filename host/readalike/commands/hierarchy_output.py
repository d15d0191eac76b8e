"""How the commands on the topic hierarchy lay out their results."""

import shutil
import sys
from collections.abc import Sequence

from readalike.languages import LANGUAGES
from readalike.terminal import inert


def language_label(code: str) -> str:
    return LANGUAGES.get(code, "all languages")


def bar(share: float, width: int = 20) -> str:
    block = "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    return block * max(1, round(width * share))


def print_line(line: str) -> None:
    """On a terminal, a line that would wrap is cut short."""
    room = shutil.get_terminal_size().columns - 1
    print(f"{line[: room - 3]}..." if sys.stdout.isatty() and len(line) > room else line)


def print_columns(rows: Sequence[Sequence[str]], alignments: str) -> None:
    """`alignments` has a < or > for each column. An empty row is an empty line."""
    cells = [[inert(cell) for cell in row] for row in rows]
    widths = [max((len(row[at]) for row in cells if row), default=0) for at in range(len(alignments))]
    for row in cells:
        padded = (f"{cell:{side}{width}}" for cell, side, width in zip(row, alignments, widths, strict=False))
        print_line("  ".join(padded).rstrip())

"""Changing a board's files so that, wherever the link fails, it holds the old set or the new.

Each file is written to a staging folder and checked there. Pieces of the pack are named by their hash, so
they can move in early. Everything else, the manifest included, moves in one step. What has been staged
survives a failure, and is not sent again.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from readalike.device import layout, steps
from readalike.device.steps import Step
from readalike.device.survey import Survey

_SPARE_BLOCKS = 8  # for folders, and for the file system's own copies
_POINTER_BYTES = 8  # what littlefs takes of each block, on average


@dataclass(frozen=True)
class Transfer:
    steps: list[Step]
    changed: list[str]  # the paths whose content changes
    short_bytes: int  # of free flash; 0 if there is room


def plan(
    board: Survey, wanted: Mapping[str, bytes], *, erase: Sequence[str] = (), forget: Sequence[str] = ()
) -> Transfer:
    """Make the board hold `wanted`. Paths in `erase` go first, and those in `forget` with the switch."""
    held = {path: file for path, file in board.files.items() if not _within(path, erase)}

    def holds(path: str, data: bytes) -> bool:
        return path in held and held[path].digest == steps.digest(data)

    staged = {path: _staging_path(path) for path, data in wanted.items() if not holds(path, data)}
    unsent = {draft: wanted[path] for path, draft in staged.items() if not holds(draft, wanted[path])}

    unwanted = [path for path in held if path not in wanted]
    manifest = board.manifest
    in_use = {f"{layout.PACK}/{name}" for name in manifest.pieces} if manifest else set()
    reusable = set(staged.values()) - set(unsent)
    litter = [path for path in unwanted if _within(path, (layout.PACK, layout.STAGING))]
    litter = [path for path in litter if path not in in_use and path not in reusable]
    old_pieces = [path for path in unwanted if path in in_use]
    old_modules = [path for path in unwanted if _within(path, (layout.FIRMWARE,))]

    pieces = [path for path in staged if _within(path, (layout.PACK,)) and path != layout.MANIFEST]
    # A new board runs nothing until main.py arrives, so that comes last.
    rest = sorted(
        staged.keys() - set(pieces), key=lambda path: (path == layout.MAIN, path == layout.MANIFEST, path)
    )
    switch = [("remove", path) for path in (*old_modules, *forget)] + [
        ("move", staged[path], path) for path in rest
    ]
    leftovers = [*old_pieces, *([layout.STAGING] if staged or layout.STAGING in board.names else [])]
    work = [
        *steps.batched(("remove", path) for path in (*erase, *litter)),
        *steps.writing(unsent.items()),
        *steps.batched(("move", staged[path], path) for path in pieces),
        *([Step(switch)] if switch else []),
        *steps.batched(("remove", path) for path in leftovers),
    ]

    def blocks(sizes: Iterable[int]) -> int:
        return sum(-(-size // (board.block_bytes - _POINTER_BYTES)) for size in sizes)

    short = (
        blocks(map(len, unsent.values()))
        + _SPARE_BLOCKS
        - board.free_blocks
        - blocks(held[path].size for path in litter)
    )
    known = bool(unsent) and not erase  # what erasing frees was not measured
    return Transfer(work, list(staged), max(short, 0) * board.block_bytes if known else 0)


def _staging_path(path: str) -> str:
    return f"{layout.STAGING}/{steps.digest(path.encode())}"


def _within(path: str, places: Sequence[str]) -> bool:
    return any(path == place or path.startswith(place + "/") for place in places)

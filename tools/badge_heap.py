"""Measures a badge's live heap, bytecode included, with the default table and 5,000 shared documents.

    python tools/badge_heap.py [--board NAME] [--micropython PROGRAM] [--limit KB]

Give it a 32-bit build of the unix port for the figures of a board: its objects have the same sizes.
"""

import argparse
import json
import tempfile
from pathlib import Path

from readalike import Table, boards
from readalike.pack import PackFiles, SharedDocument, TablePart, build_pack
from readalike.standins import simulation
from readalike.table import Digest
from readalike_badge import wire

DOCUMENTS = 5000
TEXTS = [
    f"This survey of {subject} reviews what is known of {subject}, how it is measured and what is open."
    for subject in (
        "galaxies and dark matter",
        "volcanoes and lava",
        "baroque violin music",
        "sourdough bread",
    )
]


def large_pack(documents: int = DOCUMENTS) -> tuple[PackFiles, list[bytes]]:
    """The pack, and frames that match it. A few texts are repeated, since only their number matters."""
    table = Table.default()
    digests = [digest for digest in table.digest(TEXTS) if isinstance(digest, Digest)]
    shared = [
        SharedDocument(f"A title of an ordinary length, number {number}", f"doi:10.0/{number}", [digest])
        for number, digest in enumerate(digests * (documents // len(digests)))
    ]
    pack = build_pack([TablePart(table.for_badge(), table.compile(digests))], shared)
    return pack, [bytes(wire.summaries_frame(table.id, [digest.summary for digest in digests]))]


def live_heap(
    pack: PackFiles, frames: list[bytes], board: str, micropython: str, limit: int = 0
) -> dict[str, int]:
    """Bytes at each stage of a day. With a limit, the day must pass in a heap of that many bytes."""
    with tempfile.TemporaryDirectory() as name:
        files, config, air = Path(name, "files"), Path(name, "board.json"), Path(name, "frames")
        simulation.lay_out(files, pack, micropython)
        config.write_bytes(boards.load(board).config())
        air.write_text("\n".join(frame.hex() for frame in frames))
        modules = [".".join(path.relative_to(files).with_suffix("").parts) for path in files.rglob("*.mpy")]
        other_driver = ".lcd" if "ssd1306" in config.read_text() else ".oled"
        unused = ("__", ".native", ".talks", other_driver)
        in_use = [name for name in modules if not any(part in name for part in unused)]
        script = Path(__file__).with_name("on_board") / "heap.py"
        played = simulation.play(script, files, config, air, limit, *in_use, micropython=micropython)
    if played.returncode:
        raise SystemExit(played.stdout + played.stderr)
    return dict(json.loads(played.stdout.splitlines()[-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    with_screen = [name for name in boards.names() if boards.load(name).has_display]
    parser.add_argument("--board", default="m5stickc-plus2", choices=with_screen)
    parser.add_argument("--micropython", default="micropython")
    parser.add_argument(
        "--limit", type=int, default=0, metavar="KB", help="fail unless the day fits in this heap"
    )
    options = parser.parse_args()
    for stage, size in live_heap(
        *large_pack(), options.board, options.micropython, options.limit * 1024
    ).items():
        print(f"{stage:12} {size / 1024:6.1f} KB")


if __name__ == "__main__":
    main()

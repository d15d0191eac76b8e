"""Renders the pictures of docs/badge.md from the bytes that the firmware sends to each kind of display."""

import tempfile
from pathlib import Path

import numpy as np

from readalike import boards
from readalike.standins import simulation
from readalike.standins.picture import Picture, read_dump

IMAGES = Path(__file__).parents[1] / "docs" / "images"
ENLARGED = {"m5stickc-plus2": 1, "heltec-v3": 2, "atoms3": 2}


def screens(files: Path, board: str) -> list[tuple[Picture, bytes]]:
    """Each page as the glass shows it, and the one-bit buffer that it was drawn in."""
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "board.json")
        config.write_bytes(boards.load(board).config())
        played = simulation.play(Path(__file__).with_name("on_board") / "screens.py", files, config)
    if played.returncode:
        raise SystemExit(played.stdout + played.stderr)
    rows = [line.split("\t") for line in played.stdout.splitlines() if line.startswith("screen")]
    return [(read_dump(bytes.fromhex(dump)), bytes.fromhex(buffer)) for _, _, dump, buffer in rows]


def sheet(pictures: list[Picture], times: int) -> Picture:
    tiles = [picture.pixels.repeat(times, 0).repeat(times, 1) for picture in pictures]
    tiles = [np.pad(tile, ((6, 6), (6, 6), (0, 0)), constant_values=110) for tile in tiles]
    return Picture(np.vstack([np.hstack(tiles[first : first + 4]) for first in range(0, len(tiles), 4)]))


def main() -> None:
    from badge_heap import large_pack

    IMAGES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as files:
        simulation.lay_out(Path(files), large_pack(documents=20)[0])
        for board, times in ENLARGED.items():
            pictures = [picture for picture, _ in screens(Path(files), board)]
            (IMAGES / f"screens-{board}.png").write_bytes(sheet(pictures, times).png())


if __name__ == "__main__":
    main()

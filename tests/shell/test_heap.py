import runpy
from pathlib import Path

from badge.synthetic import document, semantic_part, semantic_summary
from readalike.pack import build_pack
from readalike_badge import wire

MOST_BYTES = 150 * 1024  # on a 64-bit interpreter: a guard against growth. docs/badge.md has the figures.


def test_the_heap_does_not_grow_with_the_library(micropython):
    live_heap = runpy.run_path(Path(__file__).parents[2] / "tools/badge_heap.py")["live_heap"]
    frames = [bytes(wire.summaries_frame(b"semantic", [semantic_summary(0, 0)]))]
    small, large = (
        live_heap(
            build_pack([semantic_part()], [document(seed % 4, seed) for seed in range(count)]),
            frames,
            "m5stickc-plus2",
            micropython,
        )
        for count in (8, 5000)
    )
    assert 0 < large["matching"] < small["matching"] + 2048
    assert large["meeting"] < small["meeting"] + 2048 and large["meeting"] < MOST_BYTES
    assert large["afterwards"] < large["meeting"] - 4096  # the meeting's code is dropped

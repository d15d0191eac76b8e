"""Half an hour of the soak that tools/crowd_figures.py runs for a day."""

import json
import os
import subprocess
from dataclasses import asdict
from pathlib import Path

from readalike.simulation.assumptions import Assumptions
from readalike_badge.schedule_duty import INCOME, LISTEN_COST, OVERDRAFT, SAVINGS

ROOT = Path(__file__).parents[2]


def test_a_rogue_cannot_fill_the_heap_block_the_buttons_or_drain_the_cell(micropython):
    assumed = [f"{name}={value}" for name, value in asdict(Assumptions()).items()]
    command = [micropython, "tools/soak_badge.py", "tests/fixtures/pack-1", "15", "120", *assumed]
    environment = {**os.environ, "MICROPYPATH": str(ROOT / "firmware")}
    output = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, check=True).stdout
    spells = [json.loads(line) for line in output.splitlines()]
    total = {name: sum(spell[name] for spell in spells) for name in spells[0] if name != "rogue"}
    assert total["presses"] > 5 and 0 < total["waved_at"] <= 4
    assert total["received"] > 20_000 and 0 < total["alerts"] <= 6
    unasked_s = total["radio_s"] - 0.2 * total["presses"]  # the wearer's own waves are outside the allowance
    assert 1000 * LISTEN_COST * unasked_s < 1000 * INCOME * total["seconds"] + SAVINGS + OVERDRAFT
    assert max(spell["slowest_press_ms"] for spell in spells) < 600
    assert all(spell["presses_answered"] == spell["presses"] for spell in spells)
    heap = [spell["heap_bytes"] for spell in spells]
    assert max(heap[10:]) < max(heap[:10]) + 2048

"""Regenerates the tables and plots of docs/crowds.md: `python tools/crowd_figures.py [PART...]`.

The parts are `results`, `endurance`, `tuning`, `sensitivity` and `soak`. Together they take
about 40 minutes of one core. Each rewrites the text between its markers in the page.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields, replace
from functools import cache
from pathlib import Path
from typing import Any

from readalike import Table, boards, paths
from readalike.simulation.assumptions import Assumptions
from readalike.simulation.battery import C3, Usage
from readalike.simulation.crowd import Crowd
from readalike.simulation.outcome import Outcome, figures
from readalike.simulation.plots import draw
from readalike.simulation.scenarios import SCENARIOS
from readalike.simulation.searchlight import TUNED, Tuning
from readalike.simulation.shelf import Shelf

TOOLS = Path(__file__).parent
PAGE = TOOLS.parent / "docs" / "crowds.md"
SEEDS = range(10)
TUNING_SEED = 100  # none of those reported
HALL_TRIAL_MINUTES = 3
SMALL_HALL = 100  # badges, for the 35 runs of the sensitivity table

_SHORT_SLOTS = [Tuning(slot, 1, answers=True) for slot in (55, 70, 100, 150)]
_AMONG_FEW = [*_SHORT_SLOTS, Tuning(100, 3, answers=True), Tuning(100, 3), Tuning(70, 1)]
CANDIDATES = {
    "pair": _AMONG_FEW,
    "corridor": _AMONG_FEW,
    "hall": [Tuning(100, 1), Tuning(300, 3), Tuning(400, 3), Tuning(600, 3), Tuning(1200, 3, answers=True)],
}


@cache
def shelf() -> Shelf:
    return Shelf.from_corpus(Table.default())


def results() -> None:
    rows, lives = [], {}
    for scenario in SCENARIOS:
        runs: dict[str, list[Outcome]] = {"default": [], "searchlight": []}
        for seed in SEEDS:
            crowd = Crowd.gather(shelf(), scenario, seed)
            runs["default"].append(crowd.run())
            runs["searchlight"].append(crowd.run_searchlight(runs["default"][-1].currents_ma.mean()))
            print(scenario, seed, *(brief(figures(each[-1:])) for each in runs.values()), flush=True)
        rows += [[scenario, name, *summary(outcomes)] for name, outcomes in runs.items()]
        lives[scenario] = figures(runs["default"])["boards"]
        draw(
            runs,
            f"Modelled: {scenario}, {len(SEEDS)} seeds",
            PAGE.parent / "figures" / f"crowd-{scenario}.png",
        )
    heads = ["scenario", "schedule", "mA (worst seed)", "median, s (range of seeds)", "95% by, s", "pairs"]
    heads += ["found", "found, of those staying 5 min", "channel use (busiest minute)"]
    publish("results", heads, rows)
    cells = [
        [boards.load(name).title, life["cell_mah"]]
        + ["{current_ma:.1f} mA, {hours:.0f} h".format(**lives[scenario][name]) for scenario in SCENARIOS]
        for name, life in lives["hall"].items()
    ]
    publish("boards", ["board", "cell, mAh", *SCENARIOS], cells)


def summary(outcomes: list[Outcome]) -> list[str]:
    pooled, each = figures(outcomes), [figures([outcome]) for outcome in outcomes]
    medians = sorted((report["median_first_alert_s"] for report in each), key=lambda s: (s is None, s))
    return [
        f"{pooled['mean_current_ma']:.2f} ({max(report['mean_current_ma'] for report in each):.2f})",
        f"{delay(pooled['median_first_alert_s'])} ({delay(medians[0])} to {delay(medians[-1])})",
        delay(pooled["p95_first_alert_s"]),
        f"{pooled['matching_pairs']:,}",
        share(pooled["found_share"]),
        share(pooled["found_share_staying"]),
        f"{share(pooled['channel_use'])} ({share(pooled['busiest_minute_channel_use'])})",
    ]


def trial(scenario: str, seed: int) -> Crowd:
    """Pairs come in greater number, for a steadier median. The hall fills sooner, to save time."""
    sizes = {"pair": (300, 2), "corridor": (None, None), "hall": (None, HALL_TRIAL_MINUTES)}
    return Crowd.gather(shelf(), scenario, seed, *sizes[scenario])


def endurance() -> None:
    """Past the first changes of address, and in a hall larger than the driver's list of senders."""
    rows = []
    for badges, minutes in ((300, 30), (600, 10)):
        outcome = Crowd.gather(shelf(), "hall", 0, badges, minutes).run()
        report = figures([outcome])
        measures = [f"{report['mean_current_ma']:.2f}", delay(report["median_first_alert_s"])]
        measures += [share(report["found_share_staying"]), share(report["busiest_minute_channel_use"])]
        rows.append([badges, minutes, *measures, f"{report['soft_resets'] / badges:.1f}"])
    heads = ["badges", "minutes", "mA", "median, s", "found in 5 min", "busiest minute", "resets a badge"]
    publish("endurance", heads, rows)


def tuning() -> None:
    rows = []
    for scenario, candidates in CANDIDATES.items():
        crowd = trial(scenario, TUNING_SEED)
        current = 7.8 if scenario == "hall" else crowd.run().currents_ma.mean()  # as in the full ten minutes
        for candidate in candidates:
            report = figures([crowd.run_searchlight(current, candidate)])
            setting = [candidate.slot_ms, candidate.beacon_frames, "yes" if candidate.answers else "no"]
            measures = [delay(report["median_first_alert_s"]), share(report["channel_use"])]
            rows.append([scenario, *setting, *measures, "used" if candidate == TUNED[scenario] else ""])
            print(*rows[-1], flush=True)
    heads = ["scenario", "slot, ms", "frames a beacon", "answers", "median, s", "channel use", ""]
    publish("tuning", heads, rows)


def sensitivity() -> None:
    pair, hall = trial("pair", 0), Crowd.gather(shelf(), "hall", badges=SMALL_HALL)

    def measure(**change: float) -> list[str]:
        few, many = (figures([replace(c, assumed=Assumptions(**change)).run()]) for c in (pair, hall))
        cells = [f"{few['mean_current_ma']:.1f}", delay(few["median_first_alert_s"])]
        cells += [delay(few["p95_first_alert_s"]), f"{many['mean_current_ma']:.1f}"]
        cells += [delay(many["median_first_alert_s"]), share(many["found_share"]), share(many["channel_use"])]
        print(change, *cells, flush=True)
        return cells

    rows = [["all as assumed", "", *measure()]]
    for figure in fields(Assumptions):
        value = getattr(Assumptions(), figure.name)
        halved, doubled = (measure(**{figure.name: value * factor}) for factor in (0.5, 2))
        both = [" / ".join(cells) for cells in zip(halved, doubled, strict=True)]
        rows.append([f"`{figure.name}` = {value}", figure.metadata["meaning"], *both])
    heads = ["figure", "meaning", "pair: mA", "median, s", "95% by, s", "hall: mA", "median, s", "found"]
    publish("sensitivity", [*heads, "channel use"], rows)


def soak() -> None:
    assumed = Assumptions()
    with tempfile.TemporaryDirectory() as folder:
        Crowd.gather(shelf(), "pair", badges=2).wearers.packs[0].write(Path(folder))
        command = ["micropython", str(TOOLS / "soak_badge.py"), folder, "30", str(24 * 3600 // 30)]
        command += [f"{name}={value}" for name, value in asdict(assumed).items()]
        environment = {**os.environ, "MICROPYPATH": str(paths.shipped("firmware"))}
        output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    spells = [json.loads(line) for line in output.splitlines()]
    groups = {spell["rogue"]: [s for s in spells if s["rogue"] == spell["rogue"]] for spell in spells}
    groups |= {"first 12 hours": spells[:15], "last 12 hours": spells[15:], "whole day": spells}
    rows = []
    for name, group in groups.items():
        total = {key: sum(spell[key] for spell in group) for key in group[0] if key != "rogue"}
        usage = Usage(total["radio_s"], total["sending_s"], total["processor_s"])
        rows.append(
            [
                name,
                f"{total['received']:,}",
                f"{usage.current_ma(total['seconds'], C3, assumed.awake_ma):.2f}",
                f"{total['presses_answered']:,} of {total['presses']:,}",
                f"{max(spell['slowest_press_ms'] for spell in group):.0f}",
                total["alerts"],
                f"{max(spell['heap_bytes'] for spell in group) / 1024:.1f}",
            ]
        )
    heads = ["rogue", "frames read", "mA", "presses obeyed", "slowest, ms", "alerts", "most heap, KB"]
    publish("soak", heads, rows)


def delay(seconds: float | None) -> str:
    return "never" if seconds is None else f"{seconds:.1f}"


def share(value: float | None) -> str:
    return "none stay" if value is None else f"{value:.1%}"


def brief(report: dict[str, Any]) -> list[Any]:
    return [report[name] for name in ("mean_current_ma", "median_first_alert_s", "channel_use")]


def publish(name: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = ["| " + " | ".join(map(str, row)) + " |\n" for row in (heads, ["---"] * len(heads), *rows)]
    marked = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    page, count = marked.subn(lambda _: "".join(lines), PAGE.read_text(encoding="utf-8"))
    if count != 1:
        raise SystemExit(f"{PAGE} has no place marked for {name}.")
    paths.write_atomically(PAGE, page.encode())


if __name__ == "__main__":
    parts = {part.__name__: part for part in (results, endurance, tuning, sensitivity, soak)}
    if not set(sys.argv[1:]) <= set(parts):
        raise SystemExit(__doc__)
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()

"""Regenerates the tables and plots of docs/crowds.md. Each part rewrites the text between its markers."""

import argparse
import hashlib
import json
import os
import pickle
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cache, lru_cache, partial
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
SOAK_SPELLS = 30
# Searchlight fills the hall's channel, which is slow to simulate. Every pair has met by 240 s, so stopping
# here changes no delay of under a minute.
HALL_WATCHED_S = 300

_SHORT_SLOTS = [Tuning(slot, 1, answers=True) for slot in (55, 70, 100, 150)]
_AMONG_FEW = [*_SHORT_SLOTS, Tuning(100, 3, answers=True), Tuning(100, 3), Tuning(70, 1)]
CANDIDATES = {
    "pair": [Tuning(25, 1, answers=True), Tuning(40, 1, answers=True), *_AMONG_FEW],
    "corridor": _AMONG_FEW,
    "hall": [Tuning(100, 1), Tuning(300, 1), Tuning(300, 3), Tuning(600, 3), Tuning(1200, 3, answers=True)],
}
HALL_MA = 7.7  # what `default` draws in the full ten minutes, which the shorter trial cannot tell


@dataclass(frozen=True)
class Trial:
    scenario: str
    seed: int
    badges: int | None = None
    minutes: float | None = None
    sealed: bool = False
    resets: bool = False
    watched_s: float | None = None
    assumed: Assumptions = field(default_factory=Assumptions)
    searchlight: tuple[float, Tuning] | None = None  # its current, and how it spends that

    def against(self, default: Outcome, tuning: Tuning | None = None) -> "Trial":
        given = float(default.currents_ma.mean()), tuning or TUNED[self.scenario]
        return replace(self, searchlight=given, watched_s=HALL_WATCHED_S if self.scenario == "hall" else None)


Runner = Callable[[Sequence[Trial]], list[Outcome]]


@cache
def shelf() -> Shelf:
    return Shelf.from_corpus(Table.default())


@lru_cache(32)
def gathered(scenario: str, seed: int, badges: int | None, minutes: float | None) -> Crowd:
    return Crowd.gather(shelf(), scenario, seed, badges, minutes)


def simulate(kept: Path, trial: Trial) -> Outcome:
    path = kept / hashlib.sha256(repr(trial).encode()).hexdigest()[:16]
    if not path.exists():
        crowd = gathered(trial.scenario, trial.seed, trial.badges, trial.minutes)
        crowd = replace(crowd, assumed=trial.assumed, sealed=trial.sealed, resets=trial.resets)
        crowd = replace(crowd, watched_s=trial.watched_s)
        outcome = crowd.run_searchlight(*trial.searchlight) if trial.searchlight else crowd.run()
        paths.write_atomically(path, pickle.dumps(outcome))
        print(trial.scenario, trial.seed, trial.searchlight or "default", *brief(outcome), flush=True)
    return pickle.loads(path.read_bytes())


def results(run: Runner) -> None:
    rows, lives, plotted = [], {}, {}
    for scenario in SCENARIOS:
        trials = [Trial(scenario, seed) for seed in SEEDS]
        ours = run(trials)
        runs = {"default": ours, "searchlight": run(list(map(Trial.against, trials, ours)))}
        rows += [[scenario, name, *summary(outcomes, ours[0].seconds)] for name, outcomes in runs.items()]
        lives[scenario], plotted[scenario] = figures(ours)["boards"], runs
    heads = ["scenario", "schedule", "mA (range of seeds)", "median, s (range of seeds)", "pairs"]
    heads += ["95% by, s", "found", "found in 5 min, of those who stay", "channel use (busiest minute)"]
    publish("results", heads, rows)
    cells = [
        [boards.load(name).title, life["cell_mah"]]
        + ["{current_ma:.1f} mA, {hours:.0f} h".format(**lives[scenario][name]) for scenario in SCENARIOS]
        for name, life in lives["hall"].items()
    ]
    publish("boards", ["board", "cell, mAh", *SCENARIOS], cells)
    draw(plotted, f"Modelled, {len(SEEDS)} seeds pooled", PAGE.parent / "figures" / "crowds.png")


def summary(outcomes: list[Outcome], whole_s: float) -> list[str]:
    pooled, each = figures(outcomes), [figures([outcome]) for outcome in outcomes]
    medians = sorted((report["median_first_alert_s"] for report in each), key=lambda s: (s is None, s))
    currents = [report["mean_current_ma"] for report in each]
    later = [delay(pooled["p95_first_alert_s"]), share(pooled["found_share"])]
    later.append(share(pooled["found_share_staying"]))
    return [
        f"{pooled['mean_current_ma']:.2f} ({min(currents):.2f} to {max(currents):.2f})",
        f"{delay(pooled['median_first_alert_s'])} ({delay(medians[0])} to {delay(medians[-1])})",
        f"{pooled['matching_pairs']:,}",
        *(later if outcomes[0].seconds == whole_s else ["-"] * len(later)),
        f"{share(pooled['channel_use'])} ({share(pooled['busiest_minute_channel_use'])})",
    ]


def endurance(run: Runner) -> None:
    """Past the first changes of address, in a larger hall, and where the driver forces resets."""
    halls = {
        "300 badges with a group key, 20 minutes": Trial("hall", 0, 300, 20, sealed=True),
        "500 badges, 10 minutes": Trial("hall", 0, 500, 10),
    }
    for ms in (Assumptions.reset_ms * factor for factor in (0.5, 1, 2)):
        trial = Trial("hall", 0, 300, 7, resets=True, assumed=Assumptions(reset_ms=ms))
        halls[f"300 badges that need resets, 7 minutes, `reset_ms` = {ms:g}"] = trial
    rows = []
    for name, outcome in zip(halls, run(list(halls.values())), strict=True):
        report = figures([outcome])
        staying, busiest = share(report["found_share_staying"]), share(report["busiest_minute_channel_use"])
        resets = report["soft_resets"] / len(outcome.usages)
        rows.append([name, *brief(outcome)[:2], staying, busiest, f"{resets:.1f}"])
    print(as_table(["hall", "mA", "median, s", "found in 5 min", "busiest minute", "resets a badge"], rows))


def tuning(run: Runner) -> None:
    """Pairs come in greater number, for a steadier median. The hall fills sooner, to save time."""
    rows = []
    for scenario, size in (("pair", (300, 2)), ("corridor", (100, 10)), ("hall", (300, 2))):
        trial, candidates = Trial(scenario, TUNING_SEED, *size), CANDIDATES[scenario]
        current = HALL_MA if scenario == "hall" else float(run([trial])[0].currents_ma.mean())
        outcomes = run([replace(trial, searchlight=(current, candidate)) for candidate in candidates])
        for candidate, outcome in zip(candidates, outcomes, strict=True):
            setting = [candidate.slot_ms, candidate.beacon_frames, "yes" if candidate.answers else "no"]
            rows.append([scenario, *setting, *brief(outcome), "used" * (candidate == TUNED[scenario])])
    heads = ["scenario", "slot, ms", "frames a beacon", "answers", "mA", "median, s", "channel use", ""]
    publish("tuning", heads, rows)


def sensitivity(run: Runner) -> None:
    """With a group key, so that its cost counts too."""
    trials = Trial("pair", 0, 120, 2, sealed=True), Trial("hall", 0, 50, 3, sealed=True)

    def measure(**change: float) -> list[str]:
        few, many = run([replace(trial, assumed=Assumptions(**change)) for trial in trials])
        return [*brief(few)[:2], delay(figures([few])["p95_first_alert_s"]), *brief(many)]

    rows = [["all as assumed", "", *measure()]]
    for figure in fields(Assumptions):
        if figure.name == "reset_ms":  # no small hall needs a reset: see `endurance`
            continue
        value = getattr(Assumptions(), figure.name)
        halved, doubled = (measure(**{figure.name: value * factor}) for factor in (0.5, 2))
        both = [" / ".join(cells) for cells in zip(halved, doubled, strict=True)]
        rows.append([f"`{figure.name}` = {value}", figure.metadata["meaning"], *both])
    heads = ["figure", "meaning", "pair: mA", "median, s", "95% by, s", "hall: mA", "median, s"]
    publish("sensitivity", [*heads, "channel use"], rows)


def soak(_run: Runner) -> None:
    assumed = Assumptions()
    with tempfile.TemporaryDirectory() as folder:
        gathered("pair", 0, 2, None).wearers.packs[0].write(Path(folder))
        command = ["micropython", str(TOOLS / "soak_badge.py"), folder]
        command += [str(SOAK_SPELLS), str(24 * 3600 // SOAK_SPELLS)]
        command += [f"{name}={value}" for name, value in asdict(assumed).items()]
        environment = {**os.environ, "MICROPYPATH": str(paths.shipped("firmware"))}
        output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    spells = [json.loads(line) for line in output.splitlines()]
    groups = {spell["rogue"]: [s for s in spells if s["rogue"] == spell["rogue"]] for spell in spells}
    noon = SOAK_SPELLS // 2
    groups |= {"first 12 hours": spells[:noon], "last 12 hours": spells[noon:], "whole day": spells}
    heads = [
        "rogue",
        "frames read",
        "mA",
        "presses obeyed",
        "slowest, ms",
        "alerts",
        "waves let in",
        "most heap, KB",
    ]
    publish("soak", heads, ([name, *soaked(group, assumed)] for name, group in groups.items()))


def soaked(spells: list[dict[str, Any]], assumed: Assumptions) -> list[object]:
    total = {key: sum(spell[key] for spell in spells) for key in spells[0] if key != "rogue"}
    usage = Usage(total["radio_s"], total["sending_s"], total["processor_s"])
    return [
        f"{total['received']:,}",
        f"{usage.current_ma(total['seconds'], C3, assumed.awake_ma):.2f}",
        f"{total['presses_answered']:,} of {total['presses']:,}",
        f"{max(spell['slowest_press_ms'] for spell in spells):.0f}",
        total["alerts"],
        total["waved_at"],
        f"{max(spell['heap_bytes'] for spell in spells) / 1024:.1f}",
    ]


def delay(seconds: float | None) -> str:
    return "never" if seconds is None else f"{seconds:.1f}"


def share(value: float | None) -> str:
    return "none stay" if value is None else f"{value:.1%}"


def brief(outcome: Outcome) -> list[str]:
    report = figures([outcome])
    current = f"{report['mean_current_ma']:.2f}"
    return [current, delay(report["median_first_alert_s"]), share(report["channel_use"])]


def as_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "".join("| " + " | ".join(map(str, row)) + " |\n" for row in (heads, ["---"] * len(heads), *rows))


def publish(name: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    marked = re.compile(f"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    page, count = marked.subn(lambda _: as_table(heads, rows), PAGE.read_text(encoding="utf-8"), count=1)
    if not count:
        raise SystemExit(f"{PAGE} has no place marked for {name}.")
    paths.write_atomically(PAGE, page.encode())


def main() -> None:
    parts = {part.__name__: part for part in (results, endurance, tuning, sensitivity, soak)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep and reuse runs; empty it when code or table change"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(args.jobs) as pool:
        kept = args.keep or Path(scratch)
        kept.mkdir(parents=True, exist_ok=True)
        for chosen in args.parts:
            parts[chosen](lambda trials: list(pool.map(partial(simulate, kept), trials)))


if __name__ == "__main__":
    main()

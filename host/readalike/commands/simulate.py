"""Model a crowd of badges, each running the real firmware core: time to first alert, battery and airtime."""

import argparse
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from readalike.commands import options
from readalike.errors import ReadalikeError, require
from readalike.simulation.assumptions import Assumptions
from readalike.terminal import counted, note, print_json

_PLOT_KINDS = (".png", ".svg", ".pdf")
_SHORT_RUN = "\nA badge listens hard on reaching a crowd, so a run under 10 minutes overstates the current."


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--scenario", choices=("pair", "corridor", "hall"), default="pair", help="(if omitted: pair)")
    add(
        "--schedule",
        choices=("default", "searchlight", "always-on"),
        default="default",
        help="searchlight runs default first, and is given at least the charge that it used",
    )
    add("--seed", type=int, default=0, help="the same seed gives the same run")
    add("--badges", type=int, help="(if omitted: 200 in pairs, 100 in the corridor, 300 in the hall)")
    add("--minutes", type=float, help="simulated time (if omitted: 4 for pairs, otherwise 10)")
    add("--shares", type=int, default=20, help="documents that each badge shares (if omitted: 20)")
    add("--sealed", action="store_true", help="the badges use a group key, which costs bytes and time")
    add("--corpus", type=Path, nargs="+", default=[], help="wearers' documents (if omitted: arXiv abstracts)")
    assumed = ", ".join(f"{figure.name}={figure.default}" for figure in fields(Assumptions))
    add("--assume", action="append", default=[], metavar="NAME=NUMBER", help=f"change one of: {assumed}")
    add("--plot", type=Path, metavar="FILE", help="draw the run into a .png, .svg or .pdf file")
    options.add_table(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    assumed = Assumptions().changed(args.assume)
    require("simpy", "simulate")
    if args.plot:
        _check_plot(args.plot)
    from readalike.simulation.crowd import Crowd, check_size
    from readalike.simulation.outcome import figures
    from readalike.simulation.shelf import Shelf
    from readalike.table.base import Table

    badges, minutes = check_size(args.scenario, args.badges, args.minutes)
    table = Table.load(args.table)
    shelf = Shelf.from_corpus(table, args.corpus)
    wearing = {"sealed": args.sealed, "shares": args.shares}
    crowd = Crowd.gather(shelf, args.scenario, args.seed, badges, minutes, assumed, **wearing)
    outcome = crowd.run(args.schedule)
    asked = {"scenario": args.scenario, "schedule": args.schedule, "seed": args.seed, "table": table.name}
    asked |= {"badges": badges, "minutes": minutes, **wearing}
    report = asked | figures([outcome]) | {"assumed": asdict(assumed)}
    if args.json:
        print_json(report)
    else:
        print("\n".join(_lines(report)))
    if args.plot:
        from readalike.simulation.plots import draw

        draw({args.scenario: {args.schedule: [outcome]}}, _heading(report), args.plot)
        note(f"Wrote {args.plot}.")


def _check_plot(path: Path) -> None:
    """Before the run, which can take minutes."""
    require("matplotlib", "plots")
    if path.suffix.lower() not in _PLOT_KINDS:
        raise ReadalikeError(
            f"{path} is no kind of plot. End its name with one of: {', '.join(_PLOT_KINDS)}."
        )
    if not path.parent.is_dir():
        raise ReadalikeError(f"There is no folder {path.parent}. Make it, or choose another for --plot.")


def _heading(report: dict[str, Any]) -> str:
    return (
        "Modelled: {scenario}, {badges:,} badges, {minutes:g} min, {schedule} schedule, seed {seed}".format(
            **report
        )
    )


def _lines(report: dict[str, Any]) -> list[str]:
    def delay(name: str) -> str:
        return "never" if report[name] is None else f"{report[name]:.1f} s"

    rows = {"Matching pairs": "none met; try more --badges or --minutes"}
    if pairs := report["matching_pairs"]:
        rows["Matching pairs"] = f"{pairs:,} met, {report['found_share']:.1%} found"
        if stayers := report["staying_pairs"]:
            rows["Stayed 5 minutes"] = (
                f"{counted(stayers, 'pair')}, {report['found_share_staying']:.1%} found"
            )
        rows["First alert"] = f"median {delay('median_first_alert_s')}, 95% by {delay('p95_first_alert_s')}"
    rows["Channel use"] = "{channel_use:.1%}; {busiest_minute_channel_use:.1%} in the busiest minute".format(
        **report
    )
    rows["Current, C3 chip"] = "{mean_current_ma:.1f} mA; {highest_current_ma:.1f} mA at most".format(
        **report
    )
    lives = [
        "  {:<18}{current_ma:5.1f} mA  {hours:5.1f} h on {cell_mah} mAh".format(name, **life)
        for name, life in report["boards"].items()
    ]
    return [
        _heading(report),
        "",
        *(f"  {name:<18}{value}" for name, value in rows.items()),
        "",
        "Whole boards, with six alerts an hour:",
        *lives,
        *([_SHORT_RUN] if report["scenario"] != "pair" and report["minutes"] < 10 else []),
    ]

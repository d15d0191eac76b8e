"""From a programme to alerts: flashes virtual badges in one command, picks talks on each, and lets them meet.

    python tools/rehearse_event.py PROGRAMME [--badges 20]

Wearers come in groups of four who pick two talks each from one track. The last wearer picks nothing.
An alert is judged by its talk's track, and by the interests that the host compiles from the same picks.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from readalike import cli
from readalike.device import layout, ports, virtual
from readalike.device.console import Console
from readalike.events.file import Event
from readalike.picking import Programme
from readalike_badge.shell import records

BOARDS = ("heltec-v3", "m5stickc-plus2", "atoms3")
GROUP = 4
TAP, HOLD = "short", "long"
_ENOUGH = 0.9  # a badge and the host may differ on a talk that lies at the threshold


@dataclass(frozen=True)
class Wearer:
    picks: Sequence[int]
    alerts: Sequence[int]  # the talks that raised one
    expected: Sequence[int]  # the others' talks that the host's interests match, the best first


def presses(programme: Programme, picks: Sequence[int]) -> Iterator[str]:
    """From the page that a new badge starts with, to talks of one track."""
    before, talks = next(each for each in enumerate(programme.tracks()) if picks[0] in each[1][1])
    yield from [TAP] * (1 + before) + [HOLD]
    place = talks[1].start
    for talk in sorted(picks):
        yield from [TAP] * (talk - place) + [HOLD, HOLD]
        place = talk


def pick_by_button(port_name: str, programme: Programme, picks: Sequence[int]) -> None:
    with ports.attach(port_name) as port, Console(port) as console:
        console.status()
        time.sleep(1.1)  # a hold that comes sooner is taken for a slip
        for press in presses(programme, picks):
            console.ask(f"press {press}\nstatus", "status")
        if not any(event.get("shared") == len(picks) for event in console.events(15)):
            raise SystemExit(f"The presses on {port_name} did not pick its talks.")


def found_by(number: int) -> list[bytes]:
    inbox = virtual.folder_of(str(number)) / "flash" / layout.INBOX[1:]
    finds = records.read_inbox(inbox.read_bytes()) if inbox.exists() else []
    return [bytes.fromhex(find["summary"]) for find in finds if find["kind"] == "alert"]


def rehearse(event_file: Path, badges: int, board: str, patience_s: float) -> tuple[Programme, list[Wearer]]:
    flash = ["flash", "--all", "--event", str(event_file), "--port", f"virtual:1-{badges}", "--board", board]
    if cli.main(flash):
        raise SystemExit("The badges could not be flashed.")
    event, random = Event.load(event_file), np.random.default_rng(0)
    programme = Programme(event.table, event.talks)
    tracks = sorted((talks for _, talks in programme.tracks() if len(talks) > 1), key=len, reverse=True)
    picks = [
        random.choice(tracks[number // GROUP % len(tracks)], 2, replace=False).tolist()
        for number in range(badges - 1)
    ]
    for number, own in enumerate(picks, 1):
        pick_by_button(f"virtual:{number}", programme, own)
    picks.append([])

    summaries = [talk.digest.summary for talk in programme.talks]
    expected = []
    for own in picks:
        interests = event.table.compile([programme.talks[talk].digest for talk in own])
        scores = {
            talk: interests.score(summaries[talk]) for other in picks if other is not own for talk in other
        }
        expected.append(
            sorted((t for t in scores if scores[t] >= interests.threshold), key=lambda t: -scores[t])
        )
    with ExitStack() as hall:
        for number in range(1, badges + 1):
            hall.enter_context(virtual.VirtualBoard(str(number)))
        deadline = time.monotonic() + patience_s
        while time.monotonic() < deadline and not all(found_by(n) for n, e in enumerate(expected, 1) if e):
            time.sleep(1)
    alerts = [[summaries.index(found) for found in found_by(number)] for number in range(1, badges + 1)]
    return programme, [Wearer(*each) for each in zip(picks, alerts, expected, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programme")
    parser.add_argument("--badges", type=int, default=20)
    parser.add_argument("--board", choices=BOARDS, default=BOARDS[0])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["READALIKE_HOME"] = folder
        table, event = Path(folder, "programme.table"), Path(folder, "programme.event")
        for command in (
            ["train", options.programme, "-o", table],
            ["event", "create", "--table", table, "-o", event],
        ):
            if cli.main([str(word) for word in command]):
                raise SystemExit(1)
        programme, wearers = rehearse(event, options.badges, options.board, 100)
    rows = [talk.row for talk in programme.talks]
    for number, wearer in enumerate(wearers, 1):
        picked, alerted = (
            [rows[talk].title[:40] for talk in talks] for talks in (wearer.picks, wearer.alerts)
        )
        print(f"{number:2} picked {picked}, alerted by {alerted}")
    alerts = [(wearer, talk) for wearer in wearers for talk in wearer.alerts]
    due = [wearer for wearer in wearers if wearer.expected]
    reached = sum(bool(wearer.alerts) for wearer in due)
    agreed = sum(talk in wearer.expected for wearer, talk in alerts)
    on_track = sum(rows[talk].topic in {rows[own].topic for own in wearer.picks} for wearer, talk in alerts)
    print(f"Alerted: {reached} of the {len(due)} that the host would alert.")
    print(f"Of {len(alerts)} alerts, the host agrees with {agreed}; {on_track} are from the wearer's track.")
    if not due or reached < _ENOUGH * len(due) or min(agreed, on_track) < _ENOUGH * len(alerts):
        raise SystemExit(f"Missed: each of these shares should be at least {_ENOUGH:.0%}.")


if __name__ == "__main__":
    main()

"""Count what flashes and syncs send, with the real mpremote and a virtual board, for docs/flashing.md."""

import os
import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from readalike import paths
from readalike.device import ports, virtual
from readalike.device.dialogue import Dialogue
from readalike.device.flash import Options, flash_badge
from readalike.device.link import Link
from readalike.device.packing import OwnLibrary
from readalike.device.sources import ReadyPack
from readalike.device.sync import Report, sync_badge
from readalike.finds.heard import Heard
from readalike.library import Library
from readalike.library.adding import add_paths
from readalike.pack import SharedDocument, TablePart, build_pack
from readalike.table import Table
from readalike_badge.shell.storage import Folder, Inbox

QUIET = Dialogue(agree=True)
FINDS_A_DAY = 50


def one_owner(port: ports.Port, library: Library) -> Iterator[tuple[str, Report]]:
    documents = sorted((paths.DATA / "demo").glob("*/*.md"))

    def add(files: list[Path]) -> None:
        add_paths(library, files)
        library.share(record.id for record in library.records())

    def sync() -> Report:
        return sync_badge(Link(port), OwnLibrary(library, QUIET), QUIET)

    add(documents[2:])
    first = flash_badge(Link(port), OwnLibrary(library, QUIET), QUIET, Options())
    yield f"First flash, {first.status['shared']} shared documents", first
    yield "Sync, nothing changed", sync()
    add(documents[1:])
    yield "Sync, one more document", sync()
    live_a_day(library)
    yield f"Daily sync: {FINDS_A_DAY} finds and a new crowd", sync()
    with Heard.changing() as heard:
        heard.note_tables([Table.load("paper").id.hex()])
    yield "Sync that adds the `paper` table", sync()
    add(documents)
    yield "Sync, one more document, both tables", sync()


def live_a_day(library: Library) -> None:
    """Write what a badge would have: finds, and a full sample of the crowd."""
    chance, table = random.Random(0), library.table()
    data = Folder(str(virtual.folder_of("default") / "flash" / "data"))
    own = library.digests()
    crowd = [chance.choice(own)[1].summary[:4] + chance.randbytes(26) for _ in range(512)]
    data.store_crowd(table.id, list(enumerate(crowd)))
    inbox = Inbox(data)
    for summary in crowd[:FINDS_A_DAY]:
        inbox.add(
            {"kind": "alert", "topic": "Astronomy", "keywords": table.reveals(summary, 3), "score": 1234}
            | {"own_document": own[0][0].title, "own_summary": summary.hex(), "summary": summary.hex()}
            | {
                "table": table.id.hex(),
                "address": bytes(6).hex(),
                "margin": 123,
                "rssi": -60,
                "match": 1234567,
            }
            | {"private": False, "pretend": False, "session": 1, "uptime_s": 12345}
        )


def largest_library(port: ports.Port, library: Library) -> Iterator[tuple[str, Report]]:
    """Its documents are the real ones again and again, with random masks and titles of random words."""
    chance, table = random.Random(0), library.table()
    own, on_badge = [digest for _, digest in library.digests()], table.for_badge()
    shared = []
    for number in range(5000):
        digest = chance.choice(own)
        digest = replace(digest, summary=digest.summary[:4] + chance.randbytes(26))
        digest = replace(digest, keywords=tuple(chance.sample(range(len(on_badge.vocabulary)), 16)))
        title = " ".join(chance.choices(on_badge.vocabulary, k=9))
        shared.append(SharedDocument(title, f"https://doi.org/10.1234/example.{number}", [digest]))
    before = ReadyPack(build_pack([TablePart(on_badge, table.compile(own[1:]))], shared[1:]))
    yield "First flash, 4,999 shared documents", flash_badge(Link(port), before, QUIET, Options())
    after = ReadyPack(build_pack([TablePart(on_badge, table.compile(own))], shared))
    yield "Sync, the 5,000th document", sync_badge(Link(port), after, QUIET)


def main() -> None:
    print(
        "| job | files written | sent | received | round trips | modelled time |\n|---|---|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as home:
        os.environ["READALIKE_HOME"] = home
        with Library.open() as library:
            for name, jobs in (("virtual", one_owner), ("virtual:largest", largest_library)):
                with ports.attach(name) as port:
                    for job, report in jobs(port, library):
                        used = report.traffic
                        sizes = " | ".join(
                            f"{size / 1024:,.1f} KB" for size in (used.written, used.sent, used.received)
                        )
                        print(
                            f"| {job} | {sizes} | {used.round_trips} | {used.modelled_s:.0f} s |", flush=True
                        )


if __name__ == "__main__":
    main()

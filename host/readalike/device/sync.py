"""A sync: fetch what the badge found, send what changed, and see it start."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from readalike.device import firmware, images, layout, survey, transfer
from readalike.device.console import Event, no_answer
from readalike.device.dialogue import Dialogue
from readalike.device.link import Link, Traffic, flash_full
from readalike.device.sources import PackSource, Received
from readalike.device.survey import Survey
from readalike.errors import ReadalikeError
from readalike.pack import read_manifest
from readalike_badge.shell import records


class Declined(ReadalikeError):
    """A question was answered with no, or could not be asked. The board is as it was."""


@dataclass
class Report:
    port: str
    traffic: Traffic
    badge: str = ""
    installed: str = ""  # the MicroPython image, if one was written
    new_finds: int = 0
    kept_apart: Path | None = None  # where the finds went, if not to the owner's inbox
    changed: set[str] = field(default_factory=set)  # paths on the board
    status: Event = field(default_factory=dict)

    @property
    def flashed(self) -> bool:
        """Whether more changed than the note of which finds are fetched."""
        return bool(self.changed - {layout.ACKNOWLEDGED})

    def count(self, received: Received) -> None:
        self.new_finds += received.new
        self.kept_apart = received.kept_apart or self.kept_apart


@contextmanager
def visiting(link: Link) -> Iterator[Report]:
    """However a job ends, the board is not left stopped."""
    try:
        yield Report(link.port.name, link.traffic)
    finally:
        link.release()


def sync_badge(link: Link, source: PackSource, dialogue: Dialogue) -> Report:
    with visiting(link) as report:
        seen = survey_badge(link, source)
        if not seen.runs_our_code:
            raise ReadalikeError(
                f"The badge on {link.port.name} has a MicroPython that this firmware does not run on. "
                "Run 'readalike flash'."
            )
        ask_if_anothers(link, seen, source, dialogue)
        update(link, seen, source, dialogue, report)
    return report


def survey_badge(link: Link, source: PackSource) -> Survey:
    if not link.knock():
        raise no_answer(link.port)
    seen = look(link, source)
    if not seen.is_badge:
        raise ReadalikeError(f"The board on {link.port.name} is not a badge yet. Run 'readalike flash'.")
    return seen


def look(link: Link, source: PackSource) -> Survey:
    seen = link.persist(lambda: survey.take(link, source.known_crowds()))
    if not link.port.virtual:
        images.chip_in(seen.machine)
    return seen


def is_anothers(seen: Survey, source: PackSource) -> bool:
    return seen.is_badge and seen.owner not in ("", source.owner)


def ask_if_anothers(link: Link, seen: Survey, source: PackSource, dialogue: Dialogue) -> None:
    if not is_anothers(seen, source):
        return
    whose = (
        "belongs to another library"
        if seen.owner
        else "has a damaged or newer pack, and may be someone else's"
    )
    fact = f"The badge on {link.port.name} {whose}"
    if not dialogue.confirm(f"{fact}. Save its finds apart, and replace what it carries?"):
        raise Declined(f"{fact}, so nothing was changed. To take it over, pass --yes.")


def collect(seen: Survey, source: PackSource, report: Report) -> int:
    """Store a badge's finds where they belong. Returns the number of the last entry that is now safe."""
    harvest = seen.harvest()
    report.badge = seen.serial
    report.count(source.receive_anothers(harvest) if is_anothers(seen, source) else source.receive(harvest))
    return harvest.last_number


def update(
    link: Link,
    seen: Survey,
    source: PackSource,
    dialogue: Dialogue,
    report: Report,
    wiring: bytes | None = None,
) -> None:
    """Bring a board that has MicroPython up to date, and start it. All questions have been asked."""
    surveys = [seen]

    def attempt() -> bytes:
        now = surveys.pop() if surveys else survey.take(link, source.known_crowds())
        if now.serial != seen.serial:
            raise ReadalikeError(
                f"Another board has taken the place of that on {link.port.name}. Run this again."
            )
        last_number = collect(now, source, report)
        pack = source.pack()
        wanted = {
            **firmware.files(firmware.processor_of(now.mpy)),
            **({layout.BOARD: wiring} if wiring else {}),
            # The badge drops its own entries up to this one, so a find made since the survey survives.
            **({layout.ACKNOWLEDGED: records.acknowledgement(last_number)} if last_number else {}),
            **{f"{layout.PACK}/{name}": data for name, data in pack.pieces.items()},
            layout.MANIFEST: pack.manifest,
        }
        # Nobody's badge passes from hand to hand, and one wearer's choices must not reach the next.
        forget = () if source.owner and now.owner == source.owner else _personal(now)
        planned = transfer.plan(now, wanted, erase=now.foreign_names, forget=forget)
        if planned.short_bytes:
            raise flash_full(link.port, planned.short_bytes)
        report.changed.update(planned.changed)
        if planned.steps:
            with dialogue.progress("Copying to the badge", len(planned.steps) + 1) as advance:
                link.call(planned.steps, advance, serial=now.serial)
        return read_manifest(pack.manifest).id

    pack_id = link.persist(attempt)
    report.status = link.start()
    if problem := report.status.get("problem"):
        raise ReadalikeError(f"Everything was copied, but the badge on {link.port.name} says: {problem}")
    if report.status.get("pack") != pack_id.hex():
        raise ReadalikeError(
            f"The badge on {link.port.name} runs with another pack. Press reset and sync again."
        )


def _personal(seen: Survey) -> Sequence[str]:
    """What the last owner leaves behind, apart from the inbox, which the badge empties itself."""
    kept = (layout.INBOX, layout.ACKNOWLEDGED)
    return [path for path in seen.files if path.startswith(layout.DATA + "/") and path not in kept]

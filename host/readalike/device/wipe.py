"""Erasing everything personal from a badge. Its firmware stays, and its finds are saved first."""

from readalike.device import layout, steps, survey, sync
from readalike.device.dialogue import Dialogue
from readalike.device.link import Link
from readalike.device.sources import PackSource
from readalike.device.sync import Declined, Report
from readalike.errors import ReadalikeError

OVERWRITE_S = 240.0  # the badge writes over all its free flash before it answers


def wipe_badge(link: Link, source: PackSource, dialogue: Dialogue) -> Report:
    with sync.visiting(link) as report:
        seen = sync.survey_badge(link, source)
        whose = ", which belongs to another library" if sync.is_anothers(seen, source) else ""
        if not dialogue.confirm(f"Erase the documents, interests, finds and key on {link.port.name}{whose}?"):
            raise Declined(f"Nothing was erased on {link.port.name}. To wipe the badge, pass --yes.")

        def attempt() -> None:
            # The badge may have run, and found more, while the question was open.
            sync.collect(survey.take(link, source.known_crowds()), source, report)
            # Removing comes first: a full flash has no room even for the empty file.
            calls = [("remove", layout.STAGING), ("remove", layout.PACK), ("remove", layout.DATA)]
            (marker,) = steps.writing([(layout.WIPING, b"")])
            link.call([steps.Step([*calls, *marker.calls])], serial=seen.serial)

        link.persist(attempt)
        dialogue.tell("The badge is overwriting its free flash, which can take a minute or two.")
        report.status = link.start(OVERWRITE_S)
        if report.status.get("pack"):
            raise ReadalikeError(
                f"The badge on {link.port.name} still holds a pack. Run 'readalike wipe' again."
            )
    return report

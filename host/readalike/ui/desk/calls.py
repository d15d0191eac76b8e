"""The desk page's requests. The event's key goes into packs, and never to the page."""

import threading
from dataclasses import replace

import numpy as np

from readalike.documents.publication import doi_in, public_link
from readalike.errors import ReadalikeError
from readalike.events.file import Event
from readalike.finds import Find
from readalike.finds.store import joined
from readalike.standins.picture import Picture
from readalike.terminal import inert
from readalike.ui import finds
from readalike.ui.api import Fields, Handlers, image_address
from readalike.ui.desk.attendee import OWNER_PREFIX, Attendee, Choice, Reader
from readalike.ui.desk.counter import Counter
from readalike_badge.talks import qr
from readalike_badge.talks.finds import content

LIMITS = {"choices": 20, "title": 300, "abstract": 10_000, "link": 190, "contact": 160}
_QUIET_CELLS = 4  # the margin that the QR standard asks for


class Desk:
    def __init__(self, event: Event, counter: Counter) -> None:
        self._event, self._talks, self._counter = event, event.talks, counter
        self._table_file = event.table.to_bytes()
        self._attendee: Attendee | None = None
        self._changing = threading.Lock()

    def calls(self) -> Handlers:
        return {
            "begin": self._begin,
            "preview": self._preview,
            "hand-out": self._hand_out,
            "forget": self._forget,
            "read": self._read,
            "wipe": self._wipe,
            "progress": self._progress,
        }

    def rehearse(self) -> None:
        """Fail now, and not in front of the first attendee, if the table cannot read texts here."""
        Reader(self._event.table).warm_up()

    def close(self, visit: str | None = None) -> None:
        """End that visit, or whichever is under way."""
        with self._changing:
            if self._attendee and visit in (None, self._attendee.owner):
                self._attendee.forget()
                self._attendee = None

    def _begin(self, _: Fields) -> object:
        with self._changing:
            if self._attendee:
                self._attendee.forget()
            attendee = self._attendee = Attendee(self._table_file)
        talks = [
            {"title": inert(talk.title), "track": inert(talk.track or talk.topic), "usable": bool(talk.topic)}
            for talk in self._talks
        ]
        return {"visit": attendee.owner, "event": self._event.name, "talks": talks, "limits": LIMITS}

    def _visitor(self, fields: Fields) -> Attendee:
        if not (attendee := self._attendee) or attendee.owner != fields.get("visit", str):
            raise ReadalikeError("This visit has ended, or the desk is open in another tab. Start again.")
        return attendee

    def _preview(self, fields: Fields) -> object:
        return self._visitor(fields).ask(Reader.preview, self._choices(fields))

    def _hand_out(self, fields: Fields) -> object:
        attendee = self._visitor(fields)
        settings = replace(
            self._event.settings,
            contact=inert(fields.text("contact", LIMITS["contact"])),
            strictness=fields.text("strictness", 20) or "normal",
        )
        self._counter.hand_out(attendee.ask(Reader.pack, self._choices(fields), settings, attendee.owner))
        self.close(attendee.owner)
        return {}

    def _forget(self, fields: Fields) -> object:
        self.close(fields.get("visit", str))
        return {}

    def _choices(self, fields: Fields) -> list[Choice]:
        if len(given := fields.each("choices", dict)) > LIMITS["choices"]:
            raise ReadalikeError(f"The desk takes {LIMITS['choices']} talks and papers. Remove some.")
        return [self._talk(Fields(one)) if "talk" in one else _paper(Fields(one)) for one in given]

    def _talk(self, fields: Fields) -> Choice:
        number = fields.get("talk", int)
        if not (0 <= number < len(self._talks) and (talk := self._talks[number]).topic):
            raise ReadalikeError("That talk cannot be chosen. Start again.")
        return Choice(talk.title, talk.full_text, talk.link, fields.get("shared", bool))

    def _read(self, _: Fields) -> object:
        seen = self._counter.read()
        entries = seen.harvest().finds
        found = joined(entries)
        return {
            "badge": seen.serial,
            "entries": [entry.id for entry in entries],
            "own_library": bool(seen.owner and not seen.owner.startswith(OWNER_PREFIX)),
            "finds": [finds.shown(find) | {"code": _code(find)} for find in reversed(found)],
            "files": finds.files(found),
        }

    def _wipe(self, fields: Fields) -> object:
        self._counter.wipe(fields.get("badge", str), fields.each("handed_over", str))
        return {}

    def _progress(self, _: Fields) -> object:
        progress = self._counter.progress
        return {"message": inert(progress.message), "share": progress.share}


def _paper(fields: Fields) -> Choice:
    title, abstract, link = (fields.text(name, LIMITS[name]) for name in ("title", "abstract", "link"))
    address = public_link(link) or (f"https://doi.org/{doi}" if (doi := doi_in(link)) else "")
    return Choice(inert(title), f"{title}\n{abstract}", address, fields.get("shared", bool))


def _code(find: Find) -> str:
    """The QR code that the badge itself would show."""
    cells, side = qr.encode(content(finds.shown(find)))
    dark = np.pad(np.frombuffer(cells, np.uint8).reshape(side, side) & 1, _QUIET_CELLS)
    return image_address(Picture(np.dstack([255 - 255 * dark] * 3)))

"""The library, what sharing would reveal, and the choice to share. Only what was shown can be shared."""

import secrets
from pathlib import Path

from readalike.commands import demo, listing
from readalike.errors import ReadalikeError
from readalike.library import Library, Record, selecting, sharing
from readalike.library.adding import add_paths
from readalike.table import Table
from readalike.terminal import inert
from readalike.ui.api import Fields, Handlers

_EXCERPT_CHARACTERS = 420
_TICKETS = 8  # previews that can be open at once


class Sharing:
    """While the owner's library is empty, a practice library of the demo's documents takes its place."""

    def __init__(self, practice: Path, table: Table | None) -> None:
        self._practice, self._practice_table = practice, table
        self._shown: dict[str, tuple[Path, list[sharing.Offer]]] = {}  # the last previews, by ticket

    def calls(self) -> Handlers:
        return {
            "list": self._list,
            "show": self._show,
            "plan": self._plan,
            "share": self._share,
            "unshare": self._unshare,
        }

    def _open(self) -> Library:
        with Library.open(create=False) as own:
            if own.counts()[0]:
                return Library.open(create=False)
        with Library.open(self._practice) as practice:
            if not practice.counts()[0]:
                practice.use_table(self._practice_table or "default")
                add_paths(practice, sorted(folder for folder in demo.FOLDER.iterdir() if folder.is_dir()))
        return Library.open(self._practice)

    def _list(self, _: Fields) -> object:
        with self._open() as library:
            return {
                "practice": library.folder == self._practice,
                "table": library.table_name,
                "documents": [_brief(record) for record in library.records()],
            }

    def _show(self, fields: Fields) -> object:
        with self._open() as library:
            record, table = library.record(fields.get("id", int)), library.table()
            library.summarise(table)
            offer, digest = sharing.preview(library, record, table), library.digest(record.id, table)
            return {
                **(_offered(offer) if offer else _brief(record)),
                "source": inert(record.source),
                "excerpt": library.text(record.id).removeprefix(record.title)[:_EXCERPT_CHARACTERS].strip(),
                "summary": digest.summary.hex() if digest else "",
                "ticket": self._ticket(library, [offer] if offer else []),
            }

    def _plan(self, fields: Fields) -> object:
        with self._open() as library:
            if fields.get("suggest", bool):
                plan = sharing.suggest(library)
            else:
                numbers = set(fields.each("ids", int))
                chosen = [choice for choice in selecting.everything(library) if choice.record.id in numbers]
                plan = sharing.plan(library, chosen)
            return {
                "offers": [_offered(offer) for offer in plan.offers],
                "left_out": [_offered(offer) for offer in plan.left_out],
                "unsummarised": len(plan.unsummarised),
                "already_shared": len(plan.already_shared),
                "ticket": self._ticket(library, plan.offers),
            }

    def _ticket(self, library: Library, offers: list[sharing.Offer]) -> str:
        ticket = secrets.token_hex(8)
        self._shown = dict([*self._shown.items(), (ticket, (library.folder, offers))][-_TICKETS:])
        return ticket

    def _share(self, fields: Fields) -> object:
        folder, offers = self._shown.pop(fields.get("ticket", str), (None, []))
        with self._open() as library:
            records = [offer.record for offer in offers]
            if folder != library.folder or _heard(offers) != _heard(
                sharing.on_air(library, records, library.table())
            ):
                raise ReadalikeError("That preview is out of date, so nothing was shared. Look at it again.")
            sharing.accept(library, offers)
        return {"shared": len(offers)}

    def _unshare(self, fields: Fields) -> object:
        with self._open() as library:
            library.unshare(fields.each("ids", int))
        return {"note": listing.UNTIL_SYNC}


def _heard(offers: list[sharing.Offer]) -> list[object]:
    return [(offer.topic, offer.keywords) for offer in offers]


def _brief(record: Record) -> dict[str, object]:
    return {
        "id": record.id,
        "title": inert(record.title),
        "link": inert(record.address),
        "topic": record.topic,
        "shared": record.shared,
        "skipped": record.skipped,
    }


def _offered(offer: sharing.Offer) -> dict[str, object]:
    return _brief(offer.record) | {
        "label": offer.topic,
        "keywords": offer.keywords,
        "cautions": offer.cautions,
    }

"""Conference programmes in the JSON and XML that frab and pretalx export."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from readalike.documents import body
from readalike.documents.archive import parse_xml
from readalike.documents.decode import read_text
from readalike.documents.entries import entry, fields_of, prose_of, without_markup
from readalike.documents.model import Found, UnreadableError
from readalike.documents.publication import public_link


@dataclass(frozen=True, slots=True)
class Talk:
    id: str
    title: str
    text: str
    track: str
    room: str
    link: str
    language: str


def is_schedule(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("schedule"), dict)


def talks_in_json(value: Any) -> list[Talk]:
    try:
        if "events" in value["schedule"]:  # the newer layout, with one list for all days
            return [talk(_with_plain_names(event)) for event in value["schedule"]["events"]]
        days = value["schedule"]["conference"]["days"]
        return [
            talk(event, room) for day in days for room, events in day["rooms"].items() for event in events
        ]
    except (AttributeError, KeyError, TypeError) as error:
        raise UnreadableError(
            "its days, rooms and talks are not those of a schedule. Export it again."
        ) from error


def talks_in_xml(path: Path) -> list[Talk]:
    root = parse_xml(read_text(path))
    if root.tag != "schedule":
        raise UnreadableError("it is not a pretalx or frab schedule, the only XML that readalike reads.")
    return [
        talk({**event.attrib, **{part.tag: "".join(part.itertext()) for part in event}}, room.get("name", ""))
        for room in root.iterfind("day/room")
        for event in room.iterfind("event")
    ]


def documents(path: Path, talks: Iterable[Talk]) -> Iterator[Found]:
    for found in talks:
        record = {
            "key": found.id,
            "title": found.title,
            "text": found.text,
            "url": found.link,
            "publisher": "yes",
        }
        yield entry(path, record, f"talk {found.id}")


def read_xml(path: Path) -> Iterator[Found]:
    return documents(path, talks_in_xml(path))


def talk(event: Mapping[str, Any], room: str = "") -> Talk:
    fields = fields_of(event)
    return Talk(
        id=str(event.get("guid") or fields.get("key", "")),
        title=body.title_of(without_markup(fields.get("title", ""))),
        text=body.tidy(without_markup(f"{event.get('subtitle') or ''}\n{prose_of(fields)}")),
        track=body.title_of(fields.get("topic", "")),
        room=room or fields.get("room", ""),
        link=public_link(fields.get("url", "")),
        language=fields.get("language", ""),
    )


def _with_plain_names(event: Mapping[str, Any]) -> dict[str, Any]:
    places = {key: event[key] for key in ("room", "track") if isinstance(event.get(key), dict)}
    return {**event, **{key: place.get("name") or place.get("slug") for key, place in places.items()}}

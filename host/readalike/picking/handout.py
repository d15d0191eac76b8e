"""The pack for an event's badges, and what its organiser should know about it."""

from collections.abc import Callable

from readalike.device.packing import empty_pack
from readalike.events.file import Event
from readalike.pack import PackFiles
from readalike.picking.packing import Programme
from readalike.programme import listing
from readalike.terminal import counted


def event_pack(event: Event, tell: Callable[[str], None]) -> PackFiles:
    if not event.talks:
        tell("The event has no programme to pick from. Set each badge up with 'readalike ui --desk'.")
        return empty_pack(event.table, event.settings)
    programme = Programme(event.table, event.talks)
    for line in listing(programme.left_out):
        tell(line)
    files = programme.pack(event.settings.for_badge())
    left_out = f"; {len(programme.left_out):,} left out" if programme.left_out else ""
    tracks = len({talk.row.topic for talk in programme.talks})
    tell(
        f"Wearers pick from {counted(len(programme.talks), 'talk')} in {counted(tracks, 'track')}{left_out}."
    )
    return files

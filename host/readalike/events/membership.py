"""Joining and leaving. Each is one transaction of the library, which holds all that an event changes.

A share is consent to one table's keywords reaching one audience, and an event changes both. So earlier
shares rest while it lasts, and those made for it end with it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from readalike.library import Library

if TYPE_CHECKING:
    from readalike.events.file import Event


class Membership(NamedTuple):
    id: str
    name: str


class Move(NamedTuple):
    left: Membership | None
    ended_shares: int  # documents that were shared for the event that was left, and for nothing else


def current(library: Library) -> Membership | None:
    event_id, _, name = library.scope.partition(" ")
    return Membership(event_id, name) if event_id else None


def resting(library: Library) -> list[int]:
    """The documents that were shared before the event, and are off the air until it is left."""
    return sorted(library.ever_shared() - {record.id for record in library.records(shared=True)})


def join(library: Library, event: Event) -> Move:
    """Joining the same event again keeps its shares. Joining another leaves the first."""
    table = library.keep_table(event.table)
    library.summarise(table)  # the slow part, which shows nowhere until the transaction below
    with library.transaction():
        before, shares = current(library), library.ever_shared()
        library.begin_scope(f"{event.id} {event.name}", table)
        library.set_scope_settings({"channel": event.channel, "group_key": event.group_key})
        return Move(before if before != current(library) else None, len(shares - library.ever_shared()))


def leave(library: Library) -> Move:
    """Nothing here needs a table or the encoder, so that nothing can keep an owner in an event."""
    with library.transaction():
        before, shares = current(library), library.ever_shared()
        library.end_scope()
        return Move(before, len(shares - library.ever_shared()))

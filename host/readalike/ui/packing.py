"""A pack for someone who has no library: a demo's reader, or an attendee at the desk."""

from collections.abc import Sequence
from typing import NamedTuple

from readalike.pack import PackFiles, SharedDocument, TablePart, build_pack
from readalike.settings import Settings
from readalike.table import Digest, Table


class Carried(NamedTuple):
    title: str
    link: str
    digest: Digest
    shared: bool  # else it only shapes the interests


def pack_of(documents: Sequence[Carried], table: Table, settings: Settings, owner: str = "") -> PackFiles:
    interests = table.compile([document.digest for document in documents], settings.strictness)
    shared = [SharedDocument(one.title, one.link, [one.digest]) for one in documents if one.shared]
    return build_pack(
        [TablePart(table.for_badge(), interests)],
        shared,
        settings.for_badge(),
        has_private=len(shared) < len(documents),
        owner=owner,
    )

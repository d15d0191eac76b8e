"""A programme's talks, sorted into tracks and packed for badges that belong to nobody yet."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from readalike import programme
from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.pack import PackFiles, SharedDocument, TablePart, build_pack, card_of, cut, listed
from readalike.picking.recipe import Recipe
from readalike.picking.rehearsal import built_on_badge
from readalike.table import Digest, Skipped, Table
from readalike_badge import wire
from readalike_badge.pack import PROGRAMME
from readalike_badge.talks import picked

MAX_TALKS = 500
_LONGEST_TRACK = 30  # a longer one is offered in parts, since a wearer steps through it with one button
_NAME_BYTES = 64


@dataclass(frozen=True, slots=True)
class Talk:
    row: Row
    digest: Digest


class Programme:
    """`talks` are numbered as on the badge. `left_out` has the others, each with its reason."""

    def __init__(self, table: Table, rows: Sequence[Row]) -> None:
        if (usable := sum(bool(row.topic) for row in rows)) > MAX_TALKS:
            raise ReadalikeError(
                f"The programme has {usable:,} talks, and a badge holds {MAX_TALKS}. "
                "Train on a part of it, or hand out badges with 'readalike ui --desk'."
            )
        self.table = table
        self.talks: list[Talk] = []
        self.left_out = programme.left_out(rows)
        rows = [row for row in rows if row.topic]
        digests = table.digest_corpus([row.full_text for row in rows], lambda _done: None)
        for row, found in zip(rows, digests, strict=True):
            if isinstance(found, Skipped):
                self.left_out.append((row, found.reason))
            else:
                self.talks.append(Talk(row, found))
        if not self.talks:
            raise ReadalikeError("No talk of the programme can be judged. Train the table again.")
        self.talks.sort(key=lambda talk: (talk.row.topic.casefold(), talk.row.topic, _sort_title(talk)))

    def tracks(self) -> Iterator[tuple[str, range]]:
        """Each track's name, and the numbers of its talks."""
        first = 0
        for topic, members in groupby(self.talks, key=lambda talk: talk.row.topic):
            name, count = topic.rpartition("/")[2].replace("_", " "), len(list(members))
            parts = -(-count // _LONGEST_TRACK)
            for part in range(parts):
                numbers = range(first + count * part // parts, first + count * (part + 1) // parts)
                ends = (_sort_title(self.talks[numbers[end]])[:2].strip().capitalize() for end in (0, -1))
                yield cut(name, _NAME_BYTES) + (f" ({' to '.join(ends)})" if parts > 1 else ""), numbers
            first += count

    def pack(self, settings: Mapping[str, Any]) -> PackFiles:
        """It shares nothing and matches nothing until its wearer picks."""
        digests = [talk.digest for talk in self.talks]
        recipe = Recipe.observe(self.table, digests)
        rehearse = partial(built_on_badge, self._pack(recipe, settings))
        return self._pack(recipe.calibrated(self.table, digests, rehearse), settings)

    def _pack(self, recipe: Recipe, settings: Mapping[str, Any]) -> PackFiles:
        tracks = [struct.pack("<HH", each.start, len(each)) + name.encode() for name, each in self.tracks()]
        documents = (SharedDocument(talk.row.title, talk.row.link, [talk.digest]) for talk in self.talks)
        pieces = {
            PROGRAMME: listed([recipe.to_bytes(), *tracks]),
            picked.TALK_SUMMARIES: b"".join(wire.padded(talk.digest.summary) for talk in self.talks),
            picked.TALK_CARDS: listed([card_of(document) for document in documents]),
            picked.DIRECTIONS: recipe.directions,
        }
        part = TablePart(self.table.for_badge(), self.table.compile([]))
        return build_pack([part], (), settings, extras={kind: data for kind, data in pieces.items() if data})


def _sort_title(talk: Talk) -> str:
    return talk.row.title.casefold().lstrip("\"'“‘„«([#$ ")

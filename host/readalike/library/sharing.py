"""What sharing would put on the air, what is held back from sharing in bulk, and what to suggest."""

import math
import random
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from readalike import terminal
from readalike.errors import ReadalikeError
from readalike.library import cautions, contents, selecting
from readalike.library.likeness import Likeness
from readalike.library.selecting import Selection
from readalike.library.store import Library, Record
from readalike.table import Digest, Table
from readalike_badge.summary import topic_of

MAX_SHARED = 5000  # as many as a pack holds
MAX_SUGGESTED = 8
MAX_CHECKED = 2000  # candidates for a suggestion; each check reads a whole text
_SUGGESTION_SAMPLE = 600  # documents compared with each other


@dataclass(frozen=True)
class Offer:
    """A document, and what a listener would learn of it."""

    record: Record
    summary: bytes
    topic: str
    keywords: tuple[str, ...]
    cautions: tuple[str, ...]  # "draft", and the delicate subjects that it seems to be about


@dataclass
class Plan:
    offers: list[Offer] = field(default_factory=list)
    left_out: list[Offer] = field(default_factory=list)
    already_shared: list[Record] = field(default_factory=list)
    unsummarised: list[Record] = field(default_factory=list)
    unchecked: int = 0  # not looked at, once enough others had been

    @property
    def reasons(self) -> dict[str, int]:
        return tally(self.left_out)


def tally(offers: Iterable[Offer]) -> dict[str, int]:
    """How many of some documents have each caution."""
    counts = Counter(caution for offer in offers for caution in offer.cautions)
    return {caution: counts[caution] for caution in cautions.CAUTIONS if counts[caution]}


def preview(library: Library, record: Record, table: Table) -> Offer | None:
    """None for a document that has no summary."""
    digest = library.digest(record.id, table)
    if digest is None:
        return None
    subjects = cautions.subjects(contents.load(library.db, record.content), table, digest)
    return _offer(record, table, digest, subjects if record.published else ("draft", *subjects))


def plan(
    library: Library,
    selection: Selection,
    include: Collection[str] = (),
    table: Table | None = None,
    enough: float = math.inf,
) -> Plan:
    """Documents with a caution are left out unless they, their subject or their kind were named."""
    table = table or library.table()
    library.summarise(table)
    result = Plan()
    with terminal.progress("Checking", len(selection)) as advance:
        for record, named, topic in selection:
            hopeless = not (record.published or named or "draft" in include)
            if record.shared:
                result.already_shared.append(record)
            elif len(result.offers) >= enough or (hopeless and len(result.left_out) >= enough):
                result.unchecked += 1
            elif (offer := preview(library, record, table)) is None:
                result.unsummarised.append(record)
            elif named or set(offer.cautions) <= {*include, *cautions.named_by(topic)}:
                result.offers.append(offer)
            else:
                result.left_out.append(offer)
            advance(1)
    return result


def suggest(
    library: Library, count: int | None = None, include: Collection[str] = (), table: Table | None = None
) -> Plan:
    """A few documents which, with those already shared, come nearest to all that may be shared."""
    table = table or library.table()
    library.summarise(table)
    selection = selecting.everything(library, table)
    random.Random(0).shuffle(selection)
    result = plan(library, selection, include, table, enough=MAX_CHECKED)
    result.left_out.sort(key=lambda offer: offer.record.id)
    if count is None:
        eligible = len(result.offers) + len(result.already_shared)
        count = min(MAX_SUGGESTED, math.ceil(math.sqrt(eligible))) - len(result.already_shared)
    offers = result.offers[: max(count, _SUGGESTION_SAMPLE)]
    candidates = [offer.summary for offer in offers]
    shared = [digest.summary for _, digest in library.shared(table)]
    chosen = _cover(Likeness(table, candidates), candidates, shared, count)
    result.offers = [offers[place] for place in chosen]
    return result


def accept(library: Library, offers: Iterable[Offer]) -> None:
    """Share exactly what was shown, or nothing."""
    with library.transaction():
        for offer in offers:
            if library.record(offer.record.id).content != offer.record.content:
                raise ReadalikeError(
                    f"'{offer.record.title}' has just changed. Nothing was shared; try again."
                )
            library.share([offer.record.id])
        if library.counts()[1] > MAX_SHARED:
            raise ReadalikeError(f"A badge broadcasts at most {MAX_SHARED:,} documents. Choose fewer.")


def on_air(library: Library, records: Iterable[Record], table: Table) -> list[Offer]:
    """What listeners learn of some documents, without the work of looking for cautions."""
    digests = ((record, library.digest(record.id, table)) for record in records)
    return [_offer(record, table, digest, ()) for record, digest in digests if digest]


def _offer(record: Record, table: Table, digest: Digest, found: tuple[str, ...]) -> Offer:
    summary = digest.summary
    return Offer(record, summary, table.label(topic_of(summary)), tuple(table.reveals(summary)), found)


def _cover(likeness: Likeness, candidates: Sequence[bytes], shared: Sequence[bytes], count: int) -> list[int]:
    """Greedy facility location: each pick most raises every document's likeness to its nearest pick."""
    import numpy as np

    if not candidates:
        return []
    alike = np.array([likeness.to_each(summary) for summary in candidates])
    covered = np.max([[0.0] * len(candidates), *map(likeness.to_each, shared)], axis=0)
    chosen: list[int] = []
    for _ in range(min(count, len(candidates))):
        gains = np.maximum(alike - covered, 0).sum(axis=1)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, alike[chosen[-1]])
    return chosen

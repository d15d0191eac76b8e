"""A pretend neighbour, so that the owner of a single badge can see an alert. Nothing goes on the air."""

from readalike_badge import events, wire
from readalike_badge.kernel import PLANE_BYTES
from readalike_badge.matcher import Matcher
from readalike_badge.scoring import ROW_HEAD
from readalike_badge.summary import FULL_CONFIDENCE, PAPER_MASK_START, pack_hedge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from readalike_badge.core import Core


def pretend(core: "Core", summary: "bytes | None") -> bool:
    """The frame is decoded and scored like any other, but passes by the repeat filter and the budget."""
    matcher, table_id = core.matchers[0], core.pack.tables[0].id
    for candidate in [summary] if summary else _candidates(core):
        frame = wire.summaries_frame(table_id, [candidate])
        if wire.classify(frame, len(frame), table_id, 1) == 0 and wire.is_whole(frame, len(frame)):
            found = matcher.sift(frame, wire.BODY_AT, len(frame), frame[wire.SHARES_AT])
            for match in core.matches(bytes(6), frame, 0, found, -50):
                find = core.explain(match)
                find["pretend"] = True
                core.emit(events.ALERT, find)
                return True
    return False


def _candidates(core: "Core") -> "Iterator[bytes]":
    for number in range(min(core.pack.shared, 20)):
        yield bytes(core.pack.summaries(0, number, 1))
    matcher = core.matchers[0]
    yield max((_ideal(matcher, topic) for topic in range(matcher.topics)), key=matcher.score)


def _ideal(matcher: Matcher, topic: int) -> bytes:
    """The summary that has just the bits that count for a match under a topic."""
    top_plane = matcher.row_of(topic) + ROW_HEAD + (matcher.planes - 1) * PLANE_BYTES
    summary = bytearray(topic.to_bytes(2, "little")) + matcher.rows[top_plane : top_plane + PLANE_BYTES]
    if matcher.mask_start != PAPER_MASK_START:
        summary[4:] = bytes(byte ^ 255 for byte in summary[4:])  # the top plane holds the signs
        summary[2:4] = pack_hedge(topic, FULL_CONFIDENCE, 0).to_bytes(2, "little")
    return bytes(summary)

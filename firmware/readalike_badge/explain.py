"""Says why a summary matched: its topic, some shared keywords, and the owner's nearest shared document."""

from binascii import hexlify

from readalike_badge.attention import Match, equal_bits
from readalike_badge.kernel import PLANE_BYTES, weigh
from readalike_badge.matcher import Matcher
from readalike_badge.native import const
from readalike_badge.pack import Pack
from readalike_badge.scoring import ROW_HEAD
from readalike_badge.summary import PAPER_MASK_START, SUMMARY_BYTES, topic_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

KEYWORDS = const(5)
# Equal bits among the 208 of two semantic masks. Unrelated masks have 104, give or take 8.
NEAR_FLOOR = const(130)  # under this, a shared document is not taken for the cause if a private one may be
WORD_FLOOR = const(116)  # under this, a word is not said to describe a mask


def explain(pack: Pack, matcher: Matcher, match: Match) -> "dict[str, Any]":
    """The find for a match. With its table and summary the host can later name a private document."""
    table, summary = matcher.table, match.summary
    reason = _by_words if matcher.mask_start == PAPER_MASK_START else _by_likeness
    nearest, words = reason(pack, matcher, summary)
    find = {
        "id": match.mark,
        "table": hexlify(table.id).decode(),
        "summary": hexlify(summary).decode(),
        "address": hexlify(match.address).decode(),
        "score": match.score,
        "margin": match.margin,
        "rssi": match.rssi,
        "topic": table.label(topic_of(summary)),
        "keywords": _distinct(table.word(word) for word in words),
        "own": None if nearest < 0 else pack.card(nearest)[0],
        "own_summary": None if nearest < 0 else hexlify(pack.summaries(table.index, nearest, 1)).decode(),
        "private": nearest < 0 and pack.has_private,
        "pretend": False,
    }
    card = pack.public_card(summary)
    if card:
        find["title"], find["link"] = card
    return find


def _distinct(words: "Iterable[str]") -> "list[str]":
    """The first few words, leaving out what looks like another form of an earlier one."""
    kept, stems = [], []
    for word in words:
        stem = word.lower().rstrip("efisvy")[:5]  # so also "city" and "cities", "sheaf" and "sheaves"
        if stem not in stems:
            kept.append(word)
            stems.append(stem)
            if len(kept) == KEYWORDS:
                break
    return kept


def _by_likeness(pack: Pack, matcher: Matcher, summary: bytes) -> "tuple[int, list[int]]":
    table, start, topic = matcher.table, matcher.mask_start, topic_of(summary)
    nearest, likeness = _nearest(pack, matcher, lambda block, at: equal_bits(block, at, summary, start))
    if pack.has_private and likeness < NEAR_FLOOR:
        nearest = -1

    def describing(words: "Iterable[int]", fits: "Callable[[bytearray], bool]") -> "list[int]":
        ranked = []
        for word in words:
            signature = table.signature(word, SUMMARY_BYTES - start)
            agreement = equal_bits(signature, 0, summary, start)
            if agreement >= WORD_FLOOR and fits(signature):
                ranked.append((-agreement, word))
        return [word for _, word in sorted(ranked)]

    if nearest < 0:
        planes = matcher.row_of(topic) + ROW_HEAD
        everything = weigh(b"\xff" * PLANE_BYTES, 0, matcher.rows, planes, matcher.planes)
        return -1, describing(
            table.words_of(topic),
            lambda signature: 2 * weigh(signature, 2, matcher.rows, planes, matcher.planes) >= everything,
        )
    own = pack.summaries(table.index, nearest, 1)
    words = describing(pack.card(nearest, table.index)[2], lambda _signature: True)
    others = describing(
        table.words_of(topic), lambda signature: equal_bits(signature, 0, own, start) >= WORD_FLOOR
    )
    return nearest, words + others


def _by_words(pack: Pack, matcher: Matcher, summary: bytes) -> "tuple[int, list[int]]":
    table, topic = matcher.table, topic_of(summary)
    plane = matcher.row_of(topic) + ROW_HEAD
    hits = [
        word
        for bit, word in enumerate(table.words_of(topic))
        if (summary[2 + (bit >> 3)] & matcher.rows[plane + (bit >> 3)]) >> (bit & 7) & 1
    ]
    wanted = set(hits)
    places: dict[int, bytes] = {}  # for each topic met, the bits that stand for those words

    def overlap(block: bytearray, at: int) -> int:
        own_topic = block[at] | block[at + 1] << 8
        if own_topic not in places:
            places[own_topic] = bytes(b for b, word in enumerate(table.words_of(own_topic)) if word in wanted)
        return sum(block[at + 2 + (bit >> 3)] >> (bit & 7) & 1 for bit in places[own_topic])

    nearest, common = _nearest(pack, matcher, overlap)
    if not common or (pack.has_private and 2 * common < len(hits)):
        return -1, hits
    own = pack.card(nearest, table.index)[2]
    return nearest, [word for word in own if word in wanted] + [word for word in hits if word not in own]


def _nearest(pack: Pack, matcher: Matcher, likeness: "Callable[[bytearray, int], int]") -> "tuple[int, int]":
    """The number of the shared document with the greatest likeness, or -1, and that likeness."""
    nearest, greatest = -1, 0
    for first, block in pack.blocks(matcher.table.index):
        for at in range(0, len(block), SUMMARY_BYTES):
            if block[at] | block[at + 1] << 8 < matcher.topics:  # else this table could not judge it
                found = likeness(block, at)
                if found > greatest:
                    nearest, greatest = first + at // SUMMARY_BYTES, found
    return nearest, greatest

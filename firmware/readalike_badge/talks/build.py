"""Builds interests from a few talks, in small integers and one row at a time.

The host has measured its own compiler on this programme: each talk's direction, and what one to eight talks
of a topic earn. Here like talks pool into one interest, and each topic takes the interests nearest to it.
"""

import struct
from array import array
from hashlib import sha256

from .. import matcher
from ..kernel import PLANE_BYTES
from ..native import const
from ..pack import HASH_BYTES
from ..scoring import ROW_HEAD, shape_of
from ..summary import FULL_CONFIDENCE, PAPER_MASK_START, SEMANTIC_MASK_START, topic_of
from . import picked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from .picked import PickedPack

BITS = const(208)
LENGTH = const(512)  # of a direction, whose entries then fit a signed byte
# Item 0 of the programme: version, mask start, the length of a row's weights, crowding step; then for one
# to eight talks the affinity of their topic, its bias, and the bias of others; then for one to eight topics
# the three thresholds.
RECIPE_FORMAT = "<BBHh24h24i"

_PLANES = const(4)
_TOP = const(8)  # weights run from -8 to 7
_STEP = const(12)  # of a direction's entries: sixteen levels then span 2.7 deviations each way
_ONE = const(256)  # a cosine, or a share, of 1
_KIN_FROM = const(13)  # talks this alike start to pool
_KIN_FULL = const(51)
_SAME_TOPIC = const(128)  # what sharing a topic adds to that likeness
_HALVING = const(18)  # an interest this much further from a topic counts half as much in its row


def picks_file(
    pack: "PickedPack", picks: "Sequence[int]", feed_watchdog: "Callable[[], object]"
) -> "Iterator[bytes | bytearray]":
    """The file for one to eight talks, part by part."""
    for kind in (picked.TALK_SUMMARIES, picked.DIRECTIONS):
        pack.verify(kind)  # damage here would raise false alerts
    recipe = struct.unpack(RECIPE_FORMAT, pack.item(pack.programme, 0))
    summaries = [bytes(pack.talk_summary(talk)) for talk in picks]
    topics, mask_start = pack.tables[0].topics, recipe[1]
    planes = 1 if mask_start == PAPER_MASK_START else _PLANES
    first = 28 + 3 * (len({topic_of(summary) for summary in summaries}) - 1)
    size = picked.HEAD_BYTES + matcher.HEAD_BYTES + topics * (2 + ROW_HEAD + planes * PLANE_BYTES)
    numbers = list(picks) + [0] * (picked.MAX_PICKS - len(picks))
    head = struct.pack(picked.HEAD_FORMAT, picked.MAGIC, len(picks), pack.id, size, *numbers)
    head += struct.pack(
        matcher.HEAD_FORMAT, mask_start, planes, topics, *(recipe[first : first + 3] + recipe[3:4])
    )
    digest = sha256(head)
    yield head
    by_words = mask_start == PAPER_MASK_START
    for part in _by_words(pack, summaries) if by_words else _by_likeness(pack, picks, summaries, recipe):
        feed_watchdog()
        digest.update(part)
        yield part
    yield digest.digest()[:HASH_BYTES]


def _by_words(pack: "PickedPack", summaries: "list[bytes]") -> "Iterator[bytearray]":
    """The paper method: a bit counts if any of the talks has its keyword."""
    table = pack.tables[0]
    wanted = {
        word
        for summary in summaries
        for bit, word in enumerate(table.words_of(topic_of(summary)))
        if summary[2 + (bit >> 3)] >> (bit & 7) & 1
    }
    yield bytearray(2 * table.topics)
    for topic in range(table.topics):
        weights = [word in wanted for word in table.words_of(topic)]
        yield _row(0, _ONE, weights, PAPER_MASK_START, 1, table.topics)


def _by_likeness(
    pack: "PickedPack", picks: "Sequence[int]", summaries: "list[bytes]", recipe: "tuple[int, ...]"
) -> "Iterator[bytearray]":
    topics, piece = pack.tables[0].topics, pack.single(picked.DIRECTIONS)[0]

    def direction(number: int) -> "Sequence[int]":
        return array("b", pack.read(piece, number * BITS, BITS))

    reach, affinities, own_biases, other_biases = recipe[2], recipe[4:12], recipe[12:20], recipe[20:28]
    evidence = _evidence(summaries)
    affinity = bytearray(2 * topics)
    for topic, amount in evidence.items():
        struct.pack_into("<h", affinity, 2 * topic, _read_off(affinities, amount, 0))
    yield affinity

    interests, sizes = _pooled([direction(talk) for talk in picks], summaries)
    biases = [_read_off(other_biases, evidence[topic_of(summary)], other_biases[0]) for summary in summaries]
    for topic in range(topics):
        centre = direction(pack.talks + topic)
        nearness = [_cosine(centre, interest) for interest in interests]
        nearest = max(nearness)
        mix = [_halved(nearest - near) * _ONE // size for near, size in zip(nearness, sizes)]
        bias = sum(share * each for share, each in zip(mix, biases)) // sum(mix)
        if topic in evidence:
            bias = min(bias, _read_off(own_biases, evidence[topic], bias))
        weights = _blend(interests, mix)
        for bit in range(BITS):
            weights[bit] = max(-_TOP, min(_TOP - 1, (weights[bit] + _STEP // 2) // _STEP))
        # The badge sums the weights of set bits only, so the bias takes half of them all away.
        gain = reach * _STEP * 2 * _ONE // LENGTH
        yield _row(
            bias - gain * sum(weights) // (2 * _ONE), gain, weights, SEMANTIC_MASK_START, _PLANES, topics
        )


def _evidence(summaries: "list[bytes]") -> "dict[int, int]":
    """For each topic that the talks name, the sum of their confidences in it."""
    evidence: dict[int, int] = {}
    for summary in summaries:
        first, second = topic_of(summary), summary[2] | (summary[3] & 1) << 8
        evidence[first] = evidence.get(first, 0) + (summary[3] >> 4)
        evidence[second] = evidence.get(second, 0) + (summary[3] >> 1 & 7)
    return evidence


def _read_off(curve: "Sequence[int]", evidence: int, start: int) -> int:
    """A value between those for whole numbers of talks. `start` is that for none."""
    talks, rest = divmod(min(evidence, FULL_CONFIDENCE * len(curve) - 1), FULL_CONFIDENCE)
    low = curve[talks - 1] if talks else start
    return low + (curve[talks] - low) * rest // FULL_CONFIDENCE


def _pooled(talks: "list[Sequence[int]]", summaries: "list[bytes]") -> "tuple[list[array], list[int]]":
    """Each talk blended with its kin, and how many talks that makes."""
    interests, sizes = [], []
    for talk, summary in zip(talks, summaries):
        kin = []
        for other, other_summary in zip(talks, summaries):
            likeness = _cosine(talk, other) + _SAME_TOPIC * (summary[:2] == other_summary[:2])
            kin.append(max(0, min(_ONE, (likeness - _KIN_FROM) * _ONE // (_KIN_FULL - _KIN_FROM))))
        interests.append(_blend(talks, kin))
        sizes.append(max(sum(kin), _ONE))
    return interests, sizes


def _halved(distance: int) -> int:
    halvings, rest = divmod(distance, _HALVING)
    return (_ONE - _ONE * rest // (2 * _HALVING)) >> min(halvings, 9)


def _cosine(first: "Sequence[int]", second: "Sequence[int]") -> int:
    total = 0
    for bit in range(BITS):
        total += first[bit] * second[bit]
    return total // (LENGTH * LENGTH // _ONE)


def _blend(directions: "Sequence[Sequence[int]]", shares: "list[int]") -> array:
    """Their weighted mean, brought back to LENGTH."""
    blend, whole = array("i", bytes(4 * BITS)), max(sum(shares), 1)
    for direction, share in zip(directions, shares):
        if share:
            for bit in range(BITS):
                blend[bit] += share * direction[bit]
    squares = 0
    for bit in range(BITS):
        blend[bit] = (8 * blend[bit] + whole // 2) // whole
        squares += blend[bit] * blend[bit]
    length = 8 * LENGTH
    for _ in range(12):  # Newton's square root: floats would differ between a board and the host
        length = (length + squares // length + 1) // 2 or 1
    scaled = array("b", bytes(BITS))
    for bit in range(BITS):
        scaled[bit] = max(-127, min(127, (blend[bit] * LENGTH + length // 2) // length))
    return scaled


def _row(
    bias: int, gain: int, weights: "Sequence[int]", mask_start: int, planes: int, topics: int
) -> bytearray:
    row = bytearray(struct.pack("<iH", bias, gain) + shape_of(mask_start, planes, topics))
    row.extend(bytes(planes * PLANE_BYTES))
    for plane in range(planes):
        start = ROW_HEAD + plane * PLANE_BYTES + mask_start - 2
        for bit, weight in enumerate(weights):
            row[start + (bit >> 3)] |= (weight >> plane & 1) << (bit & 7)
    return row

"""The scoring rule. The badge and the host's `Interests.score` both run this source."""

from readalike_badge.kernel import weigh
from readalike_badge.native import const, micropython, ptr8

NO_MATCH = const(-(1 << 29))  # below every threshold, and still a small integer on the board

# A row as the badge holds it: bias (i32), gain (u16), shape (u16: see `shape_of`), then the planes.
# Each covers bytes 2 to 29 of a summary, so that the kernel can read whole words.
ROW_HEAD = const(8)
MAX_PLANES = const(8)


def shape_of(mask_start: int, planes: int, topics: int) -> bytes:
    """The number of planes, and above it the number of topics that a hedge may name: none without a hedge."""
    return (planes | (topics << 4 if mask_start > 2 else 0)).to_bytes(2, "little")


@micropython.viper
def score(data: object, at: int, rows: object, row: int, affinity: object) -> int:
    """Score the summary at `at` with its topic's row. The caller has checked that the topic exists."""
    head = ptr8(rows)
    bias = head[row] | head[row + 1] << 8 | head[row + 2] << 16 | (head[row + 3] ^ 128) - 128 << 24
    gain = head[row + 4] | head[row + 5] << 8
    shape = head[row + 6] | head[row + 7] << 8
    total = bias + (gain * int(weigh(data, at + 2, rows, row + ROW_HEAD, shape & 15)) >> 8)
    if shape >> 4:
        summary = ptr8(data)
        terms = ptr8(affinity)
        hedge = summary[at + 3]
        first = (summary[at] | summary[at + 1] << 8) << 1
        second = (summary[at + 2] | (hedge & 1) << 8) << 1
        if second >> 1 >= shape >> 4 or (hedge >> 4) + (hedge >> 1 & 7) > 16:  # more than certain
            return NO_MATCH
        total += (hedge >> 4) * (terms[first] | (terms[first + 1] ^ 128) - 128 << 8)
        total += (hedge >> 1 & 7) * (terms[second] | (terms[second + 1] ^ 128) - 128 << 8)
    return total


@micropython.viper
def crowding(twenties: int) -> int:
    """How often 20 must be doubled to reach a neighbour's shares, which frames give in twenties."""
    doublings = 0
    while 1 << doublings < twenties:
        doublings += 1
    return doublings

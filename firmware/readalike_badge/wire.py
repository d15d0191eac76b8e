"""Frames: the header that all kinds share, and its checksum. docs/formats.md has them byte by byte."""

from readalike_badge.native import const, micropython, ptr8, ptr16

VERSION = const(1)
MAGIC = b"rA"

SUMMARIES = const(1)
MEETING = const(2)
SEALED = const(0x80)  # added to the kind

KIND_AT = const(3)
SCHEDULE_AT = const(4)
CHECK_AT = const(8)
SHARES_AT = const(11)
TABLE_AT = const(12)
BODY_AT = const(20)
MAX_OPEN_BYTES = const(230)  # sealing adds the 20 that make ESP-NOW's 250
PER_FRAME = const(7)
_SUMMARY_BYTES = const(30)

# What `classify` returns in place of a table's index.
NOT_OURS = const(-1)
NEWER = const(-2)
LOCKED = const(-3)
UNKNOWN_TABLE = const(-4)
FOR_MEETING = const(-5)


@micropython.viper
def mix(mixed: int, at: int, end: int, data: object) -> int:
    """A 24-bit hash of the bytes between two even places. It guards against accident, not against forgers."""
    halves = ptr16(data)
    at >>= 1
    end >>= 1
    while at < end:
        mixed = (mixed ^ halves[at] ^ mixed >> 11) * 0x9E3779 + 1 & 0xFFFFFF
        at += 1
    return mixed


@micropython.viper
def is_whole(frame: object, length: int) -> bool:
    """Whether a frame that `classify` recognised has the checksum that its header claims."""
    head = ptr8(frame)
    claimed = head[CHECK_AT] | head[CHECK_AT + 1] << 8 | head[CHECK_AT + 2] << 16
    return claimed == int(mix(head[KIND_AT] << 8 | head[SHARES_AT], TABLE_AT, length, frame))


@micropython.viper
def classify(frame: object, length: int, table_ids: object, tables: int) -> int:
    """For a frame of summaries, the place of its table among `table_ids`; for any other, a negative code."""
    head = ptr8(frame)
    if length <= KIND_AT or head[0] != 0x72 or head[1] != 0x41:
        return NOT_OURS
    if head[2] != VERSION:
        return NEWER if head[2] > VERSION else NOT_OURS
    if head[KIND_AT] & SEALED:
        return LOCKED
    if length <= BODY_AT or length > MAX_OPEN_BYTES or length & 1:
        return NOT_OURS
    if head[KIND_AT] == MEETING:
        return FOR_MEETING
    if head[KIND_AT] != SUMMARIES or (length - BODY_AT) % _SUMMARY_BYTES != 0:
        return NOT_OURS
    ids = ptr8(table_ids)
    for table in range(tables):
        same = 0
        while same < 8 and head[TABLE_AT + same] == ids[(table << 3) + same]:
            same += 1
        if same == 8:
            return table
    return UNKNOWN_TABLE


def encode(kind: int, table_id: bytes, body: "bytes | bytearray", shares: int = 0) -> bytearray:
    """A frame whose schedule bytes are still zero. They lie outside the checksum."""
    frame = bytearray(BODY_AT + len(body) + (len(body) & 1))
    if not BODY_AT < len(frame) <= MAX_OPEN_BYTES or len(table_id) != BODY_AT - TABLE_AT:
        raise ValueError("does not fit a frame")
    frame[:SCHEDULE_AT] = MAGIC + bytes((VERSION, kind))
    frame[SHARES_AT] = min((shares + 19) // 20, 255)
    frame[TABLE_AT:BODY_AT] = table_id
    frame[BODY_AT : BODY_AT + len(body)] = body
    check = mix(kind << 8 | frame[SHARES_AT], TABLE_AT, len(frame), frame)
    frame[CHECK_AT:SHARES_AT] = check.to_bytes(3, "little")
    return frame


def padded(summary: bytes) -> bytes:
    return summary + bytes(_SUMMARY_BYTES - len(summary))


def summaries_frame(table_id: bytes, summaries: "list[bytes]", shares: int = 1) -> bytearray:
    """What a neighbour who shares `shares` documents in all would send for up to seven of them."""
    return encode(SUMMARIES, table_id, b"".join(padded(summary) for summary in summaries), shares)

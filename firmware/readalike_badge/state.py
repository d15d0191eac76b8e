"""What the core remembers across a reset, as bytes: a head, some sections with their lengths, and a hash."""

import struct
from hashlib import sha256

TYPE_CHECKING = False
if TYPE_CHECKING:
    from readalike_badge.core import Core

_MAGIC = b"RAst\x01"  # the last byte is the format's version
_HEAD = "<II8s"  # seconds, end of the mute, pack id


def save(core: "Core") -> bytes:
    attention = core.attention
    waves = b"".join(struct.pack("<I9s", seconds, who) for seconds, who in core.waves)
    sections = [core.addresses, waves, core.schedule.save(), core.crowd.ranks]
    data = bytearray(_MAGIC + struct.pack(_HEAD, core.seconds, attention.muted_until_s, core.pack.id))
    for section in sections + [ring.memory for ring in attention.rings]:
        data.extend(struct.pack("<H", len(section)))
        data.extend(section)
    data.extend(sha256(data).digest()[:4])
    return bytes(data)


def restore(core: "Core", data: bytes) -> None:
    """Damaged state, or that of another version, is ignored: the badge then starts afresh."""
    if data[:5] != _MAGIC or sha256(memoryview(data)[:-4]).digest()[:4] != data[-4:]:
        return
    core.seconds, core.attention.muted_until_s, pack_id = struct.unpack_from(_HEAD, data, 5)
    sections, at = [], 21
    while at < len(data) - 4:
        end = at + 2 + (data[at] | data[at + 1] << 8)
        sections.append(data[at + 2 : end])
        at = end
    core.addresses, waves, schedule, ranks = sections[:4]
    core.waves = [struct.unpack_from("<I9s", waves, at) for at in range(0, len(waves), 13)]
    core.schedule.restore(schedule)
    if pack_id == core.pack.id:  # after a sync, a new crowd takes the old one's place slot by slot
        core.crowd.ranks[:] = ranks
    for ring, memory in zip(core.attention.rings, sections[4:]):
        if len(memory) == len(ring.memory):  # the budget may have changed
            ring.memory[:] = memory

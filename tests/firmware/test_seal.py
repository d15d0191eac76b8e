from firmware.support import SEMANTIC, SPACE, Badge, Random, about, together
from readalike_badge import wire


def seal(key):
    from readalike_badge.seal import Seal  # once `support` has provided cryptolib

    return Seal(key)


def test_frames_of_every_size_open_again():
    sender, receiver, random = seal(b"key"), seal(b"key"), Random(1)
    for size in range(2, 211, 2):
        frame = wire.encode(wire.MEETING, SEMANTIC, random(size))
        sealed = sender.close(frame, random)
        assert len(sealed) == len(frame) + 20 <= 250 and SEMANTIC not in sealed
        assert receiver.opened[: receiver.open(sealed, len(sealed))] == frame


def test_any_change_and_any_other_key_is_refused():
    mine = seal(b"key")
    sealed = mine.close(wire.summaries_frame(SEMANTIC, [about(SPACE)]), Random(1))
    for at in range(len(sealed)):
        changed = sealed[:at] + bytes((sealed[at] ^ 1 << at % 8,)) + sealed[at + 1 :]
        assert not mine.open(changed, len(changed)) and not mine.open(sealed, at)
    assert not seal(b"kez").open(sealed, len(sealed)) and not mine.open(sealed * 4, 4 * len(sealed))
    assert mine.open(sealed, len(sealed))


def test_only_badges_of_one_group_read_each_other():
    ours, also_ours, theirs, keyless = (
        Badge(n, group_key=key) for n, key in enumerate(("01", "01", "02", ""))
    )
    together([ours, also_ours, theirs, keyless], 15)
    assert ours.seen("alert") and also_ours.seen("alert")
    for outsider in (theirs, keyless):
        assert not outsider.core.counters["scored"]
        assert [notice["about"] for notice in outsider.seen("notice")] == ["key"]
    assert len({frame[12:] for frame in ours.sent}) == len(ours.sent)

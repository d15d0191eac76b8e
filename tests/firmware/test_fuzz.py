"""Real traffic, changed at random and given a right checksum, so that it reaches the code behind that."""

from firmware.support import SEMANTIC, Badge, Random, together
from readalike_badge import wire
from readalike_badge.schedule import Schedule
from readalike_badge.ticks import add


def recorded():
    """All that one badge sends to another, from their first hearing to the end of a swap."""
    ann, bob = Badge(1), Badge(2)
    together([ann, bob], 15)
    ann.core.wave(ann.seen("alert")[0])
    together([ann, bob], 1)
    ann.core.swap()
    bob.core.swap()
    together([ann, bob], 1)
    assert bob.seen("card")
    return ann.core.address, sorted(set(ann.sent))


def changed(frame, random):
    body = bytearray(frame[wire.BODY_AT :])
    for _ in range(random(1)[0] % 4):
        place, value, where = random(3)
        body[(place if where & 1 else 10 + place % 6) % len(body)] = value >> (where >> 5)
    size, how, table = random(3)
    if how < 40:
        body = (body + random(210))[: 1 + size % 210]
    result = wire.encode(frame[wire.KIND_AT], SEMANTIC if table > 20 else b"by-words", body, size * how)
    result[wire.SCHEDULE_AT : wire.CHECK_AT] = random(4)
    return result


def fuzz(seed, sender, frames, presses):
    badge, random = Badge(2, schedule=Schedule, contact="bob@example.org"), Random(seed)
    for step in range(300):
        choice, pause, rssi = random(3)
        frame = changed(frames[choice % len(frames)], random)
        badge.core.receive(badge.now, sender, frame, len(frame), rssi - 200)
        badge.now = add(badge.now, pause)
        badge.tick()
        if presses and step % 50 == 49:
            badge.core.swap()
    return badge


def test_changed_frames_raise_nothing_and_draw_out_no_card_without_a_press(rounds=6):
    sender, frames = recorded()
    met = swapped = 0
    for seed in range(rounds):
        presses = seed & 1
        badge = fuzz(seed, sender, frames, presses)
        told = any(b"example.org" in frame for frame in badge.sent)
        assert presses or not (told or badge.seen("card"))
        met, swapped = met + bool(badge.seen("meeting")), swapped + bool(badge.seen("card"))
    assert met > 1 and swapped

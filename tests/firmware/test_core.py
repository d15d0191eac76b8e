import gc

from firmware.support import (
    COFFEE,
    FOLDER,
    SEMANTIC,
    SPACE,
    Badge,
    Random,
    about,
    address,
    raises,
    readinto,
    together,
)
from readalike_badge import ticks, wire
from readalike_badge.core import Core
from readalike_badge.native import NATIVE
from readalike_badge.pack import Pack, PackError
from readalike_badge.schedule import Schedule


def test_ticks_wrap():
    for start in (0, 5, ticks.MASK - 5, 1 << 29):
        for ms in (0, 9, -9, 500_000_000, -500_000_000):
            assert ticks.add(start, ms) == (start + ms) % (1 << 30)
            assert ticks.diff(ticks.add(start, ms), start) == ms


def test_a_badge_broadcasts_its_shared_summaries_and_no_text():
    badge = Badge()
    badge.wait(20, 100)
    bodies = {frame[wire.BODY_AT :] for frame in badge.sent}
    shared = bytes(badge.core.pack.summaries(0, 0, 9))
    assert bodies == {shared[:210], shared[210:]}
    assert badge.core.counters["sent"] == len(badge.sent)


def test_two_sleeping_badges_find_each_other():
    first, second = Badge(1, schedule=Schedule), Badge(2, schedule=Schedule)
    together([first, second], 60)
    assert len(first.seen("alert")) == len(second.seen("alert")) == 1


def test_a_listener_sends_nothing_and_still_alerts():
    quiet, other = Badge(1, listen_only=True), Badge(2)
    together([quiet, other], 20)
    assert not quiet.core.wave(quiet.seen("alert")[0])
    together([quiet, other], 5)
    assert not quiet.sent


def test_the_address_is_local_and_changes_while_the_radio_is_off():
    badge, addresses = Badge(schedule=Schedule), []
    while badge.core.seconds < 3200:
        before, was_on = badge.core.address, badge.core.radio_on
        badge.now = ticks.add(badge.now, max(badge.core.wait_ms, 1))
        badge.tick()
        if badge.core.address != before:
            assert not was_on
            addresses.append(badge.core.address)
    assert len(set(addresses)) == 3 and all(each[0] & 3 == 2 for each in addresses)


def test_an_always_on_badge_changes_its_address_too():
    badge = Badge()
    before = badge.core.address
    badge.wait(1100)
    assert badge.core.address != before


def test_the_pretend_neighbour_alerts_every_time_and_sends_nothing():
    badge = Badge(listen_only=True)
    assert badge.core.pretend() and badge.core.pretend() and not badge.core.pretend(about(COFFEE))
    badge.core.pack.shared = 0  # a summary must then be made up
    assert badge.core.pretend()
    badge.tick()
    assert [find["pretend"] for find in badge.seen("alert")] == [True] * 3 and not badge.sent
    badge.core.listen_only = False
    assert not badge.core.wave(badge.seen("alert")[0])


def test_the_stored_state_opens_and_damaged_state_is_ignored():
    with open(FOLDER + "../state-1", "rb") as file:
        state = file.read()
    assert Badge(state=state).core.muted_s() == 900
    for damaged in (state[:-1], state[:20], b"x", state[:9] + b"\x07" + state[10:], b"RAst\x02" + state[5:]):
        assert Badge(state=damaged).core.muted_s() == 0


def test_the_stored_frames_are_understood():
    with open(FOLDER + "../frames-1.txt") as file:
        for key, line in zip(("", "01"), file):
            badge = Badge(group_key=key)
            badge.receive(bytes.fromhex(line.strip()))
            assert badge.core.counters["matches"] == 1


def test_the_stored_pack_opens():
    pack = Pack(readinto)
    pack.verify()
    assert (pack.owner, pack.shared, pack.settings["contact"]) == ("ab", 9, "Zoë")
    assert [table.name() for table in pack.tables] == ["Made up", "Words"]
    assert pack.tables[0].word(8) == "café"


def test_a_missing_or_newer_pack_says_what_to_do():
    def newer(name, offset, buffer):
        size = readinto(name, offset, buffer)
        buffer[4] = 2
        return size

    assert "readalike sync" in raises(PackError, lambda: Pack(lambda *_: 0))
    assert "newer" in raises(PackError, lambda: Core(Pack(newer), 0, Random(0)))


def test_memory_stays_bounded_among_many_senders():
    badge, random, used = Badge(), Random(5), []
    for step in range(3000):
        summary = about(SPACE, step) if step % 10 == 0 else bytes((COFFEE, 0)) + random(28)
        frame = wire.summaries_frame(SEMANTIC if step % 7 else random(8), [summary])
        badge.core.receive(badge.now, address(step), frame, len(frame), -60)
        badge.now = ticks.add(badge.now, 5000)
        badge.core.tick(badge.now)  # the events are never taken
        if NATIVE and step % 1000 == 999:
            gc.collect()
            used.append(gc.mem_alloc())
    assert len(badge.core.take_events()) <= 32 and len(badge.core.attention.waiting) <= 8
    assert not NATIVE or used[2] - used[1] < 4000

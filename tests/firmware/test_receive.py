import gc

from firmware.support import (
    BAKING,
    COFFEE,
    ICE,
    PAPER,
    SEMANTIC,
    SPACE,
    Badge,
    Random,
    about,
    address,
)
from readalike_badge import crowd, kernel, wire
from readalike_badge.native import NATIVE
from readalike_badge.schedule import Schedule


def listener(**settings):
    badge = Badge(**settings)
    badge.core.every_match = True
    return badge


def stranger(number):
    """A summary that matches nothing."""
    return bytes((COFFEE, 0, 0, 0)) + Random(number)(26)


def test_the_kernel_passes_its_own_test():
    assert kernel.self_test()


def test_an_alert_says_why():
    badge = Badge()
    badge.hear([stranger(1), about(BAKING), stranger(2)])
    badge.wait(3)
    (find,) = badge.seen("alert")
    assert (find["topic"], sorted(find["keywords"])) == ("Baking", ["bread", "yeast"])
    assert find["own"].startswith("Baking") and not find["private"]
    assert bytes.fromhex(find["summary"]) == about(BAKING)


def test_an_alert_that_rests_on_a_private_document_names_none():
    badge = Badge()
    badge.hear([about(ICE)])
    badge.wait(3)
    (find,) = badge.seen("alert")
    assert find["private"] and find["own"] is None and find["own_summary"] is None
    assert sorted(find["keywords"]) == ["glacier", "moraine"]


def test_the_second_table_matches_by_words():
    badge = Badge()
    badge.hear([bytes((BAKING, 0, 0b101))], table=PAPER)  # one word in common is too few
    badge.hear([bytes((SPACE, 0, 0b111))], sender=2, table=PAPER)
    badge.wait(3)
    (find,) = badge.seen("alert")
    assert find["keywords"] == ["orbit", "comet"] and find["own"].startswith("Space")
    assert badge.core.counters["matches"] == 1


def test_the_threshold_rises_with_each_doubling_of_a_neighbours_shares():
    badge = listener()
    for sender, shares in enumerate((1, 20, 21, 40, 41, 5000)):
        badge.hear([about(SPACE, flips=0)], sender, shares)
    assert [match.score - match.margin for match in badge.seen("match")] == [300, 300, 400, 400, 500]


def test_strictness_moves_the_threshold():
    badge = listener(strictness="strict")
    badge.hear([about(SPACE)])
    assert not badge.seen("match")
    badge.core.set_strictness(1)
    badge.hear([about(SPACE)], sender=2)
    assert badge.seen("match")


def test_a_repeat_is_not_scored_until_the_filter_forgets():
    badge = listener()
    for _ in range(3):
        badge.hear([about(SPACE)])
    assert (badge.core.counters["scored"], badge.core.counters["repeats"]) == (1, 2)
    badge.hear([about(SPACE)], sender=2)
    badge.wait(301)
    badge.hear([about(SPACE)])
    assert len(badge.seen("match")) == 3


def test_the_filter_holds_a_hall_and_seldom_mistakes_a_new_frame():
    badge = Badge()
    frames = [wire.summaries_frame(SEMANTIC, [stranger(number)]) for number in range(900)]
    for number, frame in enumerate(frames):
        badge.receive(frame, number // 3)
    mistaken = badge.core.counters["repeats"]
    for number, frame in enumerate(frames):
        badge.receive(frame, number // 3)
    assert mistaken <= 5 and badge.core.counters["repeats"] == 900 + mistaken
    assert 255 <= badge.core.neighbours() <= 345


def test_cut_changed_and_random_frames_never_match():
    badge, random = listener(), Random(3)
    frame = bytes(wire.summaries_frame(SEMANTIC, [about(SPACE, seed) for seed in range(7)]))
    damaged = [frame[:size] for size in range(len(frame))] + [
        frame + bytes(size) for size in (1, 20, 30, 1240)
    ]
    for at in list(range(4)) + list(range(wire.CHECK_AT, len(frame))):
        damaged.append(frame[:at] + bytes((frame[at] ^ 1 << at % 8,)) + frame[at + 1 :])
    damaged += [frame[: size % 21] + random(size) for size in range(251)]
    for sender, each in enumerate(damaged):
        badge.receive(each, sender)
    badge.core.receive(badge.now, address(1), frame[:50], len(frame), -60)
    badge.core.receive(badge.now, b"", frame, len(frame), -60)
    assert not badge.core.counters["matches"] and not badge.core.counters["scored"]
    badge.receive(frame)
    assert badge.core.counters["matches"] == 7


def test_well_formed_nonsense_is_harmless():
    badge, random = listener(), Random(4)
    badge.hear([b"\xff" * 30, bytes((5, 0)), bytes((SPACE, 0, 5, 0xF0)) + about(SPACE)[4:]])
    badge.hear([bytes((SPACE, 0, 0, 0xFE)) + about(SPACE)[4:]])  # confidences that add up to 22 fifteenths
    for size in range(1, 205):
        badge.receive(wire.encode(wire.MEETING, SEMANTIC, badge.core.address + random(size)), size)
    assert not badge.seen("match") and not badge.seen("meeting")


def test_other_tables_versions_and_keys_are_each_reported_once():
    badge = Badge()
    newer = wire.summaries_frame(SEMANTIC, [about(SPACE)])
    newer[2] += 1
    sealed = Badge(group_key="01")
    sealed.wait(10)
    for _ in range(2):
        for number in range(9):
            badge.hear([about(SPACE)], table=bytes([number]) * 8)
        badge.receive(newer)
        badge.receive(sealed.sent[0])
    notices = [(notice["about"], notice["detail"]) for notice in badge.seen("notice")]
    assert notices == [("table", "0%d" % n * 8) for n in range(4)] + [("version", "2"), ("key", "")]
    assert not badge.core.counters["scored"]


def test_one_sender_cannot_take_all_the_attention():
    badge = listener()
    for number in range(200):
        badge.hear([stranger(number)])
    assert badge.core.counters["scored"] == 40
    badge.hear([about(SPACE)], sender=2)
    assert badge.seen("match")


def test_the_work_between_two_ticks_is_capped():
    badge = Badge()
    for number in range(100):
        frame = wire.summaries_frame(SEMANTIC, [stranger(number)])
        badge.core.receive(badge.now, address(number), frame, len(frame), -60)
    assert badge.core.counters["scored"] == badge.core.FRAMES_PER_PASS


def test_a_frame_without_a_match_allocates_nothing():
    for key in ("", "01"):
        badge, sender = Badge(schedule=Schedule, group_key=key), Badge(group_key=key).core
        frames = [wire.summaries_frame(SEMANTIC, [stranger(7 * n + k) for k in range(7)]) for n in range(9)]
        heard = [(address(n), sender._finish(frame)) for n, frame in enumerate(frames)]
        badge.receive(heard.pop()[1])  # caches the topic
        heard += heard
        before = gc.mem_alloc() if NATIVE else 0
        for source, frame in heard:
            badge.core.receive(badge.now, source, frame, len(frame), -60)
        assert not NATIVE or gc.mem_alloc() == before
        assert (badge.core.counters["scored"], badge.core.counters["repeats"]) == (63, 8)


def test_the_crowd_sample_is_not_swayed_by_who_repeats_most_or_comes_first():
    badge, stored = Badge(), bytearray(30 * crowd.SLOTS)
    everyone = [stranger(number) for number in range(2100)]
    for step in range(900):
        at = step if step < 300 else step % 30 if step < 600 else step - 600
        badge.hear(everyone[7 * at : 7 * at + 7], sender=step)
        badge.wait(1)
    badge.wait(121)
    for table_id, batch in badge.seen("crowd"):
        assert table_id == SEMANTIC
        for slot, summary in batch:
            stored[30 * slot : 30 * slot + 30] = summary
    sample = set(crowd.summaries(bytes(stored)))
    assert len(sample) > 490 and sample <= set(everyone)
    assert 30 <= len(sample & set(everyone[:210])) <= 72  # a tenth would be 50
    assert 30 <= len(sample & set(everyone[-210:])) <= 72

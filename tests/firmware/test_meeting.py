from firmware.support import ICE, SEMANTIC, Badge, about, together
from readalike_badge import wire
from readalike_badge.schedule import Schedule


def pair(seed=0, **settings):
    ann, bob = Badge(seed, contact="ann@example.org", **settings), Badge(seed + 100, **settings)
    together([ann, bob], 60)
    return ann, bob


def find_of(waver, target):
    """As if the waver had been alerted by the target's first document."""
    summary = bytes(target.core.pack.summaries(0, 0, 1))
    return {"address": target.core.address.hex(), "table": SEMANTIC.hex(), "summary": summary.hex()}


def signal(badge):
    view = badge.seen("meeting")[-1]
    return view["colour"], view["word"]


def said(badge, text):
    return any(text in frame for frame in badge.sent)


def test_a_wave_shows_both_the_same_colour_and_word():
    ann, bob = pair(schedule=Schedule)
    assert ann.core.wave(ann.seen("alert")[0])
    together([ann, bob], 8)
    assert signal(ann) == signal(bob) and bob.seen("meeting")[-1]["state"] == "waved"
    assert bob.seen("meeting")[-1]["own"] == ann.seen("alert")[0]["own"]


def test_waves_that_cross_become_one_meeting():
    for seed in range(4):
        ann, bob = pair(seed)
        for badge in (ann, bob):
            badge.core.wave(badge.seen("alert")[0])
        together([ann, bob], 5, loss=80, seed=seed)
        assert signal(ann) == signal(bob)
        assert ann.seen("meeting")[-1]["rssi"] == bob.seen("meeting")[-1]["rssi"] == -60


def test_warmer_and_colder_follow_the_signal():
    ann, bob = pair()
    ann.core.wave(ann.seen("alert")[0])
    for rssi, warmth in ((-70, None), (-55, 1), (-56, 1), (-75, -1)):
        together([ann, bob], 8, rssi=rssi)
        assert (
            warmth is None or ann.seen("meeting")[-1]["warmth"] == bob.seen("meeting")[-1]["warmth"] == warmth
        )


def test_nothing_is_swapped_until_both_press():
    for eager in (0, 1):
        badges = pair()
        badges[0].core.wave(badges[0].seen("alert")[0])
        together(badges, 2)
        badges[eager].core.swap()
        together(badges, 20)
        assert badges[1 - eager].seen("meeting")[-1]["asked"]
        assert not any(badge.seen("card") or said(badge, b"example.org") for badge in badges)


def test_the_swap_completes_once_over_a_lossy_link_between_sleeping_badges():
    for seed in range(6):
        ann, bob = pair(seed, schedule=Schedule, group_key="01" if seed % 2 else "")
        find = ann.seen("alert")[0]
        ann.core.wave(find)
        together([ann, bob], 45, loss=128, seed=seed)
        ann.core.swap()
        together([ann, bob], 100, loss=128, seed=seed + 10)  # by now Ann's badge sleeps again
        bob.core.swap()
        together([ann, bob], 80, loss=128, seed=seed + 20)
        (for_ann,), (for_bob,) = ann.seen("card"), bob.seen("card")
        assert (for_ann["id"], for_ann["title"], for_ann["contact"]) == (find["id"], find["own"], "Zoë")
        assert for_bob["link"].startswith("https://example.org/") and for_bob["contact"] == "ann@example.org"
        assert said(ann, b"example.org") == (seed % 2 == 0)


def test_a_private_document_is_neither_waved_with_nor_swapped():
    ann, bob = pair()
    find = find_of(ann, bob)
    find["own_summary"] = about(ICE).hex()  # not among the shared documents
    ann.core.wave(find)
    together([ann, bob], 2)
    ann.core.swap()
    bob.core.swap()
    together([ann, bob], 5)
    (card,) = bob.seen("card")
    assert (card["title"], card["link"], card["summary"]) == ("", "", "") and not said(ann, about(ICE))
    assert ann.seen("card")[0]["title"]


def test_a_wave_reaches_a_badge_whose_address_has_changed():
    ann, bob = pair()
    find = ann.seen("alert")[0]
    bob = Badge(7, state=bob.core.save())
    ann.core.wave(find)
    together([ann, bob], 2)
    assert signal(ann) == signal(bob) and ann.core.meeting.peer == bob.core.address


def test_an_ignored_wave_ends_and_cannot_be_repeated():
    ann, bob = pair()
    for attempt in range(3):
        ann = Badge(attempt + 20, state=ann.core.save())  # a new address each time
        find = find_of(ann, bob)
        find["own_summary"] = bytes(ann.core.pack.summaries(0, 1, 1)).hex()
        ann.core.wave(find)
        together([ann, bob], 2)
        bob.wait(200)
    assert [view["state"] for view in bob.seen("meeting")] == ["waved", "ended"]


def test_many_wavers_get_through_four_times_an_hour_and_never_in_a_mute():
    bob = Badge()
    for number in range(12):
        bob.core.mute(1000 if number < 3 else 0)
        waver = Badge(number + 1)
        waver.core.wave(find_of(waver, bob))
        together([waver, bob], 1)
        assert bool(bob.core.meeting) == (3 <= number < 7)
        bob.core.dismiss()
        bob.wait(20)


def test_a_third_badge_cannot_join_a_meeting():
    ann, bob = pair()
    ann.core.wave(ann.seen("alert")[0])
    together([ann, bob], 2)
    bob.core.swap()
    token = [frame for frame in ann.sent if frame[wire.KIND_AT] == wire.MEETING][-1][26:30]
    bob.receive(wire.encode(wire.MEETING, SEMANTIC, bob.core.address + token + bytes((3, 0, 0, 0))), sender=5)
    bob.wait(2, 50)
    assert not said(bob, b"example.org")


def test_the_radio_sleeps_again_after_a_meeting():
    ann, bob = pair(schedule=Schedule)
    ann.core.wave(ann.seen("alert")[0])
    together([ann, bob], 310)
    assert not ann.core.meeting and not bob.core.meeting
    awake = 0
    for _ in range(60):
        together([ann, bob], 1)
        awake += ann.core.radio_on + bob.core.radio_on
    assert awake < 40

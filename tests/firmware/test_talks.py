"""A pack with a programme. The fixtures come from picking/made_up.py."""

from firmware.support import COFFEE, FOLDER, ICE, MUSIC, SPACE, Badge, Random, about, raises
from readalike_badge import wire
from readalike_badge.core import Core
from readalike_badge.pack import PackError
from readalike_badge.schedule import AlwaysOn
from readalike_badge.talks import build, picked

FIXTURES = FOLDER[: -len("pack-1/")]
PICKS = (8, 9, 12)


def read(path):
    with open(FIXTURES + path, "rb") as file:
        return file.read()


def reader(content_of):
    def readinto(name, offset, buffer):
        part = content_of(name)[offset : offset + len(buffer)]
        buffer[: len(part)] = part
        return len(part)

    return readinto


def pack_with(own, spoil=lambda _name, data: data):
    return picked.PickedPack(reader(lambda name: spoil(name, read("programme-1/" + name))), reader(own.get))


def built(picks, pack=None):
    return b"".join(map(bytes, build.picks_file(pack or pack_with({"picks": b""}), picks, int)))


def badge_with(own):
    badge = Badge()
    badge.core = Core(pack_with(own), badge.now, Random(0), AlwaysOn)
    badge.sent.clear()
    return badge


def test_both_interpreters_build_the_stored_file():
    assert built(PICKS) == read("picks-1")


def test_until_something_is_picked_nothing_is_sent_or_matched():
    badge = badge_with({"picks": b""})
    badge.hear([about(topic) for topic in range(5)])
    badge.wait(10, 100)
    assert not badge.sent and not badge.core.counters["matches"]


def test_the_picks_alone_go_on_the_air():
    badge = badge_with({"picks": read("picks-1")})
    badge.wait(10, 100)
    expected = b"".join(bytes(badge.core.pack.talk_summary(talk)) for talk in PICKS)
    assert badge.sent and {frame[wire.BODY_AT :] for frame in badge.sent} == {expected}


def test_the_picked_topics_match_and_no_others():
    matcher = badge_with({"picks": read("picks-1")}).core.matchers[0]
    for topic in range(5):
        for seed in range(5):
            assert (matcher.score(about(topic, seed)) >= matcher.threshold) == (topic in (ICE, MUSIC))


def test_an_alert_names_the_neighbours_talk_if_it_is_one():
    for summary, title in ((bytes(pack_with({"picks": b""}).talk_summary(11)), "Ice 3"), (about(ICE), None)):
        badge = badge_with({"picks": read("picks-1")})
        badge.hear([summary])
        badge.wait(5)
        (find,) = badge.seen("alert")
        assert find.get("title") == title and find["own"] in ("Ice 0", "Ice 1")
        assert find.get("link") == (title and "https://example.org/talks/Ice/3")


def test_a_new_pick_applies_to_a_frame_that_was_heard_before():
    own = {"picks": read("picks-1")}
    badge = badge_with(own)
    badge.hear([about(SPACE), about(COFFEE)])
    own["picks"] = built([16])
    badge.core.pack.read_picks()
    badge.core.reload()
    badge.hear([about(SPACE), about(COFFEE)])
    badge.wait(5)
    assert [find["own"] for find in badge.seen("alert")] == ["Space 0"]


def test_damaged_picks_count_as_none():
    whole = read("picks-1")
    own = {"picks": whole}
    pack = pack_with(own)
    assert pack.picks == PICKS
    for at in list(range(60)) + list(range(60, len(whole), 17)):
        for own["picks"] in (whole[:at], whole[:at] + bytes((whole[at] ^ 64,)) + whole[at + 1 :]):
            pack.read_picks()
            assert pack.picks == () and pack.shared == 0


def test_picks_made_under_another_pack_count_as_none():
    other = pack_with({"picks": b""})
    other.id = b"another!"
    assert pack_with({"picks": built(PICKS, other)}).picks == ()


def test_nothing_is_built_from_a_damaged_programme():
    for kind in (64, 65, 67):
        piece = pack_with({"picks": b""}).piece(kind)

        def spoil(name, data, piece=piece):
            return data[:-1] + bytes((data[-1] ^ 1,)) if name == piece else data

        assert "damaged" in raises(PackError, lambda: built(PICKS, pack_with({"picks": b""}, spoil)))

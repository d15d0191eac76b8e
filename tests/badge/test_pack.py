import random
from dataclasses import replace
from hashlib import sha256

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from badge import synthetic
from firmware.support import Badge, about
from readalike.errors import ReadalikeError
from readalike.interests import NO_MATCH, Interests, pack_rows
from readalike.pack import PackFiles, SharedDocument, TablePart, build_pack, piece_names, read_manifest
from readalike.table import BadgeTable, Digest
from readalike_badge import wire
from readalike_badge.core import Core
from readalike_badge.matcher import Matcher
from readalike_badge.pack import Pack, PackError

PART = synthetic.semantic_part()


def random_part(seed, topics=300, planes=4):
    """A table of the default one's size, with the weights that its interests were packed from."""
    rng, start = np.random.default_rng(seed), 4 if planes > 1 else 2
    low, high = (-(1 << planes - 1), 1 << planes - 1) if planes > 1 else (0, 2)
    numbers = (
        rng.integers(-9000, 9000, topics),
        rng.integers(0, 1 << 16, topics),
        rng.integers(low, high, (topics, 8 * (30 - start))),
        rng.integers(-(1 << 15), 1 << 15, topics),
    )
    rows, affinity = pack_rows(*numbers[:3], planes), numbers[3].astype("<i2").tobytes()
    interests = Interests(b"12345678", start, planes, rows, affinity, (1, 2, 3))
    words = [range(12)] * topics
    table = BadgeTable(
        b"12345678", "Random", start, ["A topic"] * topics, ["keyword"] * 6500, words, bytes(169_000)
    )
    return TablePart(table, interests), numbers


def documents(count, seed=0):
    chance = random.Random(seed)
    return [
        SharedDocument(
            f"{number} " + "title " * 12,
            f"https://doi.org/10.1000/{number:010}",
            [Digest(bytes(2) + chance.randbytes(28), tuple(range(16)))],
        )
        for number in range(count)
    ]


@given(st.integers(0, 1000), st.integers(1, 8), st.integers(1, 512))
def test_host_and_badge_score_by_the_stated_rule(seed, planes, topics):
    part, (bias, gain, weights, affinity) = random_part(seed, topics, planes)
    part = replace(part, table=replace(part.table, vocabulary=[], signatures=b""))
    matcher, chance = Matcher(Pack(build_pack([part]).readinto), 0, {"misses": 0}), random.Random(seed)
    for _ in range(60):  # more rows than the cache holds
        topic, runner_up = chance.randrange(topics), chance.randrange(topics)
        first, second = chance.randrange(10), chance.randrange(8)
        mask = chance.randbytes(30 - part.interests.mask_start)
        hedge = (runner_up | second << 9 | first << 12).to_bytes(2, "little") if planes > 1 else b""
        summary = topic.to_bytes(2, "little") + hedge + mask
        expected = bias[topic] + (gain[topic] * (weights[topic] @ synthetic.bits(mask)) >> 8)
        expected += first * affinity[topic] + second * affinity[runner_up] if hedge else 0
        assert part.interests.score(summary) == matcher.score(summary) == expected


@pytest.mark.parametrize("summary", [None, b"", b"\0", bytes(31), b"\5\0", b"\0\0\5\0", b"\0\0\0\xfe"])
def test_a_malformed_summary_never_matches(summary):
    assert PART.interests.score(summary) == NO_MATCH


@given(st.lists(st.tuples(st.text(), st.text(), st.binary(min_size=2, max_size=30)), max_size=20))
def test_whatever_is_shared_reads_back_as_one_line_that_fits_a_frame(rows):
    shared = [SharedDocument(title * 9, link, [Digest(summary, (3, 1))]) for title, link, summary in rows]
    pack = Pack(build_pack([PART], shared).readinto)
    assert {bytes(pack.summaries(0, n, 1)) for n in range(pack.shared)} == {
        wire.padded(row[2]) for row in rows
    }
    for title, link, keywords in map(pack.card, range(pack.shared)):
        assert keywords == (3, 1) and "\n" not in title + link and len(title.encode()) <= 160


def test_five_thousand_documents_keep_the_budgets():
    library = documents(5000)
    files = build_pack([random_part(0)[0]], library[:-1])
    assert sum(-(-len(piece) // 4096) * 4096 for piece in files.pieces.values()) < 1_500_000
    larger = build_pack([random_part(1)[0]], library)  # every row of the interests differs
    changed = [piece for name, piece in larger.pieces.items() if name not in files.pieces]
    assert len(larger.manifest) + sum(map(len, changed)) <= 64 * 1024
    pack = Pack(larger.readinto)
    by_summary = {document.digests[0].summary: document.link for document in library}
    everything = bytes(pack.summaries(0, 0, 5000))
    assert everything == b"".join(block for _, block in pack.blocks(0))
    assert all(pack.card(n)[1] == by_summary[everything[30 * n : 30 * n + 30]] for n in range(0, 5000, 13))


def test_the_order_of_documents_makes_no_difference():
    assert build_pack([PART], documents(200)) == build_pack([PART], documents(200)[::-1])


def test_limits_are_refused_in_one_line():
    with pytest.raises(ReadalikeError, match="5,001 documents"):
        build_pack([PART], documents(5001))
    with pytest.raises(ReadalikeError, match="300 KB"):
        build_pack([replace(PART, table=replace(PART.table, signatures=bytes(310_000)))])


def test_a_badge_that_shares_nothing_sends_nothing_and_still_alerts():
    badge = Badge()
    badge.core = Core(Pack(build_pack([PART], has_private=True).readinto), badge.now, random.randbytes)
    badge.sent.clear()
    badge.hear([about(0)])
    badge.wait(30, 50)
    assert badge.seen("alert")[0]["private"] and not badge.sent


def test_the_manifest_reads_back_and_extras_are_found(tmp_path):
    synthetic.fixture_pack().write(tmp_path)
    files = build_pack([PART], documents(3), owner="me", extras={64: b"a programme"})
    files.write(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(
        [*piece_names(files.manifest), "manifest"]
    )
    manifest = read_manifest(files.manifest)
    assert (manifest.owner, manifest.shared, manifest.table_ids) == ("me", 3, (b"semantic",))
    assert files.pieces[Pack(files.readinto).piece(64)] == b"a programme"
    with pytest.raises(ReadalikeError, match="damaged"):
        read_manifest(files.manifest[:-1])


def test_the_writer_still_makes_the_stored_pack():
    assert synthetic.fixture_pack().manifest == (synthetic.FIXTURE / "manifest").read_bytes()


def test_damage_anywhere_is_found_and_raises_nothing_but_a_pack_error():
    files, chance = synthetic.fixture_pack(), random.Random(0)
    for name, data in (("manifest", files.manifest), *files.pieces.items()):
        for at in range(0, len(data), 3):
            changed = data[:at] + bytes((data[at] ^ chance.randrange(1, 256),)) + data[at + 1 :]
            damaged = data[:at] if at % 2 else changed
            manifest = damaged if name == "manifest" else files.manifest
            with pytest.raises(PackError):
                core = Core(
                    Pack(PackFiles(manifest, {**files.pieces, name: damaged}).readinto), 0, chance.randbytes
                )
                core.pretend()
                frame = wire.summaries_frame(b"by-words", [b"\0\0\3"])
                core.explain(core.matches(bytes(6), frame, 1, 1, 0)[0])
                core.pack.verify()


def rehashed(files, chance):
    """A pack with a few bytes changed and every hash made right again, as a faulty writer would leave it."""
    manifest, pieces = bytearray(files.manifest[:-8]), dict(files.pieces)
    entry = chance.randrange(44, len(manifest), 16)
    data = manifest if entry < 60 else bytearray(pieces[manifest[entry + 8 : entry + 16].hex()])
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(min(len(data), chance.choice([24, len(data)])))
        data[place] = chance.choice([0, 1, 255, chance.randrange(256), data[place] ^ 1])
    if entry >= 60:
        data = data[: chance.choice([None, None, chance.randrange(len(data))])]
        digest = sha256(data).digest()[:8]
        manifest[entry + 4 : entry + 16] = len(data).to_bytes(4, "little") + digest
        pieces[digest.hex()] = bytes(data)
    return PackFiles(bytes(manifest) + sha256(manifest).digest()[:8], pieces)


def use(files):
    """Under CPython, an IndexError here is what viper would have read or written out of bounds."""
    core = Core(Pack(files.readinto), 0, random.Random(0).randbytes)
    for table, matcher in enumerate(core.matchers):
        for topic in range(6):
            summary = about(topic % 5) if topic & 1 else bytes((topic, 0)) + b"\1\0" + b"\xff" * 26
            frame = wire.summaries_frame(matcher.table.id, [summary])
            core.receive(0, bytes(6), frame, len(frame), -60)
            for match in core.matches(b"\2" * 6, frame, table, topic % 5 < matcher.topics, -60):
                core.wave(core.explain(match))
    core.pretend()
    for now in range(0, 5000, 500):
        core.tick(now)


def test_a_wrong_pack_with_right_hashes_raises_nothing_but_a_pack_error(rounds=600):
    files, refused = synthetic.fixture_pack(), 0
    for seed in range(rounds):
        try:
            use(rehashed(files, random.Random(seed)))
        except PackError:
            refused += 1
    assert rounds / 5 < refused < rounds


@pytest.mark.parametrize(
    "settings",
    [{"strictness": "some"}, {"alerts_per_hour": "6"}, {"group_key": "abc"}, {"group_key": 1}],
)
def test_settings_that_cannot_be_obeyed_stop_the_badge(settings):
    with pytest.raises(PackError):
        use(build_pack([PART], documents(1), settings))


@given(
    st.sampled_from([b"", b"rA\1\1", b"rA\1\2", b"rA\1\x81"]),
    st.binary(max_size=300),
    st.sampled_from(["", "01"]),
)
def test_no_bytes_from_the_air_raise_or_match(start, rest, key):
    badge = Badge(group_key=key)
    badge.receive(start + rest)
    assert not badge.core.counters["matches"]

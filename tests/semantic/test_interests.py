import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike import ReadalikeError
from readalike.evaluation.protocol import score_all
from readalike.interests import NO_MATCH

FIELDS = ("astro-ph.GA", "cs.CR", "math.RT", "q-bio.NC", "q-fin.PM")


def alerting(interests, digests):
    return np.mean(score_all(interests, [digest.summary for digest in digests]) >= interests.threshold)


@pytest.fixture(scope="module")
def astronomer(default, digests):
    return default.compile(digests("astro-ph.GA")[:5])


@pytest.mark.parametrize("size", [1, 5, 20])
def test_a_library_finds_its_own_field_and_no_other(default, digests, size):
    interests = default.compile(digests("astro-ph.GA")[:size])
    assert alerting(interests, digests("astro-ph.GA")[20:]) >= (0.1 if size == 1 else 0.4)
    assert [alerting(interests, digests(name)) for name in FIELDS[1:]] == [0] * 4


def test_a_small_interest_is_not_drowned_by_a_large_one(default, digests):
    interests = default.compile(digests("astro-ph.GA") + digests("q-fin.PM")[:5])
    assert alerting(interests, digests("q-fin.PM")[5:]) >= 0.3
    assert alerting(interests, digests("math.RT")) == 0


def test_a_library_past_the_clustering_limit_stays_selective(default, digests):
    names = ("astro-ph.GA", "astro-ph.CO", "astro-ph.HE", "astro-ph.SR", "q-fin.PM", "q-fin.RM", "cs.CR")
    interests = default.compile([digest for name in names for digest in digests(name)[:30]])
    assert alerting(interests, digests("astro-ph.GA")[30:]) >= 0.4
    assert alerting(interests, digests("math.RT")) == 0


def test_order_and_copies_change_nothing(default, digests, astronomer):
    library = digests("astro-ph.GA")[:5] * 3
    random.Random(0).shuffle(library)
    assert default.compile(library) == astronomer


def test_strictness_moves_only_the_threshold(default, abstracts):
    texts = [abstracts["cs.CR"][0].full_text, "Hello"]
    many, normal, strict = (default.interests(texts, word) for word in ("many", "normal", "strict"))
    assert many.threshold < normal.threshold < strict.threshold
    assert many.rows == strict.rows
    with pytest.raises(ReadalikeError, match="many, normal, strict"):
        default.interests(texts, "picky")


def test_a_document_alerts_its_owner_even_when_strict(default, digests):
    for name in FIELDS:
        own = digests(name)[:1]
        assert alerting(default.compile(own, "strict"), own) == 1


def test_an_empty_library_never_alerts(default, digests):
    assert alerting(default.interests(["", "Hello"], "many"), digests("cs.CR")) == 0


def test_a_hall_of_astronomers_does_not_all_match(default, digests, astronomer):
    hall = digests("astro-ph.GA")[5:] + digests("astro-ph.CO")
    choosy = default.compile(digests("astro-ph.GA")[:5], crowd=[None, *(digest.summary for digest in hall)])
    assert 0 < alerting(choosy, hall) <= 0.1 < alerting(astronomer, hall)


def test_a_crowd_of_nonsense_is_ignored(default, digests, astronomer):
    crowd = [b"", b"\1", b"\xff" * 31, *(b"\xff\xff" + bytes([n]) * 28 for n in range(100))]
    assert default.compile(digests("astro-ph.GA")[:5], crowd=crowd) == astronomer


def test_a_neighbour_with_many_shares_must_match_better(astronomer):
    assert astronomer.threshold_for(20) == astronomer.threshold < astronomer.threshold_for(500)


def test_random_masks_under_the_owner_s_topic_seldom_alert(astronomer, digests):
    chance, head = random.Random(0), digests("astro-ph.GA")[0].summary[:4]
    scores = score_all(astronomer, [head + chance.randbytes(26) for _ in range(1000)])
    assert np.mean(scores >= astronomer.threshold) < 0.01


@given(st.none() | st.binary(max_size=40))
def test_any_bytes_get_an_integer(astronomer, summary):
    score = astronomer.score(summary)
    assert type(score) is int
    assert score == NO_MATCH or abs(score) < 20_000

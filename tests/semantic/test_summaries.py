import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike.semantic import code, passages
from readalike.table import Skipped

FRONT_MATTER = (
    "All rights reserved. No part of this publication may be reproduced, stored or transmitted in any form "
    "without the written permission of the publisher. Printed and bound in Great Britain. First edition. "
    "A catalogue record for this book is available. The author thanks her family, her editor and her agent, "
    "whose patience made the work possible. Typeset in Garamond. Contents. Preface. "
    "This licence grants permission, free of charge, to any person who obtains a copy, without warranty. "
)


def test_a_summary_is_thirty_bytes_and_depends_on_its_text_alone(default, abstracts):
    texts = [abstracts[name][0].full_text for name in ("cs.CR", "math.RT", "hep-ph")]
    together = default.summarize(texts)
    assert [len(summary) for summary in together] == [30, 30, 30]
    assert together == [default.summarize([text])[0] for text in texts]
    assert len(set(together)) == 3


@pytest.mark.parametrize("text", ["", " \n", "Thanks!", "it is what it is", "12 345 6789 10 11", "\0\ud800"])
def test_too_little_text_gets_no_summary(default, text):
    assert default.summarize([text]) == [None]
    assert isinstance(default.digest([text])[0], Skipped)


def test_one_text_in_place_of_a_list_is_refused(default):
    with pytest.raises(TypeError, match="list of texts"):
        default.summarize("Spiral galaxies and their stellar haloes")


def test_a_book_is_summarised_from_its_body(default, abstracts, digests):
    book = FRONT_MATTER * 4 + "\n".join(row.text for row in abstracts["astro-ph.GA"][20:])
    astronomer = default.compile(digests("astro-ph.GA")[:5])
    whole, opening = default.summarize([book, FRONT_MATTER * 4])
    assert astronomer.score(whole) >= astronomer.threshold > astronomer.score(opening)


def test_a_summary_reveals_its_subject(default):
    (summary,) = default.summarize(["Owls and hawks are birds of prey that hunt mice and nest in trees."])
    assert {"bird", "birds", "owl", "owls", "prey"} & set(default.reveals(summary))


@given(st.integers(0, 5000), st.integers(0, 99))
def test_passages_are_stretches_of_the_text_within_the_encoder_s_budget(length, seed):
    tokens = np.random.default_rng(seed).integers(1000, 30_000, length)
    chosen = passages.choose_passages(tokens)
    assert sum(map(len, chosen)) == (length if length <= 254 else 3 * 96)
    assert all(passage.tobytes() in tokens.tobytes() for passage in chosen)


@given(st.integers(2, 512), st.integers(0, 99))
def test_a_summary_holds_the_likeliest_topic_and_the_signs(topics, seed):
    random = np.random.default_rng(seed)
    place, shares = random.normal(size=code.BITS), random.dirichlet(np.full(topics, 0.1))
    rows = code.as_rows([code.summary_of(place, shares)])
    assert code.topics_of(rows)[0] == shares.argmax()
    assert (np.sign(code.signs_of(rows)[0]) == np.sign(place)).all()
    assert (rows[0, 3] >> 4) + (rows[0, 3] >> 1 & 7) <= 16  # the badge refuses more

import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike import Table
from readalike.errors import ReadalikeError
from readalike.table import Skipped, file

BIRD, SEA, CAR = "hawk feather wing", "dolphin fin ocean", "brake wheel road"
FIXTURE = Path(__file__).parents[1] / "fixtures" / "paper-1.table"


def score(table, library, remote, **options):
    return table.interests(library, **options).score(table.summarize([remote])[0])


def test_strictness_is_a_number_of_keywords(table):
    assert [table.interests([BIRD], level).threshold for level in ("many", "normal", "strict")] == [1, 2, 3]
    assert [score(table, [BIRD], text) for text in (BIRD, "hawk owl nest", CAR)] == [3, 1, 0]


def test_a_keyword_counts_whichever_list_carried_it(table):
    texts = [f"{BIRD} animal", f"{SEA} animal"]
    assert len(set(table.classify(texts))) == 2
    assert score(table, texts[:1], texts[1]) == 1


def test_hawks_and_dolphins_meet_at_animal(table, extended):
    assert score(table, [BIRD], SEA) == 0
    assert score(extended, [BIRD], SEA) == 1
    [digest] = extended.digest([SEA])
    words = [extended.for_badge().vocabulary[word] for word in digest.keywords]
    assert (set(words[:3]), words[3:]) == (set(SEA.split()), ["animal"])
    assert extended.generalisations("unheard") == []


def test_texts_that_cannot_be_judged_say_why(table):
    german = "Der Hund ist nicht mit dem Kind in das Haus gegangen, weil es dort auch eine Katze gibt und sie"
    skipped = table.digest(["", "the hawk", "plain unrelated prose", german])
    assert all(isinstance(found, Skipped) for found in skipped)
    for found, cause in zip(skipped, ["too little", "too little", "no keyword", "German"], strict=True):
        assert cause in found.reason


def test_spanish_is_summarised_in_english(table):
    [topic] = table.classify(["El delfín y el tiburón viven en el océano, y no salen de las aguas del mar."])
    assert table.topics[topic] == "animals/sea"


def test_a_book_is_not_about_what_it_mentions_once(table):
    book = f"{BIRD} and so on " * 1000 + "brake wheel road clutch tyre"
    assert table.summarize([book]) == table.summarize([BIRD])


def test_emphasis_scales_a_topic_and_zero_silences_it(table):
    digests = table.digest([BIRD, SEA, CAR])
    emphasis = [{"animals/birds": 0, "animals/sea": 2}.get(topic, 1) for topic in table.topics]
    interests = table.compile(digests, emphasis=emphasis)
    assert [interests.score(digest.summary) for digest in digests] == [0, 6, 3]


def test_a_stray_document_in_a_large_library_does_not_alert(table):
    assert score(table, [BIRD] * 19 + [CAR], CAR) == 3
    large = [BIRD] * 300 + [SEA] * 60 + [CAR]
    assert [score(table, large, text) for text in (BIRD, SEA, CAR)] == [2, 2, -1]


def test_what_the_whole_crowd_has_does_not_alert(table):
    hall = [*table.summarize([BIRD] * 400 + [SEA] * 10), None, b"\xff" * 30]
    assert [score(table, [BIRD, SEA], text, crowd=hall) for text in (BIRD, SEA)] == [0, 3]
    assert score(table, [BIRD, SEA], BIRD, crowd=table.summarize([BIRD] * 20)) == 3


@given(st.binary(max_size=40))
def test_any_bytes_reveal_only_keywords(table, data):
    assert set(table.reveals(b"\1\0" + data) + table.reveals(data)) <= set(table.vocabulary)


@given(st.data())
def test_a_table_with_altered_numbers_is_refused_or_works(extended, data):
    arrays = dict(extended.contents.arrays)
    name = data.draw(st.sampled_from(sorted(arrays)))
    altered = arrays[name].copy()
    altered[data.draw(st.integers(0, len(altered) - 1))] = np.array(data.draw(st.integers(-2, 300)))
    arrays[name] = data.draw(st.sampled_from([altered, altered[1:], altered.astype(float), altered[None]]))
    with suppress(ReadalikeError):
        table = Table.from_bytes(file.encode(replace(extended.contents, arrays=arrays)))
        assert score(table, [BIRD, SEA, CAR], BIRD) <= 224
        assert len(table.keyword_lists) == 6


def test_a_stored_table_opens_and_works_without_the_training_libraries():
    script = (
        "import sys; from readalike import Table; table = Table.load(sys.argv[1]);"
        f"print(table.interests([{BIRD!r}]).score(table.summarize([{SEA!r}])[0]),"
        "{'scipy', 'sklearn', 'nltk'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script, FIXTURE], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "1 set()"


def test_a_keyword_that_is_not_text_is_damage(table):
    header = {**table.contents.header, "vocabulary": [7] * len(table.vocabulary)}
    with pytest.raises(ReadalikeError, match="damaged"):
        Table.from_bytes(file.encode(replace(table.contents, header=header)))

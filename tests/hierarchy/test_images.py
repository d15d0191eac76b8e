"""Images, main topics and distances, against figures worked out by hand on small.txt."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike.errors import ReadalikeError
from readalike.hierarchy import images, plain, views
from readalike.hierarchy.distance import alphas, distances, weighted
from readalike.hierarchy.focus import Focus
from readalike.hierarchy.images import compute_images, found_words
from readalike.hierarchy.matcher import BOUNDARY, Matcher

WORDS = ["hawk", "bird", "of", "prey", "owl", "whale", "stallion", "cannon", "animal", "teapot", "the"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)


def image(dictionary, text, language="en"):
    weights = compute_images(dictionary, [text], language).topics.toarray()[0]
    return {topic: weight for topic, weight in zip(dictionary.graph.topics, weights, strict=True) if weight}


def distance(dictionary, first, second, focus=None):
    readings = (views.Reading(dictionary, text, "en") for text in (first, second))
    return views.comparison(*readings, focus).distance


def test_a_topic_is_the_weighted_sum_of_its_children_over_the_length(small):
    # Five content words: "the" and numbers are not counted, "teapot" is.
    assert image(small, "The hawk, 2 hawks, the stallion, the animal and the teapot") == pytest.approx(
        {
            "Birds": 1.6 / 5,
            "Weapons": 0.2 / 5,
            "Horses": 1 / 5,
            "Mammals": 1 / 5,
            "Biology": (1.6 + 1 + 0.25) / 5,
            "Military": (0.2 + 0.5) / 5,
        }
    )


@pytest.mark.parametrize(
    ("language", "text"),
    [("es", "Los halcones y las ballenas"), ("es", "halcon ballena"), ("fr", "les faucons et l'BALEINE")],
)
def test_inflected_and_unaccented_translations_have_the_same_image(small, language, text):
    assert image(small, text, language) == image(small, "hawks and whales")


@pytest.mark.parametrize(
    ("language", "singular", "plural"),
    [
        ("en", "wolf", "wolves"),
        ("en", "knife", "knives"),
        ("en", "field mouse", "field mice"),
        ("es", "pez", "peces"),
        ("fr", "cheval", "chevaux"),
        ("fr", "corail", "coraux"),
        ("fr", "hibou", "hiboux"),
        ("fr", "jeu", "jeux"),
    ],
)
def test_irregular_plurals_match(language, singular, plural):
    assert Matcher({singular: 7}, language).find([*plural.split(), BOUNDARY]).groups.tolist() == [7]


def test_a_phrase_takes_the_place_of_its_words(small):
    assert list(found_words(small, ["Birds of prey and a bird"], ["en"]).values()) == [
        Counter({"birds of prey": 1}),
        Counter({"bird": 1}),
    ]


def test_no_phrase_runs_across_two_documents(small):
    both = compute_images(small, ["bird of", "prey"], "en").topics.toarray()
    assert (both[0, small.graph.place["Birds"]], both[1].sum()) == (0.5, 0)


@given(st.lists(st.sampled_from(["cat", "dog", "eel"]), max_size=12))
def test_the_matcher_finds_every_phrase_that_no_longer_one_overlaps(tokens):
    keywords = {"cat": 0, "cat dog": 1, "dog eel": 2, "cat dog eel": 3, "eel eel cat dog": 4}
    expected, taken = set(), set()
    for length in (4, 3, 2, 1):
        spans = [range(at, at + length) for at in range(len(tokens) - length + 1)]
        phrases = {span: " ".join(tokens[span.start : span.stop]) for span in spans if taken.isdisjoint(span)}
        for span, phrase in phrases.items():
            if phrase in keywords:
                expected.add((span.start, length, keywords[phrase]))
                taken.update(span)
    found = Matcher(keywords, "en").find([*tokens, BOUNDARY])
    assert set(zip(found.starts, found.lengths, found.groups, strict=True)) == expected


def test_only_the_language_chosen_counts_or_else_all_once(small):
    text = "owl ballena étalon animal"
    assert "Mammals" not in image(small, text, "en")
    assert "Birds" not in image(small, text, "es")
    assert image(small, text, "all") == image(small, "owl whale stallion animal")


def test_each_text_is_read_in_its_own_language(small):
    texts = [
        "The owl is an animal that hunts at night.",
        "El búho es un animal que caza por la noche en los bosques.",
        "Die Eule ist ein Vogel, der nachts auf die Jagd geht und tagsüber schläft.",
        "The teapot is on the table.",
    ]
    found = compute_images(small, texts)
    assert found.languages == ["en", "es", "de", "en"]
    assert [found.unreadable(row) for row in range(4)] == [
        None,
        None,
        "written in German, which readalike cannot read",
        "none of its words is in the dictionary",
    ]


@given(st.lists(TEXTS | st.text(max_size=30), max_size=6))
def test_an_image_does_not_depend_on_its_neighbours(small, texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(images, "_BATCH_WORDS", 10)
        together = compute_images(small, texts, "en").topics.toarray()
    assert len(together) == len(texts)
    for row, text in zip(together, texts, strict=True):
        assert row == pytest.approx(compute_images(small, [text], "en").topics.toarray()[0])


def test_a_top_node_leads_only_if_the_text_is_spread_below_it():
    lines = [f"topic {name} -> Top\nwords en: {name} -> {name}" for name in ("cat", "dog", "eel", "fox")]
    dictionary = plain.parse("\n".join(["topic Top", *lines]), "spread")

    def leader(text):
        return views.histogram(views.Reading(dictionary, text, "en"))[0].topic

    assert (leader("cat cat cat dog"), leader("cat dog eel fox")) == ("cat", "Top")


def test_the_evidence_adds_up_to_the_topic(small):
    reading = views.Reading(small, "hawks hawks hawk stallion whale", "en")
    found = views.evidence(reading, small.graph.place["Biology"])
    assert [(word.word, word.count) for word in found.words] == [("hawks", 3), ("stallion", 1), ("whale", 1)]
    assert [subtopic.topic for subtopic in found.subtopics] == ["Birds", "Mammals"]
    assert found.weight == pytest.approx(sum(word.weight for word in found.words))
    assert found.weight == pytest.approx(sum(subtopic.weight for subtopic in found.subtopics))


def test_the_distance_is_the_papers_sum(small):
    owl, whale = (views.Reading(small, text, "en") for text in ("owl", "whale"))
    found = views.comparison(owl, whale, Focus((), {"keywords": 0}))
    # Birds is a lowest topic (alpha 1), Mammals is a step up (1/2), and they agree on Biology (1/4).
    assert found.weighted_sum == pytest.approx(1.5)
    assert found.distance == pytest.approx(1.5 / 1.75, abs=0.002)
    assert [part.topic for part in found.differences] == ["Birds", "Mammals"]
    assert [part.topic for part in found.common] == ["Biology"]


def test_an_aspect_ignores_the_rest_and_a_profile_weighs_it(small):
    first, second = "owl cannon", "owl teapot"
    assert distance(small, first, second, Focus(("biology",))) == 0
    assert distance(small, first, second, Focus(("military",))) > 0.99
    less, usual, more = (distance(small, first, second, Focus((), {"Military": f})) for f in (0.5, 1, 2))
    assert 0 < less < usual < more


@given(st.lists(TEXTS, min_size=3, max_size=3))
def test_the_distance_is_a_metric(small, texts):
    rows = weighted(compute_images(small, texts, "en"), alphas(small, Focus()))
    gaps = np.array(list(distances(rows, rows)))
    assert gaps.diagonal() == pytest.approx(0)
    assert gaps == pytest.approx(gaps.T)
    assert 0 <= gaps.min() <= gaps.max() < 1
    assert gaps[0, 2] <= gaps[0, 1] + gaps[1, 2] + 1e-9


@given(TEXTS, TEXTS)
def test_the_distance_to_many_is_the_distance_to_each(small, first, second):
    texts = [f"owl {first}", f"cannon {second}"]
    rows = weighted(compute_images(small, texts, "en"), alphas(small, Focus()))
    assert next(distances(rows, rows))[1] == pytest.approx(distance(small, *texts))


@pytest.mark.parametrize("texts", [[], "", "teapot"])
def test_a_text_without_keywords_is_refused(small, texts):
    with pytest.raises(ReadalikeError, match=r"^notes\.txt: .* Give a text"):
        views.Reading(small, texts, name="notes.txt")

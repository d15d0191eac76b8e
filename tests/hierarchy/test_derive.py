"""Dictionaries derived from a corpus, and the default one."""

import tomllib
from pathlib import Path

import pytest

from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.hierarchy import Dictionary, derive_dictionary, plain, tally, views
from readalike.hierarchy.derive import weigh_by_frequency
from readalike.hierarchy.focus import Focus
from readalike.languages.stems import stems
from readalike.words import STOP_WORDS, words

EXAMPLES = tomllib.loads(Path(__file__).with_name("examples.toml").read_text("utf-8"))
TEXTS = {
    "sky/space": "A black hole swallows the galaxy. A thing of interest.",
    "home/sewing": "The black thread and the needle mend a hole. A thing of interest.",
    "home/golf": "The ball fell in a hole. The club is black. A thing of interest.",
    "home/cooking": "Black pepper in the oven, and a hole in the bread. A thing of interest.",
}
ROWS = [Row(topic, "", text) for topic, text in TEXTS.items() for _ in range(6)]


@pytest.fixture(scope="module")
def derived():
    return derive_dictionary(ROWS, list(TEXTS), "Ours.")


def main_topic(dictionary, text, language="auto"):
    return views.histogram(views.Reading(dictionary, text, language))[0].topic


def distance(dictionary, first, second, *aspect):
    readings = (views.Reading(dictionary, text) for text in (first, second))
    return views.comparison(*readings, Focus(aspect)).distance


def test_telling_words_and_phrases_become_keywords(derived):
    assert {"galaxy", "needle", "black hole"} <= derived.keywords["en"].keys()
    assert {"interest", "black", "hole", "the"}.isdisjoint(derived.keywords["en"])
    assert derived.graph.topics == ("sky", "sky/space", "home", "home/sewing", "home/golf", "home/cooking")


@pytest.mark.parametrize(
    ("language", "text"), [("en", "black holes"), ("es", "agujeros negros"), ("fr", "galaxies")]
)
def test_keywords_come_in_three_languages(derived, language, text):
    assert main_topic(derived, text, language) == "sky/space"


def test_the_lexicon_is_credited_beside_the_corpus(derived):
    assert derived.credits.startswith("Ours.")
    assert "Wiktionary" in derived.credits


def test_foreign_rows_are_glossed_or_left_out_and_thin_topics_count_above():
    rows = [
        Row("a/merged away", "", "El caballo y los perros corren por el campo con su dueño."),
        Row("b", "", "Die Eule ist ein Vogel, der nachts auf die Jagd geht und tagsüber schläft."),
        Row("b", "", "The oven bakes bread."),
        Row("unknown", "", "The galaxy."),
    ]
    dictionary = derive_dictionary(rows, ["a", "b"])
    assert main_topic(dictionary, "horses") == "a"
    assert {"eule", "galaxy"}.isdisjoint(dictionary.keywords["en"])


@pytest.mark.parametrize("rows", [[], ROWS[:1], [Row("sky/space", "", ""), Row("home/golf", "", "")]])
def test_a_corpus_that_tells_nothing_gives_an_empty_dictionary(rows):
    dictionary = Dictionary.from_bytes(derive_dictionary(rows, list(TEXTS)).to_bytes(), "empty")
    with pytest.raises(ReadalikeError, match="none of its words"):
        views.Reading(dictionary, "galaxy")


def test_the_size_of_a_batch_changes_nothing(derived, monkeypatch):
    monkeypatch.setattr(tally, "_BATCH", 5)
    monkeypatch.setattr(tally, "_MOST_PAIRS", 100)
    assert plain.to_text(derive_dictionary(ROWS, list(TEXTS), "Ours.")) == plain.to_text(derived)


def test_links_by_frequency_are_its_inverse(small):
    weighed = weigh_by_frequency(small, ["owl owl owl owl whale", "whale cannon"])
    links = weighed.links.max(axis=1).toarray()
    assert [links[small.keywords["en"][word]] for word in ("owl", "whale", "cannon")] == [0.25, 0.5, 1]


@pytest.mark.parametrize(
    "text",
    [
        "Galaxies and quasars are observed with telescopes, and their stars orbit a black hole.",
        "Las galaxias y los cuásares se observan con telescopios, y sus estrellas orbitan un agujero negro.",
        "Les galaxies et les quasars sont observés au télescope, et leurs étoiles orbitent un trou noir.",
    ],
)
def test_the_default_dictionary_reads_three_languages(default, text):
    assert main_topic(default, text).startswith("Astronomy")


def test_texts_on_one_topic_are_close_without_a_word_in_common(default):
    owls = "The owl hunts at dusk; its plumage and talons suit a nocturnal raptor."
    sparrows = "Sparrows build nests, lay eggs and sing; the chicks have tiny beaks and feathers."
    banks = "The bank raised interest rates as inflation hurt investors and the stock market."
    ours, theirs = (set(stems(list(set(words(text)) - STOP_WORDS), "en")) for text in (owls, sparrows))
    assert ours.isdisjoint(theirs)
    assert distance(default, owls, sparrows) < distance(default, owls, banks) - 0.2


@pytest.mark.parametrize("case", EXAMPLES["animals"])
def test_animals_at_war_and_at_feeding_are_close_in_biology_and_far_in_military(default, case):
    biology, military = (
        distance(default, case["war"], case["feeding"], name) for name in ("biology", "military")
    )
    assert biology < 0.8
    assert military > 0.95

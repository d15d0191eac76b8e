import pickle
import tomllib
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike import Table
from readalike.languages import UnsupportedLanguage, to_english
from readalike.languages.function_words import parse_glosses
from readalike.languages.lexicon import Lexicon
from readalike.table import Skipped

SMALL = Lexicon(
    "fr", {"pierre": "stone", "trou": "hole", "noir": "black", "trou noir": "singularity", "chant-": "sing"}
)
GERMAN = "Die Eule ist ein Vogel, der nachts auf die Jagd geht und tagsüber im Baum schläft."
VOLCANOES = {
    "en": "A volcano is a rupture in the crust of the Earth, through which lava, ash and gases escape from a "
    "magma chamber. Eruptions and earthquakes are common where tectonic plates meet.",
    "es": "Un volcán es una abertura en la corteza terrestre por la que salen lava, cenizas y gases de una "
    "cámara de magma. Las erupciones y los terremotos son frecuentes en los límites de las placas.",
    "fr": "Un volcan est une ouverture dans la croûte terrestre par où sortent la lave, les cendres et les "
    "gaz du magma. Les éruptions et les séismes sont fréquents aux limites des plaques tectoniques.",
}
FOOTBALL = [
    "El delantero marcó dos goles en la final de la copa, y su equipo de fútbol ganó el partido.",
    "L'attaquant a marqué deux buts en finale de la coupe, et son équipe de football a gagné le match.",
]


@pytest.mark.parametrize(
    ("french", "english"),
    [
        ("le trou noir", "the singularity"),
        ("trou. Noir", "hole. Black"),
        ("la pierre de Pierre", "the stone of Pierre"),
        ("qu'ils chantaient", "that they sing"),
        ("3,5 zorglubs (XIV)", "3,5 zorglubs (XIV)"),
    ],
)
def test_words_phrases_stems_and_names(french, english):
    assert SMALL.gloss(french) == english


@given(st.text(st.characters(), max_size=40) | st.text("trou noi'l-\n", max_size=40))
def test_a_gloss_keeps_every_digit(text):
    normal = unicodedata.normalize("NFKC", text)
    assert [*filter(str.isdecimal, SMALL.gloss(text))] == [*filter(str.isdecimal, normal)]


def test_english_is_not_touched():
    assert to_english(VOLCANOES["en"]) is VOLCANOES["en"]


def test_decomposed_accents_read_the_same():
    assert to_english(unicodedata.normalize("NFD", VOLCANOES["fr"])) == to_english(VOLCANOES["fr"])


@pytest.mark.parametrize("language", ["es", "fr"])
def test_the_shipped_lexicon_has_all_its_corrections(language):
    source = Path(__file__).parents[2] / "tools" / "lexicon_corrections.toml"
    corrections = parse_glosses(tomllib.loads(source.read_text("utf-8"))[language])
    assert corrections.items() - Lexicon.load(language).entries.items() == set()


def test_a_refusal_names_the_language_and_crosses_processes():
    with pytest.raises(UnsupportedLanguage) as refusal:
        to_english(GERMAN)
    assert str(pickle.loads(pickle.dumps(refusal.value))) == "written in German, which readalike cannot read"


@pytest.mark.parametrize("name", ["default", "paper"])
def test_another_language_gets_a_reason_and_no_summary(name):
    assert Table.load(name).digest([GERMAN]) == [Skipped("written in German, which readalike cannot read")]


@pytest.mark.parametrize("owner", VOLCANOES)
def test_a_like_document_alerts_across_languages_and_an_unlike_one_does_not(owner):
    table = Table.default()
    interests = table.interests([VOLCANOES[owner]])
    scores = map(interests.score, table.summarize([*VOLCANOES.values(), *FOOTBALL]))
    assert [score >= interests.threshold for score in scores] == [True, True, True, False, False]

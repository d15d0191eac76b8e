import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readalike.languages import detect
from readalike.words import words

SENTENCES = {
    "en": "The owl is a bird that hunts at night and sleeps in a tree by day.",
    "es": "El búho es un ave que caza por la noche y duerme en un árbol durante el día.",
    "fr": "Le hibou est un oiseau qui chasse la nuit et dort dans un arbre pendant la journée.",
    "de": "Die Eule ist ein Vogel, der nachts auf die Jagd geht und tagsüber im Baum schläft.",
    "it": "Il gufo è un uccello che caccia di notte e dorme su un albero durante il giorno.",
    "pt": "A coruja é uma ave que caça durante a noite e dorme em uma árvore durante o dia.",
    "ca": "El mussol és un ocell que caça de nit i dorm en un arbre durant el dia amb els seus pollets.",
    "nl": "De uil is een vogel die in de nacht jaagt en overdag in een boom slaapt.",
    "pl": "Sowa to ptak, który poluje w nocy, a w ciągu dnia śpi na drzewie.",
    "ru": "Сова охотится ночью, а днём спит на дереве.",
    "zh": "猫头鹰是一种在夜间捕猎、白天在树上睡觉的鸟。",
    "ja": "フクロウは夜に狩りをして、昼は木の上で眠る鳥です。",
}


@pytest.mark.parametrize(("language", "text"), SENTENCES.items(), ids=list(SENTENCES))
def test_a_sentence_is_enough(language, text):
    assert detect(text) == detect(text.upper()) == detect(f"{text} " * 100) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Surface normal orientations",
        "Bar code fonts",
        "1972 Montreal Olympics souvenirs",
        "Los Alamos National Laboratory",
        "El Niño Southern Oscillation",
        "Van der Waals heterostructures",
        "De novo protein design",
        "Korteweg-de Vries solitons",
        "Die Hard",
        "Johann Wolfgang von Goethe",
        "Simone de Beauvoir",
        "Erdős–Rényi graphs",
        "α-synuclein and β-amyloid",
        "Homo sapiens neanderthalensis",
        "serosa hypoparathyroidism postdialysis etretinate preischemic clinoid hydralazine vitrectomy axilla",
        "kubectl, nginx, etcd, istio, grpc",
        "for x, y in pairs: del cache[x]; es = con.execute(sql)",
        "A review of 猫头鹰 and other names for owls in Chinese poetry",
    ],
)
def test_titles_names_jargon_and_code_stay_english(text):
    assert detect(text) == "en"


@pytest.mark.parametrize(
    ("language", "title"),
    [
        ("es", "Cien Años de Soledad"),
        ("es", "Redes neuronales profundas"),
        ("fr", "Vingt Mille Lieues Sous Les Mers"),
        ("de", "Kritik der reinen Vernunft"),
        ("de", "Einführung in die Quantenmechanik"),
        ("zh", "红楼梦"),
    ],
)
def test_a_foreign_title_is_told_despite_its_capitals(language, title):
    assert detect(title) == language


def test_an_abstract_in_another_language_does_not_decide():
    assert detect(SENTENCES["en"] * 5 + f" {SENTENCES['fr']}" * 80) == "fr"
    assert detect(SENTENCES["de"] * 5 + f" {SENTENCES['en']}" * 80) == "en"


@given(st.text(st.characters(), max_size=60) | st.text("el la de y los è 猫\ud800", max_size=1500))
def test_any_text_gets_a_code_whether_or_not_its_words_are_passed(text):
    assert detect(text).isalpha()
    assert detect(text, words(text)) == detect(text)


def test_plain_prose_loads_no_model_and_english_no_word_list():
    script = f"""
import sys
from readalike.languages import detect, lexicon, to_english
to_english({SENTENCES["en"]!a})
assert not lexicon.english_words.cache_info().currsize and not lexicon.Lexicon.load.cache_info().currsize
assert [detect({SENTENCES["es"]!a}), detect({SENTENCES["fr"]!a})] == ["es", "fr"]
assert "py3langid" not in sys.modules and "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)

"""Stems, under which the inflected forms of a word meet."""

import re
import threading
import unicodedata
from collections.abc import Sequence

import Stemmer

from readalike.languages.names import LANGUAGES

_ACCENT = re.compile("[\u0300-\u036f]")
# Plurals that Snowball leaves apart from their singulars, by ending.
_PLURALS = {
    "en": {"ves": "f", "ives": "ife", "men": "man", "children": "child", "mice": "mouse", "geese": "goose"}
    | {"feet": "foot", "teeth": "tooth", "oxen": "ox", "fungi": "fungus", "nuclei": "nucleus"},
    "es": {"ces": "z", "s": ""},  # it leaves short words alone: "aves", "osos"
    "fr": {"yeux": "œil", "cieux": "ciel", "aux": "ail", "oux": "ou", "eux": "eu"},
}
_ENDINGS = {code: tuple(sorted(endings, key=len, reverse=True)) for code, endings in _PLURALS.items()}
_local = threading.local()  # a stemmer must not be shared between threads


def stems(words: Sequence[str], language: str) -> list[str]:
    """The Snowball stem of each lower-case word, without accents, which people often leave out."""
    stemmers = _local.__dict__
    if language not in stemmers:
        stemmers[language] = Stemmer.Stemmer(LANGUAGES[language].lower(), 0)
    return [stem if stem.isascii() else unaccented(stem) for stem in stemmers[language].stemWords(words)]


def irregular_singular(word: str, language: str) -> str | None:
    """What the singular would be, if the word looks like such a plural: "wolves", "peces", "coraux"."""
    if not word.endswith(_ENDINGS[language]):
        return None
    ending = next(filter(word.endswith, _ENDINGS[language]))
    return word.removesuffix(ending) + _PLURALS[language][ending]


def unaccented(word: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", word.replace("œ", "oe")))

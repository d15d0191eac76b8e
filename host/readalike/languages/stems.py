"""Stems, under which the inflected forms of a word meet."""

import threading
import unicodedata
from collections.abc import Sequence

import Stemmer

from readalike.languages.names import LANGUAGES

_local = threading.local()  # a stemmer must not be shared between threads


def stems(words: Sequence[str], language: str) -> list[str]:
    """The Snowball stem of each lower-case word, without accents, which people often leave out."""
    stemmers = _local.__dict__
    if language not in stemmers:
        stemmers[language] = Stemmer.Stemmer(LANGUAGES[language].lower(), 0)
    return [stem if stem.isascii() else unaccented(stem) for stem in stemmers[language].stemWords(words)]


def unaccented(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.replace("œ", "oe"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))

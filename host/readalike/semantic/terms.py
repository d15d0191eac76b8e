"""The words of a text that say what it is about."""

import re
from collections import Counter

from readalike.words import STOP_WORDS, is_word, words

MIN_CONTENT_WORDS = 3  # fewer say too little to judge; most titles have more
MAX_CHARACTERS = 60_000
_SAMPLES = 30
_TITLE_CHARACTERS = 200
_TITLE_REPEATS = 2
_STEM_LETTERS = 6  # measured as good as a stemmer, in any language

_MARKUP = re.compile(r"https?://\S+|\\[A-Za-z]+|</?[A-Za-z][^<>]{0,200}>|&[a-z]+;|@[\w.]+")


def bounded(text: str) -> str:
    """A text of at most MAX_CHARACTERS: of a longer one, stretches from all over it."""
    if len(text) <= MAX_CHARACTERS:
        return text
    stride, length = len(text) // _SAMPLES, MAX_CHARACTERS // _SAMPLES - 1
    return "\n".join(text[start : start + length] for start in range(0, stride * _SAMPLES, stride))


def without_markup(text: str) -> str:
    return _MARKUP.sub(" ", text)


def content_words(text: str) -> Counter[str]:
    """How often each content word occurs. The first line is likely the title, so it counts more."""
    text = without_markup(text)
    counts = Counter(words(text) + words(text[:_TITLE_CHARACTERS].partition("\n")[0]) * _TITLE_REPEATS)
    return Counter(
        {word: count for word, count in counts.items() if word not in STOP_WORDS and is_word(word)}
    )


def stem(word: str) -> str:
    return word[:_STEM_LETTERS]

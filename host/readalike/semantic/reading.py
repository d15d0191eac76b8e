"""From a raw text to the English text and word counts that the semantic method works on."""

from collections import Counter
from dataclasses import dataclass

from readalike.languages import UnsupportedLanguage, to_english
from readalike.semantic.terms import MIN_CONTENT_WORDS, bounded, content_words
from readalike.table import Skipped


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    counts: Counter[str]


def read(text: str) -> Reading | Skipped:
    try:
        english = to_english(bounded(text))
    except UnsupportedLanguage as refusal:
        return Skipped(str(refusal))
    counts = content_words(english)
    return (
        Reading(english, counts) if len(counts) >= MIN_CONTENT_WORDS else Skipped("too little text to judge")
    )

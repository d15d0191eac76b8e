"""The shipped word lists, and the gloss made with them. `tools/build_lexicon.py` writes the files."""

import gzip
import re
import unicodedata
from collections.abc import Mapping
from functools import cache, cached_property

from readalike import paths
from readalike.languages.function_words import FUNCTION_WORDS
from readalike.languages.stems import stems

FOLDER = paths.DATA / "lexicon"
STEM_MARK = "-"  # ends an entry that stands for all other forms of its stem
LONGEST_PHRASE = 4
CREDITS = (
    "Spanish and French keywords (CC BY-SA 4.0) come from Wiktionary, the Multilingual Central Repository, "
    "WordNet 3.0 and wordfreq: readalike/data/lexicon has their credits and licences."
)

_WORD = re.compile(r"([^\W\d_]+)")
_APOSTROPHES = ("'", "’")
_WITHIN_PHRASE = (" ", "-", "\n", *_APOSTROPHES)


def _read(name: str) -> str:
    return gzip.decompress((FOLDER / name).read_bytes()).decode()


@cache
def english_words() -> frozenset[str]:
    """Words and names that are at home in English."""
    return frozenset(_read("en.txt.gz").split())


class Lexicon:
    """Lower-case words and phrases of one language, each with its English."""

    def __init__(self, language: str, entries: Mapping[str, str]) -> None:
        self.language = language
        self.entries = {**entries, **FUNCTION_WORDS[language]}

    @staticmethod
    @cache
    def load(language: str) -> "Lexicon":
        cells = iter(_read(f"{language}.tsv.gz").replace("\n", "\t").split("\t"))
        return Lexicon(language, dict(zip(cells, cells, strict=False)))

    @cached_property
    def _openings(self) -> set[tuple[str, ...]]:
        return {tuple(phrase.split(" ", 2)[:2]) for phrase in self.entries if " " in phrase}

    def gloss(self, text: str) -> str:
        """The text with each known word or phrase in English. Names, numbers and punctuation stay."""
        pieces = _WORD.split(unicodedata.normalize("NFKC", text))
        gaps, written = pieces[0::2], pieces[1::2]  # gaps[i] comes before written[i]
        lower = [word.lower() for word in written]
        opens = list(map(self._openings.__contains__, zip(lower, [*lower[1:], ""], strict=False)))
        output, at = [gaps[0]], 0
        while at < len(lower):
            length, english = self._phrase(lower, gaps, at) if opens[at] else (1, None)
            if english is None:
                english = self._word(written[at], lower[at], gaps[at] == " " and at > 0)
            at += length
            output += (english, " " if gaps[at] in _APOSTROPHES else gaps[at])
        return "".join(output)

    def _phrase(self, lower: list[str], gaps: list[str], at: int) -> tuple[int, str | None]:
        for length in range(min(LONGEST_PHRASE, len(lower) - at), 1, -1):
            english = self.entries.get(" ".join(lower[at : at + length]))
            if english and all(gap in _WITHIN_PHRASE for gap in gaps[at + 1 : at + length]):
                return length, english
        return 1, None

    def _word(self, written: str, lower: str, mid_sentence: bool) -> str:
        english = self.entries.get(lower)
        if written == lower:
            if english is None:
                return self.entries.get(stems([lower], self.language)[0] + STEM_MARK, written)
            return english
        if english is None or english == lower or (mid_sentence and lower in english_words()):
            return written  # a name: Pierre is no stone
        return english.capitalize()

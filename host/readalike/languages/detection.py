"""Which language a text is in. Plain English is let through at once; py3langid decides about the rest."""

import re
import unicodedata
from functools import cache
from typing import Any

from readalike.languages.function_words import FUNCTION_WORDS
from readalike.languages.lexicon import Lexicon, english_words
from readalike.words import STOP_WORDS, words

_WINDOW = 400  # characters, from each of three places

# Frequent in English and in no other language: not "a", "in", "of", "to", "is", "was" or "for".
_ENGLISH_SIGNS = frozenset(
    """
    the and that with this from which have it you not they their were been would what there about its
    """.split()  # noqa: SIM905
)
_ENGLISH_SIGN_SHARE = 0.06  # English prose has about twice this
_ROMANCE_SIGNS = (
    frozenset(word for known in FUNCTION_WORDS.values() for word in known if len(word) > 1) - STOP_WORDS
)

_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u02ff\u1e00-\u1eff\ufb00-\ufb06\U0001d400-\U0001d7ff]")
_APOSTROPHE = re.compile("['’]")
_PUNCTUATION = '"()[]«»“”‘„¿¡.,;:!?'
_RELATIVES = {"es": ("es", "ext", "an"), "fr": ("fr", "wa")}  # the identifier confuses these
_NOT_FOREIGN = ("en", "pcm", "zxx")  # English, a pidgin of it, and no language at all
_SURE = 0.75
_PROSE_WORDS = 20


def detect(text: str) -> str:
    """The ISO 639 code of the language. Code, jargon, lists of names and whatever is in doubt are "en"."""
    sample = _sample(text)
    tokens = words(sample)
    if not sample.isascii() and 3 * len(_NOT_LATIN.findall(sample)) > sum(map(len, tokens)):
        best = next(iter(_chances(sample)))
        return "en" if best in _NOT_FOREIGN else best
    english = sum(map(_ENGLISH_SIGNS.__contains__, tokens))
    romance = sum(map(_ROMANCE_SIGNS.__contains__, tokens))
    if english >= max(_ENGLISH_SIGN_SHARE * len(tokens), romance):
        return "en"
    plain = _plain_words(sample)
    foreign = [word for word in plain if word not in english_words()]
    if not foreign or (
        2 * len(foreign) < len(plain) and (romance <= 2 * english or 4 * len(foreign) < len(plain))
    ):
        return "en"
    if len(tokens) < 3 or all(len(word) < 4 for word in foreign):
        return "en"  # a name, with its "de" or "van"
    return _identify(sample, plain, foreign)


def _identify(sample: str, plain: list[str], foreign: list[str]) -> str:
    chances = _chances(sample)
    best = next(iter(chances))
    for language, relatives in _RELATIVES.items():
        if best in relatives or sum(chances[code] for code in relatives) > chances[best]:
            known = sum(map(Lexicon.load(language).entries.__contains__, foreign))
            if 2 * known > len(foreign):
                return language
    if best in _NOT_FOREIGN or 2 * len(foreign) < len(plain):
        return "en"
    # A list of terms has neither the short words of a sentence nor the repeats of longer prose.
    is_prose = len(foreign) >= _PROSE_WORDS and len(set(foreign)) < len(foreign)
    is_sentence = chances[best] >= _SURE and len(plain) > 1 and min(map(len, plain)) < 4
    if best in _RELATIVES:  # yet few of its words are known
        return "und" if is_prose else "en"
    if best == "la" and len(foreign) < 8:  # species have Latin names
        return "en"
    return best if is_prose or is_sentence else "en"


def _sample(text: str) -> str:
    """Three places, so that a title page or an abstract in another language does not decide."""
    if len(text) <= 3 * _WINDOW:
        return text
    starts = ((len(text) - _WINDOW) * tenths // 10 for tenths in (1, 4, 7))
    return " ".join(text[start : start + _WINDOW] for start in starts)


def _plain_words(sample: str) -> list[str]:
    """Words in lower case between spaces: no name, address or identifier."""
    sample = unicodedata.normalize("NFKC", sample.lower() if sample.isupper() else sample)
    stripped = (chunk.strip(_PUNCTUATION) for chunk in _APOSTROPHE.sub(" ", sample).split())
    return [word for word in stripped if len(word) > 1 and word.isalpha() and word.islower()]


def _chances(sample: str) -> dict[str, float]:
    """Every language's probability, the likeliest first."""
    return dict(_identifier().rank(sample))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

"""Which language a text is in. A statistical identifier decides, once plain English has been let through."""

import re

from readalike.languages.lexicon import Lexicon, english_words
from readalike.words import words

_WINDOW = 400  # characters, from each of three places
# Frequent in English and in no other language: not "a", "in", "of", "to", "is", "was" or "for".
_ENGLISH_SIGNS = frozenset(
    """
    the and that with this from which have it you not they their were been would what there about its
    """.split()  # noqa: SIM905
)
_SIGN_SHARE = 0.07  # English prose has about 0.15
_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u02ff\u1e00-\u1eff\U0001d400-\U0001d7ff]")
_PUNCTUATION = "\"'()[]«»“”‘’„¿¡.,;:!?"
_RELATIVES = {"es": ("es", "ext", "an"), "fr": ("fr", "wa")}  # the identifier confuses these


def detect(text: str) -> str:
    """The ISO 639 code of the language. Code, jargon, lists of names and whatever is in doubt are "en"."""
    sample = _sample(text)
    tokens = words(sample)
    if len(_NOT_LATIN.findall(sample) if not sample.isascii() else "") * 2 > sum(map(len, tokens)):
        return _ranking(sample)[0][0]
    if sum(map(_ENGLISH_SIGNS.__contains__, tokens)) >= _SIGN_SHARE * len(tokens):
        return "en"
    plain = _plain_words(sample)
    foreign = [word for word in plain if word not in english_words()]
    if len(foreign) * 2 <= len(plain):
        return "en"
    ranking = _ranking(sample)
    best = ranking[0][0]
    for language, relatives in _RELATIVES.items():
        if best in relatives and any(word in Lexicon.load(language).entries for word in foreign):
            return language
    return best if len(set(foreign)) >= 5 and best not in ("zxx", "pcm") else "en"


def _sample(text: str) -> str:
    """Three places, so that a title page or an abstract in another language does not decide."""
    if len(text) <= 3 * _WINDOW:
        return text
    starts = ((len(text) - _WINDOW) * tenths // 10 for tenths in (1, 4, 7))
    return " ".join(text[start : start + _WINDOW] for start in starts)


def _plain_words(sample: str) -> list[str]:
    """Words in lower case between spaces: no name, address or identifier."""
    stripped = (chunk.strip(_PUNCTUATION) for chunk in sample.replace("'", " ").replace("’", " ").split())
    return [word for word in stripped if len(word) > 1 and word.isalpha() and word.islower()]


def _ranking(sample: str) -> list[tuple[str, float]]:
    import py3langid

    return py3langid.rank(sample)

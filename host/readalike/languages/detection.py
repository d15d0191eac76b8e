"""Which language a text is in. Its commonest words settle plain prose; py3langid decides about the rest."""

import re
import unicodedata
from functools import cache
from typing import Any

from readalike.languages.lexicon import Lexicon, english_words
from readalike.words import words

UNKNOWN = "und"
_WINDOW = 400  # characters, from each of three places

# Words that are frequent in one language and rare in the others: for English not "a", "in", "of" or "is".
_SIGNS = {
    "en": "the and that with this from which have it you not they their were been would what there about its",
    "es": "el los las del y por con una su sus fue para como más es al entre también pero según",
    "fr": """le les du des et est une au aux dans pour par sur sous qui dont à été être sont avec ce cette ou
        pas né née ses où elle comme deux""",
    # Their neighbours, which share many of those: Catalan, Occitan, Italian, Portuguese, Galician, German...
    UNKNOWN: """amb els dels és als dins per pel més també però aquest aquesta di che della delle è nel gli
        da do das em um uma unha é os ao não der die und ist von für zur zum im dem ein eine het een van voor
        och att og til și în kaj ye nun""",
}
_SIGN_OF = {word: language for language, listed in _SIGNS.items() for word in listed.split()}
_ENGLISH_SHARE = 0.06  # of all words; English prose has about twice this
_ROMANCE_SHARE = 0.08
_ROMANCE_MAJORITY = 0.8  # of all signs
_ROMANCE_SIGNS = 3  # different ones; and an accent, for code has its "y" and "del" too
_SHARED = frozenset(("de", "la", "un", "en", "que"))
_WITH_SHARED = 0.15  # of all words

_PARTICLES = frozenset("al da de del della di do dos du el la las le los van von".split())  # noqa: SIM905
_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u02ff\u1e00-\u1eff\ufb00-\ufb06\U0001d400-\U0001d7ff]")
_APOSTROPHE = re.compile("['’]")
_PUNCTUATION = '"()[]«»“”‘„¿¡.,;:!?'
_RELATIVES = {"es": ("es", "ext", "an"), "fr": ("fr", "wa")}  # the identifier confuses these
_NOT_FOREIGN = ("en", "pcm", "zxx")  # English, a pidgin of it, and no language at all
_SURE = 0.75
_SENTENCE_WORDS = 10
_PROSE_WORDS = 20


def detect(text: str, text_words: list[str] | None = None) -> str:
    """The ISO 639 code of the language. Code, jargon, lists of names and whatever is in doubt are "en".

    A caller that has `words(text)` can pass them, to save time.
    """
    sample = _sample(text)
    tokens = text_words if text_words is not None and sample is text else words(sample)
    if not sample.isascii() and _in_another_script("".join(tokens)):
        best = next(iter(_chances(sample)))
        return "en" if best in _NOT_FOREIGN else best
    found = list(filter(_SIGN_OF.__contains__, tokens))
    signs = list(map(_SIGN_OF.__getitem__, found))
    english = signs.count("en")
    if len(tokens) < 3 or english >= max(_ENGLISH_SHARE * len(tokens), len(signs) - english):
        return "en"
    spanish, french = signs.count("es"), signs.count("fr")
    if not sample.isascii() and _plainly_romance(tokens, found, max(spanish, french)):
        return "es" if spanish > french else "fr"
    plain = _plain_words(sample)
    foreign = [word for word in plain if word not in english_words()]
    if all(len(word) < 4 for word in foreign):
        return "en"
    if 2 * len(foreign) < len(plain) and (spanish + french <= 2 * english or 4 * len(foreign) < len(plain)):
        return "en"
    return _identify(sample, plain, foreign)


def _plainly_romance(tokens: list[str], signs: list[str], leading: int) -> bool:
    """`leading` of the signs are one language's. If all are, the words that both languages use count too."""
    if leading < _ROMANCE_MAJORITY * len(signs):
        return False
    distinct, enough = len(set(signs)), _ROMANCE_SHARE * len(tokens)
    if distinct >= _ROMANCE_SIGNS and leading >= enough:
        return True
    unanimous = distinct > 1 and leading == len(signs)
    return unanimous and leading + sum(map(_SHARED.__contains__, tokens)) >= _WITH_SHARED * len(tokens)


def _in_another_script(letters: str) -> bool:
    wide = len(letters.encode()) - len(letters)  # a quick upper bound
    return 3 * wide > len(letters) and 3 * len(_NOT_LATIN.findall(letters)) > len(letters)


def _identify(sample: str, plain: list[str], foreign: list[str]) -> str:
    """The identifier always names a language, even for jargon, so the words must bear it out."""
    chances = _chances(sample)
    best, second = list(chances)[:2]
    for language, relatives in _RELATIVES.items():
        likely = best in relatives or sum(chances[code] for code in relatives) > chances[best]
        if likely and _bears_out(Lexicon.load(language), foreign):
            return language
    if best in _NOT_FOREIGN or 2 * len(foreign) < len(plain):
        return "en"
    # A list of terms has neither the repeats of prose nor the short words of a sentence.
    if len(foreign) >= _PROSE_WORDS and len(set(foreign)) < len(foreign):
        return UNKNOWN if best in _RELATIVES else best
    short = sum(len(word) < 4 and word not in _PARTICLES for word in plain)
    if best == "la":  # species and medicine have Latin names
        is_sentence = short > 1 and len(foreign) >= _SENTENCE_WORDS
    else:
        accented = sum(not word.isascii() and word in sample for word in foreign)
        is_sentence = short > 0 or accented > 1 or len(foreign) >= _SENTENCE_WORDS
    sure = chances[best] + (0 if second in _NOT_FOREIGN else chances[second]) >= _SURE
    return best if sure and is_sentence and len(plain) > 1 and best not in _RELATIVES else "en"


def _bears_out(lexicon: Lexicon, foreign: list[str]) -> bool:
    """Most words are known, and two need translating: one is a loan, and names stay as they are."""
    known = [word for word in foreign if word in lexicon.entries]
    translated = sum(lexicon.entries[word] != word and word not in _PARTICLES for word in known)
    return 2 * len(known) > len(foreign) and translated > 1


def _sample(text: str) -> str:
    """Three places, so that a title page or an abstract in another language does not decide."""
    if len(text) <= 3 * _WINDOW:
        return text
    starts = ((len(text) - _WINDOW) * tenths // 10 for tenths in (1, 4, 7))
    return " ".join(text[start : start + _WINDOW] for start in starts)


def _plain_words(sample: str) -> list[str]:
    """Words between spaces, so no address or identifier. A capital marks a name, except in a title."""
    sample = unicodedata.normalize("NFKC", sample.lower() if sample.isupper() else sample)
    stripped = (chunk.strip(_PUNCTUATION) for chunk in _APOSTROPHE.sub(" ", sample).split())
    found = [word for word in stripped if len(word) > 1 and word.isalpha() and word[1:].islower()]
    small = [word for word in found if word.islower()]
    if len(found) <= _PROSE_WORDS and sum(len(word) > 3 for word in small) < 3:
        lowered = [word.lower() for word in found]
        if any(_SIGN_OF.get(word, "en") != "en" or word in _PARTICLES for word in lowered):
            return lowered
    return small


def _chances(sample: str) -> dict[str, float]:
    """Every language's probability, the likeliest first."""
    return dict(_identifier().rank(sample))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

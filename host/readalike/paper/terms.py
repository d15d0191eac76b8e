"""A document as the paper sees it: a set of words. Training and summarising both read texts this way."""

from collections import Counter

from readalike.languages import UnsupportedLanguage, detect, to_english
from readalike.words import STOP_WORDS, is_word, words

# A book mentions nearly everything once, so a word counts only if it comes up once in this many.
WORDS_PER_MENTION = 1000
MAX_WORD_LENGTH = 24  # longer runs of letters are encoded data, and would not fit on the badge's screen


def read_terms(text: str) -> tuple[set[str], str]:
    """The words in English and "", or else the words as written and why they could not be translated."""
    tokens, obstacle = words(text), ""
    if (language := detect(text, tokens)) != "en":
        try:
            tokens = words(to_english(text, language))
        except UnsupportedLanguage as error:
            obstacle = str(error)
    if len(tokens) <= WORDS_PER_MENTION:
        return set(tokens), obstacle
    least = len(tokens) / WORDS_PER_MENTION
    return {token for token, count in Counter(tokens).items() if count >= least}, obstacle


def terms(text: str) -> set[str]:
    return read_terms(text)[0]


def may_be_keyword(token: str) -> bool:
    return is_word(token) and token not in STOP_WORDS and len(token) <= MAX_WORD_LENGTH

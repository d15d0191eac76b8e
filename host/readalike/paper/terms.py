"""A document as the paper sees it: a set of words. Training and summarising both read texts this way."""

from collections import Counter

from readalike.languages import UnsupportedLanguage, to_english
from readalike.words import STOP_WORDS, is_word, words

# A book mentions nearly everything once, so a word counts only if it comes up once in this many.
WORDS_PER_MENTION = 1000
MAX_WORD_LENGTH = 24  # longer runs of letters are encoded data, and would not fit on the badge's screen


def terms(text: str) -> set[str]:
    """Raises UnsupportedLanguage if the text cannot be put into English."""
    tokens = words(to_english(text))
    if len(tokens) <= WORDS_PER_MENTION:
        return set(tokens)
    return {token for token, count in Counter(tokens).items() if count * WORDS_PER_MENTION >= len(tokens)}


def terms_if_readable(text: str) -> set[str]:
    try:
        return terms(text)
    except UnsupportedLanguage:
        return set()


def may_be_keyword(token: str) -> bool:
    return is_word(token) and token not in STOP_WORDS and len(token) <= MAX_WORD_LENGTH

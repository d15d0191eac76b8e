"""English, Spanish and French: telling them apart, and rendering the last two in English."""

from readalike.errors import ReadalikeError
from readalike.languages.detection import detect
from readalike.languages.lexicon import Lexicon
from readalike.languages.names import LANGUAGES, language_name

__all__ = ["LANGUAGES", "UnsupportedLanguage", "detect", "readable_language", "to_english"]


class UnsupportedLanguage(ReadalikeError):
    """Its text is a reason to put after a document's name."""

    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.language = language

    def __str__(self) -> str:
        return f"written in {language_name(self.language)}, which readalike cannot read"


def readable_language(text: str) -> str:
    """The text's language, if it is one of LANGUAGES."""
    language = detect(text)
    if language not in LANGUAGES:
        raise UnsupportedLanguage(language)
    return language


def to_english(text: str, language: str | None = None) -> str:
    """English text as it is, and Spanish or French glossed word by word and phrase by phrase."""
    language = language or readable_language(text)
    if language not in LANGUAGES:
        raise UnsupportedLanguage(language)
    return text if language == "en" else Lexicon.load(language).gloss(text)

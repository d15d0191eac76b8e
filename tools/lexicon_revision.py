"""The last step of building a lexicon, which may be repeated: stray glosses go, and corrections come in."""

import tomllib
from collections import defaultdict
from pathlib import Path

from lexicon_sources import (
    english_stem,
    english_synsets,
    frequencies,
    skeleton,
    spelling_likeness,
    wordnet_pairs,
)
from readalike.languages.function_words import FUNCTION_WORDS, parse_glosses
from readalike.languages.lexicon import STEM_MARK
from readalike.languages.stems import stems
from readalike.words import STOP_WORDS

CORRECTIONS = Path(__file__).with_name("lexicon_corrections.toml")
SAME_NAME = 0.8  # spelled this alike, it is the same name: Copenhague, Copenhagen
RARE_ZIPF = 3  # once in a million words
EVERYDAY_OPENINGS = ("el", "la", "los", "las", "le", "les", "de", "del", "du", "que", "y", "con")


def revised(entries: dict[str, str], corpora: Path, language: str) -> dict[str, str]:
    corrections = parse_glosses(tomllib.loads(CORRECTIONS.read_text("utf-8"))[language])
    changes = dict.fromkeys(_stray_names(entries, corpora, language), "") | corrections
    for word, stem in zip(list(changes), stems(list(changes), language), strict=True):
        if word in entries and entries.get(stem + STEM_MARK) == entries[word]:  # the stem followed this form
            changes.setdefault(stem + STEM_MARK, changes[word])
    changes = _literal_phrases(entries | changes, corpora, language) | changes
    return {
        entry: english
        for entry, english in (entries | changes).items()
        if english and entry not in FUNCTION_WORDS[language]
    }


def _stray_names(entries: dict[str, str], corpora: Path, language: str) -> list[str]:
    """Words glossed by a name that no wordnet gives for them. The encoder puts rare words near names."""
    common = {lemma for lemmas in english_synsets(corpora).values() for lemma in lemmas if lemma.islower()}
    for irregular in (corpora / "wordnet").glob("*.exc"):
        common.update(irregular.read_text(encoding="utf-8").split())
    common_stems = set(map(english_stem, common | STOP_WORDS))
    listed: dict[str, set[str]] = defaultdict(set)
    for lemma, ballot in wordnet_pairs(corpora, language).items():
        listed[stems([lemma], language)[0]].update(map(english_stem, ballot))
    return [
        word
        for word, english in entries.items()
        if word.isalpha()
        and english_stem(english) not in common_stems
        and english_stem(english) not in listed[stems([word], language)[0]]
        and skeleton(word) != skeleton(english)
        and spelling_likeness(word, english) < SAME_NAME
    ]


def _literal_phrases(entries: dict[str, str], corpora: Path, language: str) -> dict[str, str]:
    """For each of the wordnets' phrases its gloss, or nothing where its words do better by themselves."""
    chosen = {}
    for phrase, ballot in wordnet_pairs(corpora, language).items():
        if " " in phrase and phrase in entries:
            content = [word for word in phrase.split() if word not in FUNCTION_WORDS[language]]
            literal = _content_stems(" ".join(entries.get(word) or word for word in content))
            english = _in_full(ballot, literal)
            useless = _content_stems(english) < literal or (
                len(content) < 2 and _far_fetched(phrase, english)
            )
            chosen[phrase] = "" if useless else english
    return chosen


def _in_full(ballot: dict[str, float], literal: set[str]) -> str:
    """The usual lemma is often a short form, such as "Wilde" or "current", and a synonym spells it out."""
    usual = _content_stems(max(ballot, key=ballot.__getitem__))
    stems_of = {lemma: _content_stems(lemma) for lemma in ballot}
    fitting = [lemma for lemma, own in stems_of.items() if own >= usual or own == literal]
    return max(fitting, key=lambda lemma: (len(stems_of[lemma] & literal), ballot[lemma]))


def _far_fetched(phrase: str, english: str) -> bool:
    """Wordnets file everyday runs of words under rare senses: "la palabra" is the Bible."""
    rare = any(frequencies("en").get(word, 0) < RARE_ZIPF for word in english.split())
    return phrase != english and (rare or phrase.split()[0] in EVERYDAY_OPENINGS)


def _content_stems(english: str) -> set[str]:
    return {english_stem(word) for word in english.split() if word not in STOP_WORDS}

"""The last step of building a lexicon: stray names go, and the corrections come in. It may be repeated."""

import tomllib
from collections import defaultdict
from pathlib import Path

from lexicon_sources import english_stem, english_synsets, skeleton, spelling_likeness, wordnet_pairs
from readalike.languages.function_words import FUNCTION_WORDS, parse_glosses
from readalike.languages.lexicon import STEM_MARK
from readalike.languages.stems import stems
from readalike.words import STOP_WORDS

CORRECTIONS = Path(__file__).with_name("lexicon_corrections.toml")
SAME_NAME = 0.8  # spelled this alike, it is the same name: Copenhague, Copenhagen


def revised(entries: dict[str, str], corpora: Path, language: str) -> dict[str, str]:
    corrections = parse_glosses(tomllib.loads(CORRECTIONS.read_text("utf-8"))[language])
    changes = dict.fromkeys(_stray_names(entries, corpora, language), "") | corrections
    for word, stem in zip(list(changes), stems(list(changes), language), strict=True):
        if word in entries and entries.get(stem + STEM_MARK) == entries[word]:  # the stem followed this form
            changes.setdefault(stem + STEM_MARK, changes[word])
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

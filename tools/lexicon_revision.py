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
RARE_ZIPF = 3.3  # twice in a million words; the encoder knows little of rarer ones
OBSCURE_ZIPF = 2.5  # no use as an English gloss
COGNATE_LETTERS = 5.5  # likeness times length; short words look alike by chance: "ridé", "ride"
EVERYDAY_OPENINGS = ("el", "la", "los", "las", "le", "les", "de", "del", "du", "que", "y", "con")


def revised(entries: dict[str, str], corpora: Path, language: str) -> dict[str, str]:
    corrections = parse_glosses(tomllib.loads(CORRECTIONS.read_text("utf-8"))[language])
    wordnets = Wordnets(corpora, language)
    changes = dict.fromkeys(_stray_names(entries, corpora, wordnets), "")
    changes |= _second_opinions(entries | corrections, wordnets) | corrections
    for word, stem in zip(list(changes), stems(list(changes), language), strict=True):
        if word in entries and entries.get(stem + STEM_MARK) == entries[word]:  # the stem followed this form
            changes.setdefault(stem + STEM_MARK, changes[word])
    changes = _phrases(entries | changes, wordnets) | changes
    return {
        entry: english
        for entry, english in (entries | changes).items()
        if english and entry not in FUNCTION_WORDS[language]
    }


class Wordnets:
    def __init__(self, corpora: Path, language: str) -> None:
        self.language = language
        self.ballots = wordnet_pairs(corpora, language)
        self._by_stem: dict[str, set[str]] = defaultdict(set)
        for ballot, stem in zip(self.ballots.values(), stems(list(self.ballots), language), strict=True):
            self._by_stem[stem].update(map(english_stem, ballot))

    def confirm(self, word: str, english: str) -> bool:
        """Whether they give some form of that English for some form of the word."""
        return english_stem(english) in self._by_stem[stems([word], self.language)[0]]


def _stray_names(entries: dict[str, str], corpora: Path, wordnets: Wordnets) -> list[str]:
    """Words glossed by a name that no wordnet gives for them. The encoder puts rare words near names."""
    common = {lemma for lemmas in english_synsets(corpora).values() for lemma in lemmas if lemma.islower()}
    for irregular in (corpora / "wordnet").glob("*.exc"):
        common.update(irregular.read_text(encoding="utf-8").split())
    common_stems = set(map(english_stem, common | STOP_WORDS))
    return [
        word
        for word, english in entries.items()
        if word.isalpha()
        and english_stem(english) not in common_stems
        and not wordnets.confirm(word, english)
        and skeleton(word) != skeleton(english)
        and spelling_likeness(word, english) < SAME_NAME
    ]


def _second_opinions(entries: dict[str, str], wordnets: Wordnets) -> dict[str, str]:
    """For the rare words whose gloss only the encoder speaks for: the wordnets' gloss, or none."""
    zipf = frequencies(wordnets.language)
    return {
        word: _listed_gloss(word, entries, wordnets)
        for word, english in entries.items()
        if word.isalpha()
        and word != english
        and zipf.get(word, 0) < RARE_ZIPF
        and not wordnets.confirm(word, english)
        and spelling_likeness(word, english) * len(word) < COGNATE_LETTERS
    }


def _listed_gloss(word: str, entries: dict[str, str], wordnets: Wordnets) -> str:
    """That of the word or its singular. A shared stem is too little: "châtiment" is no cat."""
    lemma = next((form for form in (word, word.removesuffix("s")) if form in wordnets.ballots), word)
    if (english := entries.get(lemma)) and wordnets.confirm(lemma, english):
        return english
    ballot = wordnets.ballots.get(lemma, {})
    return max(
        (english for english in ballot if not _is_obscure(english)), key=ballot.__getitem__, default=""
    )


def _phrases(entries: dict[str, str], wordnets: Wordnets) -> dict[str, str]:
    """For each of the wordnets' phrases its gloss, or nothing where its words do better by themselves."""
    chosen = {}
    for phrase, ballot in wordnets.ballots.items():
        if " " in phrase and phrase in entries:
            content = [word for word in phrase.split() if word not in FUNCTION_WORDS[wordnets.language]]
            literal = _content_stems(" ".join(entries.get(word) or word for word in content))
            english = _in_full(ballot, literal)
            says_less = _content_stems(english) < literal
            chosen[phrase] = (
                "" if says_less or (len(content) < 2 and _far_fetched(phrase, english)) else english
            )
    return chosen


def _in_full(ballot: dict[str, float], literal: set[str]) -> str:
    """The usual lemma is often a short form, such as "Wilde" or "current", and a synonym spells it out."""
    usual = _content_stems(max(ballot, key=ballot.__getitem__))
    stems_of = {lemma: _content_stems(lemma) for lemma in ballot}
    fitting = [lemma for lemma, own in stems_of.items() if own >= usual or own == literal]
    return max(fitting, key=lambda lemma: (len(stems_of[lemma] & literal), ballot[lemma]))


def _far_fetched(phrase: str, english: str) -> bool:
    """Wordnets file everyday runs of words under rare senses: "la palabra" is the Bible."""
    return phrase != english and (_is_obscure(english) or phrase.split()[0] in EVERYDAY_OPENINGS)


def _is_obscure(english: str) -> bool:
    return any(frequencies("en").get(word, 0) < OBSCURE_ZIPF for word in english.split())


def _content_stems(english: str) -> set[str]:
    return {english_stem(word) for word in english.split() if word not in STOP_WORDS}

"""Build the Spanish and French gloss lexicons in host/readalike/data/lexicon.

    python tools/build_lexicon.py NLTK_DATA

Needs wordfreq, sentence-transformers, and the NLTK data sets wordnet, omw-1.4 and extended_omw.
"""

import argparse
import gzip
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from lexicon_sources import english_synsets, frequencies, skeleton, word_vectors, wordnet_pairs
from readalike.languages.function_words import FUNCTION_WORDS
from readalike.languages.lexicon import FOLDER, LONGEST_PHRASE, STEM_MARK
from readalike.languages.stems import stems, unaccented
from readalike.words import words

NEIGHBOURS = 8
ENGLISH_WORDS = 120_000
FOREIGN_WORDS = 220_000
RIVALS = ("es", "fr", "de", "it", "pt", "nl", "sv", "pl", "ca", "fi", "cs", "nb")

# The weight of each kind of evidence in `Translator.evidence`, and the score that a gloss must reach.
WEIGHTS = np.array([2.4, 1.7, 1.0, -0.4, 1.2, -0.1, 0.1, 0.7, -0.2, 0.8, -0.9, 0.1, 1.9, -1.4, -0.7])
LEAST_SCORE = 2.4


class Translator:
    """Proposes English words for a word, and weighs the evidence for each."""

    def __init__(self, corpora: Path, language: str) -> None:
        self.language = language
        self.zipf, self.english_zipf = frequencies(language), frequencies("en")
        self.pairs = wordnet_pairs(corpora, language)
        self.stem_pairs: dict[str, set[str]] = defaultdict(set)
        for lemma, ballot in self.pairs.items():
            if " " not in lemma:
                self.stem_pairs[stems([lemma], language)[0]].update(ballot)
        self.cognates: dict[str, list[str]] = defaultdict(list)
        for word in list(self.english_zipf)[:ENGLISH_WORDS]:
            self.cognates[skeleton(word)].append(word)
        self.english, self.english_vectors = word_vectors("en")
        foreign, self.vectors = word_vectors(language)
        self.english_place = {word: place for place, word in enumerate(self.english)}
        self.place = {word: place for place, word in enumerate(foreign)}
        self.neighbours, self.hubness = _neighbours(self.vectors, self.english_vectors)

    def translate(self, word: str) -> str | None:
        candidates, evidence = self.evidence(word)
        if not candidates:
            return None
        scores = evidence @ WEIGHTS
        return candidates[scores.argmax()] if scores.max() >= LEAST_SCORE else None

    def evidence(self, word: str) -> tuple[list[str], np.ndarray]:
        listed = next((self.pairs[form] for form in _base_forms(word) if form in self.pairs), {})
        related = self.stem_pairs.get(stems([word], self.language)[0], set())
        listed_stems, related_stems = {*map(_english_stem, listed)}, {*map(_english_stem, related)}
        cognates = self.cognates.get(skeleton(word), [])[:4]
        place = self.place.get(word)
        near = [] if place is None else [self.english[other] for other in self.neighbours[place]]
        candidates = sorted({*listed, *cognates, *near, *(() if place is None else related)})
        rows = []
        for english in candidates:
            other = self.english_place.get(english)
            encoded = place is not None and other is not None
            likeness = float(self.vectors[place] @ self.english_vectors[other]) if encoded else 0.0
            rarer = self.zipf.get(word, 1.0) - self.english_zipf.get(english, 2.0)
            rows.append((
                likeness,
                _english_stem(english) in listed_stems,
                _english_stem(english) in related_stems,
                listed.get(english, 0.0),
                _spelling_likeness(word, english),
                english in cognates,
                english in near[:1],
                english == unaccented(word),
                word.endswith("s") == english.endswith("s"),
                max(-rarer, 0.0),
                max(rarer, 0.0),
                self.hubness[other] if encoded else 0.0,
                not encoded,
                " " in english,
                english == word and rarer > 0.7,
            ))  # fmt: skip
        return candidates, np.array(rows, dtype=float)


def _neighbours(foreign: np.ndarray, english: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each foreign word's nearest English words, discounting the hubs that are near to everything."""
    sample = foreign[::6]
    hubness = np.concatenate(
        [np.partition(part @ sample.T, -4)[:, -4:].mean(axis=1) for part in np.array_split(english, 50)]
    )
    nearest = []
    for part in np.array_split(foreign, 120):
        likeness = part @ english.T - hubness / 2
        best = np.argpartition(likeness, -NEIGHBOURS)[:, -NEIGHBOURS:]
        nearest.append(np.take_along_axis(best, np.argsort(-np.take_along_axis(likeness, best, 1)), 1))
    return np.concatenate(nearest), hubness


def _base_forms(word: str) -> Iterator[str]:
    """The word, then what it would be without a plural or feminine ending."""
    yield word
    for ending, base in (
        ("s", ""), ("es", ""), ("x", ""), ("aux", "al"), ("ones", "ón"), ("ces", "z"), ("a", "o"),
        ("as", "o"), ("e", ""),
    ):  # fmt: skip
        if word.endswith(ending) and len(word) > 3:
            yield word.removesuffix(ending) + base


@cache
def _english_stem(phrase: str) -> str:
    return " ".join(stems(phrase.split(), "en"))


@cache
def _letter_pairs(word: str) -> frozenset[str]:
    padded = f" {skeleton(word)} "
    return frozenset(padded[at : at + 2] for at in range(len(padded) - 1))


def _spelling_likeness(word: str, english: str) -> float:
    ours, theirs = _letter_pairs(word), _letter_pairs(english)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def build(corpora: Path, translator: Translator) -> dict[str, str]:
    """Words (commonest first), then phrases, then stems."""
    language = translator.language
    lemmas = [lemma for lemma in translator.pairs if lemma.isalpha()]
    forms = dict.fromkeys([*list(translator.zipf)[:FOREIGN_WORDS], *lemmas])
    glosses = {
        word: english
        for word in forms
        if len(word) > 1 and word not in FUNCTION_WORDS[language] and (english := translator.translate(word))
    }
    by_stem: dict[str, str] = {}
    for (word, english), stem in zip(glosses.items(), stems(list(glosses), language), strict=True):
        if english != word and len(stem) > 3:
            by_stem.setdefault(stem + STEM_MARK, english)
    return glosses | _phrases(corpora, translator) | by_stem


def _phrases(corpora: Path, translator: Translator) -> dict[str, str]:
    empty = FUNCTION_WORDS[translator.language].keys()
    # Names that English took over whole must not be glossed: Buenos Aires, Costa Rica.
    names = (lemma for lemmas in english_synsets(corpora).values() for lemma in lemmas if lemma.istitle())
    phrases = {
        name: name
        for name in map(" ".join, map(words, names))
        if all(translator.zipf.get(word, 0) > translator.english_zipf.get(word, 0) for word in name.split())
    }
    phrases |= {lemma: max(ballot, key=ballot.__getitem__) for lemma, ballot in translator.pairs.items()}
    return {
        phrase: english
        for phrase, english in sorted(phrases.items())
        if 1 < len(parts := phrase.split()) <= LONGEST_PHRASE and parts[-1] not in empty
    }


def english_words() -> list[str]:
    """The English words that no neighbouring language uses several times as often."""
    rivals = [frequencies(language) for language in RIVALS]
    common = list(frequencies("en").items())[:ENGLISH_WORDS]
    return sorted(word for word, zipf in common if all(rival.get(word, 0) < zipf + 0.8 for rival in rivals))


def write(name: str, lines: list[str]) -> None:
    (FOLDER / name).write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    print(f"{name}: {len(lines):,} entries")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    corpora = parser.parse_args().nltk_data / "corpora"
    write("en.txt.gz", english_words())
    for language in FUNCTION_WORDS:
        entries = build(corpora, Translator(corpora, language))
        write(f"{language}.tsv.gz", [f"{entry}\t{english}" for entry, english in entries.items()])


if __name__ == "__main__":
    main()

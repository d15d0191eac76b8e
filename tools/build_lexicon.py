"""Build the Spanish and French gloss lexicons in host/readalike/data/lexicon.

    python tools/build_lexicon.py NLTK_DATA [--revise]

Needs wordfreq, sentence-transformers (unless --revise), and the NLTK data sets wordnet,
omw-1.4 and extended_omw.
"""

import argparse
import gzip
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lexicon_revision import revised
from lexicon_sources import (
    english_stem,
    english_synsets,
    frequencies,
    skeleton,
    spelling_likeness,
    word_vectors,
    wordnet_pairs,
)
from readalike.languages.function_words import FUNCTION_WORDS
from readalike.languages.lexicon import FOLDER, LONGEST_PHRASE, STEM_MARK, Lexicon
from readalike.languages.stems import stems, unaccented
from readalike.words import STOP_WORDS, words

NEIGHBOURS = 8
FAMILY = 6
ENGLISH_WORDS = 120_000
FOREIGN_WORDS = 220_000
RIVALS = ("es", "fr", "de", "it", "pt", "nl", "sv", "pl", "ca", "fi", "cs", "nb")

# The weight of each kind of evidence in `Translator.evidence`, and the score that a gloss must reach.
WEIGHTS = {
    "vector": 2.5,
    "family vector": 1.0,
    "no vector": 2.2,
    "listed": 1.6,
    "listed for the stem": 0.4,
    "not among those listed": -0.4,
    "spelling": 1.0,
    "same spelling": 0.7,
    "false friend": -0.5,
    "same number": 0.1,
    "commoner in English": 0.4,
    "far commoner in English": -0.3,
    "rarer in English": -0.8,
    "foreign to English": -0.8,
    "empty": -0.5,
    "phrase": -1.2,
}
LEAST_SCORE = 2.6
SURE_SCORE = 3.8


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
        self.at_home = set(english_words())
        self.cognates: dict[str, list[str]] = defaultdict(list)
        for word in list(self.english_zipf)[:ENGLISH_WORDS]:
            self.cognates[skeleton(word)].append(word)
        self.english, self.english_vectors = word_vectors("en")
        foreign, self.vectors = word_vectors(language)
        self.english_place = {word: place for place, word in enumerate(self.english)}
        self.place = {word: place for place, word in enumerate(foreign)}
        self.neighbours = _neighbours(self.vectors, self.english_vectors)
        self.families: dict[str, list[int]] = defaultdict(list)  # the places of each stem's commonest forms
        for place, stem in enumerate(stems(foreign, language)):
            if len(self.families[stem]) < FAMILY:
                self.families[stem].append(place)

    def translate(self, word: str) -> tuple[float, str]:
        """The best candidate's score, and that candidate."""
        candidates, evidence = self.evidence(word)
        scores = evidence.reshape(-1, len(WEIGHTS)) @ np.array(list(WEIGHTS.values()))
        return max(zip(scores.tolist(), candidates, strict=True), default=(0.0, word))

    def evidence(self, word: str) -> tuple[list[str], np.ndarray]:
        """The candidates, and for each a row in the order of WEIGHTS."""
        stem = stems([word], self.language)[0]
        listed = next((self.pairs[form] for form in _base_forms(word) if form in self.pairs), {})
        related = self.stem_pairs.get(stem, set())
        listed_stems, related_stems = {*map(english_stem, listed)}, {*map(english_stem, related)}
        cognates = self.cognates.get(skeleton(word), [])[:4]
        proposed = {*listed, *cognates}
        own = family = np.zeros(self.vectors.shape[1], np.float32)
        if (place := self.place.get(word)) is not None:
            kin = self.families[stem]
            own, family = self.vectors[place], self.vectors[kin].mean(axis=0)
            near = [*self.neighbours[place], *self.neighbours[kin, :2].ravel()]
            proposed |= related | {self.english[other] for other in near}
        candidates = sorted(proposed)
        rows = []
        for english in candidates:
            other = self.english_place.get(english)
            theirs = np.zeros_like(own) if other is None else self.english_vectors[other]
            rarer = self.zipf.get(word, 1.0) - self.english_zipf.get(english, 2.0)
            same = english == unaccented(word)
            row = {
                "vector": own @ theirs,
                "family vector": family @ theirs,
                "no vector": place is None or other is None,
                "listed": english_stem(english) in listed_stems,
                "listed for the stem": english_stem(english) in related_stems,
                "not among those listed": bool(related) and english_stem(english) not in related_stems,
                "spelling": spelling_likeness(word, english),
                "same spelling": same,
                "false friend": same and len(word) < 6 and bool(listed) and english not in listed,
                "same number": word.endswith("s") == english.endswith("s"),
                "commoner in English": min(max(-rarer, 0), 1),
                "far commoner in English": max(-rarer - 1, 0),
                "rarer in English": max(rarer, 0),
                "foreign to English": english not in self.at_home,
                "empty": english in STOP_WORDS or len(english) < 3,
                "phrase": " " in english,
            }
            rows.append([row[kind] for kind in WEIGHTS])
        return candidates, np.array(rows, dtype=float)


def _neighbours(foreign: np.ndarray, english: np.ndarray) -> np.ndarray:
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
    return np.concatenate(nearest)


def _base_forms(word: str) -> Iterator[str]:
    """The word, then what it would be without a plural or feminine ending."""
    yield word
    for ending, base in (
        ("s", ""), ("es", ""), ("x", ""), ("aux", "al"), ("ones", "ón"), ("ces", "z"), ("a", "o"),
        ("as", "o"), ("e", ""),
    ):  # fmt: skip
        if word.endswith(ending) and len(word) > 3:
            yield word.removesuffix(ending) + base


def build(corpora: Path, translator: Translator) -> dict[str, str]:
    """Words (commonest first), then phrases, then stems."""
    language = translator.language
    lemmas = [lemma for lemma in translator.pairs if lemma.isalpha()]
    forms = dict.fromkeys([*list(translator.zipf)[:FOREIGN_WORDS], *lemmas])
    scored = {word: translator.translate(word) for word in forms if len(word) > 1}
    scored = {entry: best for entry, best in scored.items() if entry not in FUNCTION_WORDS[language]}
    # A stem stands for its commonest form that has a sure gloss.
    by_stem: dict[str, str] = {}
    for (word, (score, english)), stem in zip(scored.items(), stems(list(scored), language), strict=True):
        if score >= SURE_SCORE and english != word and len(stem) > 3 and " " not in word:
            by_stem.setdefault(stem + STEM_MARK, english)
    glosses = {word: english for word, (score, english) in scored.items() if score >= LEAST_SCORE}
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
    """Common English words, and the rarer ones that no neighbouring language uses several times as often."""
    rivals = [frequencies(language) for language in RIVALS]
    return sorted(
        word
        for word, zipf in list(frequencies("en").items())[:ENGLISH_WORDS]
        if (zipf >= 3.4 and len(word) > 4) or all(rival.get(word, 0) < zipf + 0.8 for rival in rivals)
    )


def write(name: str, lines: list[str]) -> None:
    (FOLDER / name).write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    print(f"{name}: {len(lines):,} entries")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    parser.add_argument(
        "--revise", action="store_true", help="only repeat the last step, lexicon_revision.py"
    )
    args = parser.parse_args()
    corpora = args.nltk_data / "corpora"
    if not args.revise:
        write("en.txt.gz", english_words())
    for language in FUNCTION_WORDS:
        drafted = (
            Lexicon.load(language).entries if args.revise else build(corpora, Translator(corpora, language))
        )
        entries = revised(drafted, corpora, language)
        write(f"{language}.tsv.gz", [f"{entry}\t{english}" for entry, english in entries.items()])


if __name__ == "__main__":
    main()

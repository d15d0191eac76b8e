"""The related general concepts function from WordNet. Only training needs NLTK and its data."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from readalike import paths
from readalike.errors import require
from readalike.paper.ragged import Ragged


def open_wordnet() -> Any:
    """NLTK's reader, from wherever NLTK looks (NLTK_DATA first), after a download if need be."""
    nltk = require("nltk", "wordnet")
    own_folder = str(paths.cache() / "nltk_data")
    if own_folder not in nltk.data.path:
        nltk.data.path.append(own_folder)
    from nltk.corpus import wordnet

    wordnet.ensure_loaded()
    return wordnet


def generalisations(wordnet: Any, word: str, depth: int, keywords: Collection[str]) -> list[str]:
    """The keywords among a word's synonyms, and among its hypernyms up to `depth` edges away."""
    senses = level = set(wordnet.synsets(word))
    for _ in range(depth):
        level = {above for sense in level for above in sense.hypernyms() + sense.instance_hypernyms()}
        senses = senses | level
    names = {name.lower() for sense in senses for name in sense.lemma_names()}
    return sorted(name for name in names if name in keywords and name != word)


def find_rules(
    wordnet: Any, vocabulary: Sequence[str], lists: Ragged, carried: np.ndarray, depth: int
) -> Ragged:
    """For each keyword, the `carried` words that generalise it."""
    place = {vocabulary[word]: int(word) for word in carried}
    rules: list[list[int]] = [[] for _ in vocabulary]
    for word in np.unique(lists.items):
        rules[word] = [place[name] for name in generalisations(wordnet, vocabulary[word], depth, place)]
    return Ragged.of(rules)

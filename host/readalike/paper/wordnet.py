"""The related general concepts function from WordNet. Only training needs NLTK and its data."""

import warnings
import zipfile
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from readalike.errors import ReadalikeError, require
from readalike.paper.ragged import Ragged


def open_wordnet() -> Any:
    """NLTK's reader, from wherever NLTK looks: NLTK_DATA first."""
    wordnet = require("nltk.corpus", "wordnet").wordnet
    try:
        with warnings.catch_warnings(action="ignore"):  # the error below says it in one line
            wordnet.ensure_loaded()
    except (LookupError, OSError, ValueError, zipfile.BadZipFile) as error:
        raise ReadalikeError(
            "NLTK's WordNet data is missing, damaged, or refused by NLTK (as hard links and files that "
            "others can write are). Run 'python -m nltk.downloader wordnet', or point NLTK_DATA at a copy."
        ) from error
    return wordnet


def find_rules(
    wordnet: Any, vocabulary: Sequence[str], lists: Ragged, carried: np.ndarray, depth: int
) -> Ragged:
    """For each keyword, the `carried` words that generalise it."""
    place = {vocabulary[word]: int(word) for word in carried}
    rules: list[list[int]] = [[] for _ in vocabulary]
    for word in np.unique(lists.items):
        rules[word] = [place[name] for name in _generalisations(wordnet, vocabulary[word], depth, place)]
    return Ragged.of(rules)


def _generalisations(wordnet: Any, word: str, depth: int, keywords: Collection[str]) -> list[str]:
    """The keywords among a word's synonyms, and among its hypernyms up to `depth` edges away."""
    senses = level = set(wordnet.synsets(word))
    for _ in range(depth):
        level = {above for sense in level for above in sense.hypernyms() + sense.instance_hypernyms()}
        senses = senses | level
    names = {name.lower() for sense in senses for name in sense.lemma_names()}
    return sorted(name for name in names if name in keywords and name != word)

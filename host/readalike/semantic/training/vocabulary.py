"""The words that explain alerts: real words that mean something, each with a place among the documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from readalike.semantic import code
from readalike.semantic.encoder import unit
from readalike.semantic.training.observations import Observations
from readalike.semantic.vector_cache import cached_vectors

SIZE = 6400  # with their signatures they fill most of a table's 300 KB on the badge
TOPIC_WORDS = 32
_CANDIDATES = 3 * SIZE
_LETTERS = range(3, 19)
_MIN_FIT = 0.12  # names of writers, fragments and filler words are unlike the texts that they occur in


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    places: np.ndarray
    topic_words: np.ndarray


def choose_vocabulary(
    seen: Observations,
    topic_of_row: np.ndarray,
    places: np.ndarray,
    centres: np.ndarray,
    axes: np.ndarray,
    borrowed: Sequence[str],
) -> Vocabulary:
    """The corpus's most telling words, filled up with the `borrowed` words of the default table."""
    present = sparse.csr_array((np.ones_like(seen.counts.data), seen.counts.indices, seen.counts.indptr))
    # A word of a small topic is worth as much as one that is as common in a large topic.
    weight = present.T @ np.bincount(topic_of_row)[topic_of_row] ** -0.7
    rows_with = present.sum(axis=0)
    known = {word.lower(): word for word in borrowed}
    written = _usual_spellings(seen.spellings)
    least = 2 if len(topic_of_row) < 5000 else 4
    columns = [
        column
        for column in np.argsort(-weight, kind="stable")[: (rows_with >= least).sum()]
        if rows_with[column] >= least
        and len(word := seen.words[column]) in _LETTERS
        and (word in known or (word in written and not (known and written[word].istitle())))
    ][:_CANDIDATES]
    own = [known.get(seen.words[column]) or written[seen.words[column]] for column in columns]
    candidates = list(dict.fromkeys([*own, *borrowed]))
    vectors = cached_vectors(candidates)
    meanings = unit((vectors - vectors.mean(axis=0)) @ axes)

    usage = present[:, columns].T @ places / rows_with[columns, None]
    fit = (usage * meanings[: len(own)]).sum(axis=1)
    worth = np.where(
        fit >= _MIN_FIT, fit * np.sqrt(np.log1p(weight[columns] / weight[columns].min(initial=1))), 0
    )
    ranked = [*np.argsort(-worth, kind="stable")[: (worth > 0).sum()], *range(len(own), len(candidates))]
    chosen = np.array(ranked[:SIZE], np.intp)

    used_in_topic = np.zeros((len(centres), len(candidates)), np.float32)
    members = sparse.csr_array((np.ones(len(places), np.float32), (topic_of_row, np.arange(len(places)))))
    used_in_topic[:, : len(own)] = (members @ present[:, columns]).toarray() / members.sum(axis=1)[:, None]
    suits = centres @ meanings[chosen].T + 0.7 * np.sqrt(used_in_topic[:, chosen])
    return Vocabulary(
        words=[candidates[place] for place in chosen],
        places=code.small_places(meanings[chosen]),
        topic_words=np.argsort(-suits, axis=1, kind="stable")[:, :TOPIC_WORDS].astype("<u2"),
    )


def _usual_spellings(spellings: Counter[str]) -> dict[str, str]:
    """Each word as it is mostly written. Lower case wins unless it is rare: titles have capitals too."""
    usual: dict[str, str] = {}
    for form, count in sorted(spellings.items(), key=lambda item: (-item[1], item[0])):
        word = form.lower()
        usual.setdefault(word, word if 3 * spellings[word] >= count else form)
    return usual

"""In how many documents of each topic each word and phrase occurs: one pass, in bounded memory."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from scipy import sparse

from readalike.languages.stems import stems
from readalike.words import STOP_WORDS, is_word, words

OPENING = 4_000  # characters read of each document: its subject is there, and long ones must not dominate
_BATCH = 2_000
_MOST_PAIRS = 6_000_000  # (term, topic) pairs held; past this the rarest are forgotten
_LONGEST_WORD = 30
_CLAUSE_END = re.compile(r"[.,;:!?()\n]")  # replaced by a stop word, which no phrase can span

# A term is one integer: its first word, its second word or 0, and whether "of" stands between them.
_WORD_BITS = 20
_WORD_MASK = (1 << _WORD_BITS) - 1
_TOPIC_BITS = 20
_NO_WORD, _OF = 0, 1


class _Numbers(dict[str, int]):
    """Numbers content words as they are met, and notes the first word that had the same stem."""

    def __init__(self) -> None:
        super().__init__({"": _NO_WORD, "of": _OF} | dict.fromkeys(STOP_WORDS - {"of"}, _NO_WORD))
        self.spellings = ["", "of"]
        self.roots = [_NO_WORD, _OF]
        self._by_stem: dict[str, int] = {}

    def __missing__(self, word: str) -> int:
        if not is_word(word) or len(word) > _LONGEST_WORD or len(self.spellings) > _WORD_MASK:
            return _NO_WORD
        number = self[word] = len(self.spellings)
        self.spellings.append(word)
        self.roots.append(self._by_stem.setdefault(stems([word], "en")[0], number))
        return number


class Tally:
    """`counts` has a row for each term, whose inflected forms are merged, and a column for each topic."""

    def __init__(self, labelled: Iterable[tuple[int, str]], topics: int) -> None:
        self._numbers = _Numbers()
        self.documents = 0
        keys, times = self._count(iter(labelled))
        written, topic = keys >> _TOPIC_BITS, keys & (1 << _TOPIC_BITS) - 1
        forms, form = np.unique(written, return_inverse=True)
        self._terms, term_of_form = np.unique(self._stemmed(forms), return_inverse=True)
        self.counts = sparse.csr_array(
            (times.astype(float), (term_of_form[form], topic)), (len(self._terms), topics)
        )
        self._commonest = np.zeros(len(self._terms), np.int64)
        rising = np.argsort(np.bincount(form, times), kind="stable")
        self._commonest[term_of_form[rising]] = forms[rising]
        self.is_phrase = (self._terms >> 1 & _WORD_MASK) > 0

    def spelling(self, term: int) -> str:
        key, spelled = int(self._commonest[term]), self._numbers.spellings
        first, second = spelled[key >> _WORD_BITS + 1], spelled[key >> 1 & _WORD_MASK]
        return f"{first} of {second}" if key & 1 else f"{first} {second}".rstrip()

    def words_of(self, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The terms that are the first and the last word of each phrase."""
        keys = self._terms[phrases]
        first, last = keys >> _WORD_BITS + 1, keys >> 1 & _WORD_MASK
        return np.searchsorted(self._terms, _term(first)), np.searchsorted(self._terms, _term(last))

    def _count(self, labelled: Iterator[tuple[int, str]]) -> tuple[np.ndarray, np.ndarray]:
        keys, times = np.zeros(0, np.int64), np.zeros(0, np.int64)
        pending: list[np.ndarray] = []
        while batch := list(islice(labelled, _BATCH)):
            self.documents += len(batch)
            pending.append(self._keys(batch))
            if sum(map(len, pending)) > _MOST_PAIRS // 2:
                keys, times = _merge(keys, times, pending)
                pending = []
        return _merge(keys, times, pending)

    def _keys(self, batch: list[tuple[int, str]]) -> np.ndarray:
        """(term as written, topic), once for each document that has the term in any form."""
        streams = [
            [*map(self._numbers.__getitem__, words(_CLAUSE_END.sub(" and ", text[:OPENING]))), _NO_WORD]
            for _, text in batch
        ]
        stream = np.concatenate(streams)
        content = stream > _OF
        singles = np.flatnonzero(content)
        pairs = np.flatnonzero(content[:-1] & content[1:])
        joined = np.flatnonzero(content[:-2] & (stream[1:-1] == _OF) & content[2:])
        terms = np.concatenate((
            _term(stream[singles]),
            _term(stream[pairs], stream[pairs + 1]),
            _term(stream[joined], stream[joined + 2], 1),
        ))  # fmt: skip
        owners = np.repeat(np.arange(len(batch)), [len(numbers) for numbers in streams])
        document = owners[np.concatenate((singles, pairs, joined))]
        _, once = np.unique(self._stemmed(terms) << _TOPIC_BITS | document, return_index=True)
        return terms[once] << _TOPIC_BITS | np.array([topic for topic, _ in batch])[document[once]]

    def _stemmed(self, terms: np.ndarray) -> np.ndarray:
        roots = np.array(self._numbers.roots)
        return _term(roots[terms >> _WORD_BITS + 1], roots[terms >> 1 & _WORD_MASK], terms & 1)


def _term(first: np.ndarray, second: np.ndarray | int = _NO_WORD, of: np.ndarray | int = 0) -> np.ndarray:
    return first << _WORD_BITS + 1 | second << 1 | of


def _merge(keys: np.ndarray, times: np.ndarray, pending: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    every = np.concatenate([keys, *pending])
    weights = np.concatenate((times, np.ones(len(every) - len(keys), np.int64)))
    keys, place = np.unique(every, return_inverse=True)
    times = np.bincount(place, weights).astype(np.int64)
    if len(keys) > _MOST_PAIRS:
        kept = times > np.partition(times, -_MOST_PAIRS)[-_MOST_PAIRS]
        keys, times = keys[kept], times[kept]
    return keys, times

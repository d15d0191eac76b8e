"""Finding one language's keywords and phrases in a stream of words."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from readalike.languages.function_words import EMPTY_WORDS
from readalike.languages.stems import irregular_singular, stems
from readalike.words import is_word

BOUNDARY = ""  # put between documents, so that no phrase runs across two
_REMEMBERED_WORDS = 500_000

# All that is known of a word is one integer, so that each word of a text costs one look-up:
# its group + 1, then the number of its stem among those that phrases use, then whether it has content.
_GROUP_SHIFT = 24
_UNSEEN = -1
_PART_MASK = (1 << _GROUP_SHIFT - 1) - 1


class Matches(NamedTuple):
    starts: np.ndarray
    lengths: np.ndarray
    groups: np.ndarray
    content: np.ndarray  # for every word of the stream: whether it counts towards a document's length


class _Level(NamedTuple):
    """The phrase openings of one length: (shorter opening, next stem) pairs, and any group they complete."""

    keys: np.ndarray
    groups: np.ndarray


class Matcher:
    """A word matches the keyword spelled like it, else the first with its stem. The longest phrase wins."""

    def __init__(self, keywords: Mapping[str, int], language: str) -> None:
        self._keywords, self._language, self._empty = keywords, language, EMPTY_WORDS[language]
        singles = [word for word in keywords if " " not in word][::-1]
        self._by_stem = dict(zip(stems(singles, language), map(keywords.__getitem__, singles), strict=True))
        self._parts: dict[str, int] = {}
        self._levels = self._index([phrase for phrase in keywords if " " in phrase])
        self._codes: dict[str, int] = {}

    def _index(self, phrases: list[str]) -> list[_Level]:
        split = [phrase.split() for phrase in phrases]
        distinct = list({word: None for phrase in split for word in phrase})
        number = {
            word: self._parts.setdefault(stem, len(self._parts) + 1)
            for word, stem in zip(distinct, stems(distinct, self._language), strict=True)
        }
        lengths = np.array([len(phrase) for phrase in split], np.int64)
        parts = np.array([number[word] for phrase in split for word in phrase], np.int64)
        groups = np.array([self._keywords[phrase] for phrase in phrases], np.int64)
        starts = np.cumsum(lengths) - lengths
        states = parts[starts]
        levels = []
        for length in range(2, lengths.max(initial=0) + 1):
            starts, states, groups, lengths = (
                a[lengths >= length] for a in (starts, states, groups, lengths)
            )
            keys, states = np.unique(states << _GROUP_SHIFT | parts[starts + length - 1], return_inverse=True)
            completed = np.full(len(keys), -1)
            whole = np.flatnonzero(lengths == length)[::-1]
            completed[states[whole]] = groups[whole]
            levels.append(_Level(keys, completed))
        return levels

    def _code_all(self, tokens: Sequence[str]) -> np.ndarray:
        known = self._codes
        codes = np.fromiter(map(known.get, tokens, repeat(_UNSEEN)), np.int64, len(tokens))
        if len(unseen := np.flatnonzero(codes == _UNSEEN)):
            met = [tokens[at] for at in unseen.tolist()]
            new = list(set(met))
            fresh = dict(zip(new, map(self._code, new, stems(new, self._language)), strict=True))
            codes[unseen] = list(map(fresh.__getitem__, met))
            if len(known) < _REMEMBERED_WORDS:
                known.update(fresh)
        return codes

    def _code(self, word: str, stem: str) -> int:
        unknown = stem not in self._by_stem and stem not in self._parts
        if unknown and (singular := irregular_singular(word, self._language)):
            stem = stems([singular], self._language)[0]
        content = is_word(word) and word not in self._empty
        group = self._keywords.get(word, self._by_stem.get(stem, -1) if content else -1)
        return group + 1 << _GROUP_SHIFT | self._parts.get(stem, 0) << 1 | (content or group >= 0)

    def find(self, tokens: Sequence[str]) -> Matches:
        """The stream must end with BOUNDARY."""
        codes = self._code_all(tokens)
        free = np.ones(len(codes), bool)
        found = []
        for length, starts, groups in reversed(self._phrases(codes >> 1 & _PART_MASK)):
            spans = starts[:, None] + np.arange(length)
            kept = free[spans].all(axis=1)
            free[spans[kept]] = False
            found.append((starts[kept], np.full(kept.sum(), length), groups[kept]))
        starts = np.flatnonzero(free & (codes >= 1 << _GROUP_SHIFT))
        found.append((starts, np.ones_like(starts), (codes[starts] >> _GROUP_SHIFT) - 1))
        starts, lengths, groups = map(np.concatenate, zip(*found, strict=True))
        return Matches(starts, lengths, groups, codes & 1)

    def _phrases(self, parts: np.ndarray) -> list[tuple[int, np.ndarray, np.ndarray]]:
        starts = np.flatnonzero((parts[:-1] > 0) & (parts[1:] > 0))
        states = parts[starts]
        found = []
        for length, level in enumerate(self._levels, 2):
            keys = states << _GROUP_SHIFT | parts[starts + length - 1]
            states = np.minimum(np.searchsorted(level.keys, keys), len(level.keys) - 1)
            alive = level.keys[states] == keys
            starts, states = starts[alive], states[alive]
            groups = level.groups[states]
            found.append((length, starts[groups >= 0], groups[groups >= 0]))
        return found

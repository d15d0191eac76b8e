"""Whether a document is about a subject that must not be broadcast by accident.

The words of the text decide under any table. The table's own topic can only add to what they find.
"""

import math
import re
import tomllib
from collections import Counter
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from readalike.errors import ReadalikeError
from readalike.languages import to_english
from readalike.table import Digest, Table
from readalike.words import words
from readalike_badge.summary import topic_of

SUBJECTS = ("law", "health", "sexuality", "religion", "politics")
CAUTIONS = ("draft", *SUBJECTS)

_SURE_POINTS = 1.0
_HINT_POINTS = 0.3
_SHORT_TEXT_WORDS = 200  # up to here, one sure word is enough
_FEWEST_POINTS = 0.55  # two hints, for a text of a few lines
_TITLE_WORDS = 20
_TOPIC_SHARE = 0.3
_LOOKALIKES = frozenset(
    ("academia", "bohemia", "premia", "symbiosis", "meiosis", "manchuria", "liguria", "etruria")
)


def subjects(text: str, table: Table, digest: Digest) -> tuple[str, ...]:
    found = {*in_text(text), *named_by(table.topics[topic_of(digest.summary)])}
    if topic_shares := getattr(table, "topic_shares", None):
        shares = topic_shares(digest)
        found |= {
            subject for subject, places in _places(table).items() if shares[places].sum() >= _TOPIC_SHARE
        }
    return tuple(subject for subject in SUBJECTS if subject in found)


def in_text(text: str) -> set[str]:
    """Repeats count less and less, and a long text needs more points, as it mentions more in passing."""
    with suppress(ReadalikeError):
        if (english := to_english(text)) is not text:
            return _in_words(english) | _in_words(text)
    return _in_words(text)


@lru_cache(maxsize=2048)
def named_by(topic: str) -> frozenset[str]:
    """The subjects that a topic's path names."""
    names = words(topic)
    return frozenset(_sure_of(names) | {*names} & {*SUBJECTS})


def _sure_of(names: list[str]) -> set[str]:
    return {subject for name in names for subject, points in _signals(name) if points == _SURE_POINTS}


def _in_words(text: str) -> set[str]:
    tokens = words(text)
    points: Counter[str] = Counter()
    for word, count in Counter(tokens).items():
        for subject, weight in _signals(word):
            points[subject] += weight * math.sqrt(count)  # type: ignore[assignment]
    needed = max(_FEWEST_POINTS, (len(tokens) / _SHORT_TEXT_WORDS) ** 0.7)
    title = words(text.partition("\n")[0])
    in_title = _sure_of(title) if len(title) <= _TITLE_WORDS else set()
    return {subject for subject, total in points.items() if total >= needed} | in_title


@lru_cache(maxsize=200_000)
def _signals(word: str) -> tuple[tuple[str, float], ...]:
    if word in _LOOKALIKES or len(word) > 40:
        return ()
    found = {subject: points for subject, points, pattern in _patterns() if pattern.fullmatch(word)}
    return tuple(found.items())


@cache
def _patterns() -> list[tuple[str, float, re.Pattern[str]]]:
    lexicon = tomllib.loads(Path(__file__).with_name("subjects.toml").read_text(encoding="utf-8"))
    return [
        (subject, points, re.compile("|".join(lists[kind].split()).replace("*", ".*")))
        for kind, points in (("hint", _HINT_POINTS), ("sure", _SURE_POINTS))
        for subject, lists in lexicon.items()
    ]


@lru_cache(maxsize=2)
def _places(table: Table) -> dict[str, list[int]]:
    return {
        subject: [place for place, topic in enumerate(table.topics) if subject in named_by(topic)]
        for subject in SUBJECTS
    }

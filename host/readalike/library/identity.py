"""When two copies are the same document. A wrong merger would hide one, so doubt keeps them apart."""

import sqlite3
from itertools import pairwise
from typing import NamedTuple

from readalike.library import contents
from readalike.words import STOP_WORDS, words

_MAX_CANDIDATES = 5  # of each kind, so that a thousand files called "Minutes" cost no more than others
THIN_CHARACTERS = 300  # less than this is a title with a few subjects, and no abstract
_TELLING_TITLE_WORDS = 5


class Copy(NamedTuple):
    entry: str
    content: int
    title: str
    title_key: str
    doi: str
    link: str
    published: bool
    authors: str
    size: int


COLUMNS = ", ".join(Copy._fields)


def title_key(title: str) -> str:
    return " ".join(words(title))


def find(db: sqlite3.Connection, copy: Copy) -> int | None:
    """The document that this is another copy of."""
    for column in ("content", "doi", "title_key"):
        if value := getattr(copy, column):
            query = f"SELECT document, {COLUMNS} FROM copies WHERE {column} = ? LIMIT {_MAX_CANDIDATES}"
            for document, *other in db.execute(query, [value]).fetchall():
                if _same(db, copy, Copy(*other)):
                    return int(document)
    return None


def _same(db: sqlite3.Connection, first: Copy, second: Copy) -> bool:
    if first.doi and second.doi and first.doi.lower() != second.doi.lower():
        return first.content == second.content and first.size >= THIN_CHARACTERS
    names = [{name for name in words(copy.authors) if len(name) > 1} - STOP_WORDS for copy in (first, second)]
    thin = min(first.size, second.size) < THIN_CHARACTERS
    if all(names) and names[0].isdisjoint(names[1]) and thin:
        return False
    if first.content == second.content:
        return True
    if not first.entry and not second.entry:  # two whole files: nearly all of each must be in the other
        return min(_overlaps(db, first, second)) >= 0.9
    if first.title_key and first.title_key == second.title_key:
        if (first.doi and second.doi) or names[0] & names[1]:
            return True
        if thin:
            return len(first.title_key.split()) >= _TELLING_TITLE_WORDS
    return not thin and max(_overlaps(db, first, second)) >= 0.6  # an abstract, found again in its paper


def _overlaps(db: sqlite3.Connection, first: Copy, second: Copy) -> list[float]:
    """The share of each text's word pairs that the other has too."""
    pairs = [set(pairwise(words(contents.load(db, copy.content)))) for copy in (first, second)]
    common = len(pairs[0] & pairs[1])
    return [common / max(1, len(own)) for own in pairs]

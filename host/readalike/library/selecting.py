"""From what a user types to documents: numbers, files, folders, DOIs, topics and titles."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from readalike.errors import ReadalikeError
from readalike.library import database
from readalike.library.store import Library, Record
from readalike.words import words

if TYPE_CHECKING:
    from readalike.table import Table


class Choice(NamedTuple):
    record: Record
    named: bool  # picked out by itself, and not as one of a folder, list or topic
    topic: str = ""  # the topic that was asked for, as a path


Selection = list[Choice]


def everything(library: Library, table: Table | None = None) -> Selection:
    return [Choice(record, named=False) for record in library.records(table=table)]


def select(
    library: Library, targets: Iterable[str], table: Table | None = None, *, many_titles: bool = False
) -> Selection:
    """Each document once, in the order of their numbers. A target that matches nothing is an error."""
    chosen: dict[int, Choice] = {}
    for target in targets:
        for choice in _resolve(library, target, table, many_titles):
            earlier = chosen.get(choice.record.id, choice)
            chosen[choice.record.id] = max(earlier, choice, key=lambda one: (one.named, bool(one.topic)))
    return [chosen[number] for number in sorted(chosen)]


def _resolve(library: Library, target: str, table: Table | None, many_titles: bool) -> Selection:
    if not target.strip():
        raise ReadalikeError(
            "An empty name matches no document. Give a number, file, folder, topic or title."
        )
    if target.isascii() and target.isdecimal() and len(target) < 18:
        if os.path.lexists(target) and _in_place(library, target, table):
            raise ReadalikeError(f"{target} is both a number and a path. Write ./{target} or #{target}.")
        return [Choice(library.record(int(target), table), named=True)]
    if target[0] == "#" and target[1:].isdecimal() and len(target) < 18:
        return [Choice(library.record(int(target[1:]), table), named=True)]
    for way in (_in_place, _with_doi, _under_topic, partial(_with_title, many=many_titles)):
        if selection := way(library, target, table):
            return selection
        if os.path.lexists(target) and (os.sep in target or "." in target):
            raise ReadalikeError(f"Nothing from {target} is in the library. 'readalike add' adds it.")
    raise ReadalikeError(f"No document, folder or topic matches '{target}'. See 'readalike list'.")


def _in_place(library: Library, target: str, table: Table | None) -> Selection:
    from readalike.documents.walk import absolute

    path = absolute(target)
    query = """SELECT document, path = ? AND entry = '' FROM files JOIN copies ON file = files.id
        WHERE path = ? OR path BETWEEN ? AND ?"""
    rows = library.db.execute(query, [os.fsencode(path)] * 2 + [*database.below(path)]).fetchall()
    return [Choice(library.record(number, table), named=bool(named)) for number, named in rows]


def _with_doi(library: Library, target: str, table: Table | None) -> Selection:
    if "10." not in target or not target.isprintable():
        return []
    query = "SELECT DISTINCT document FROM copies WHERE doi = ?"
    rows = library.db.execute(query, [target[target.index("10.") :]]).fetchall()
    return [Choice(library.record(number, table), named=len(rows) == 1) for (number,) in rows]


def _under_topic(library: Library, target: str, table: Table | None) -> Selection:
    """A topic by its name or by a run of names in its path, with all that lies under it."""
    wanted = [words(name) for name in target.strip("/").split("/")]
    asked = {}
    for topic in library.topics(table):
        names = topic.split("/")
        for end in range(len(wanted), len(names) + 1):
            if [words(name) for name in names[end - len(wanted) : end]] == wanted:
                asked[topic] = "/".join(names[:end])
    records = library.records(table=table) if asked else ()
    return [Choice(record, False, asked[record.topic]) for record in records if record.topic in asked]


def _with_title(library: Library, target: str, table: Table | None, *, many: bool) -> Selection:
    wanted = " ".join(target.casefold().split())
    titles = library.db.execute("SELECT id, title FROM documents").fetchall()
    holding = [(number, title) for number, title in titles if wanted in title.casefold()]
    exact = [(number, title) for number, title in holding if title.casefold() == wanted]
    found = holding if many else exact or holding
    if len(found) > 1 and not many:
        numbers = ", ".join(str(number) for number, _ in found[:8]) + (", ..." if len(found) > 8 else "")
        raise ReadalikeError(f"'{target}' is in {len(found):,} titles (documents {numbers}). Give a number.")
    # A word that happens to be in one title, such as "politics", is not yet a choice of that document.
    return [Choice(library.record(number, table), bool(exact) or " " in wanted) for number, _ in found]

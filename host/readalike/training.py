"""From corpus files to a finished table, by either method."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from readalike import hierarchy, programme, terminal
from readalike.cluster import Mapper
from readalike.corpus import Corpus, Row
from readalike.errors import ReadalikeError
from readalike.table import Table

ROW_MARKS = "row-marks"  # an attachment, by which an evaluation knows that the table has seen a row
_MARK_BYTES = 4
_MARKED_ROWS = 5000


@dataclass(frozen=True)
class Recipe:
    name: str
    method: str = "semantic"
    paper_options: dict[str, Any] = field(default_factory=dict)
    programme: bool = False  # take the rows for talks, even if the corpus does not look like a programme


def train_table(corpus: Corpus, recipe: Recipe, mapper: Mapper = map) -> Table:
    """Train on a corpus, and attach its dictionary and, if it is a programme, its talks."""
    talks = labelled_talks(corpus, terminal.note) if recipe.programme or corpus.is_programme else []
    rows: Iterable[Row] = [talk for talk in talks if talk.topic] or corpus
    with terminal.progress("Reading the corpus") as advance:
        table = fit(_reporting(rows, advance), recipe, mapper)
    for line in programme.listing(programme.left_out(talks)) if talks else corpus.notes:
        terminal.note(line)
    table = with_dictionary(table, rows)
    table = table.attach(ROW_MARKS, b"".join(map(_mark, islice(rows, _MARKED_ROWS))))
    return programme.attach(table, talks) if talks else table


def fit(rows: Iterable[Row], recipe: Recipe, mapper: Mapper = map) -> Table:
    if recipe.method == "paper":
        from readalike.paper.training import train as train_paper

        return train_paper(rows, name=recipe.name, mapper=mapper, **recipe.paper_options)
    from readalike.semantic.training import train as train_semantic

    return train_semantic(rows, name=recipe.name, mapper=mapper, note=terminal.note)


def labelled_talks(corpus: Corpus, note: Callable[[str], None] = lambda _line: None) -> list[Row]:
    """A programme's talks, each with its topic, or with none if it cannot be judged."""
    from readalike.semantic.training.discovery import with_subjects

    talks = [replace(row, track=row.track or row.topic) for row in corpus]
    if len(talks) > programme.MAX_TALKS:
        raise ReadalikeError(
            f"The programme has over {programme.MAX_TALKS:,} talks. Train from a labelled corpus."
        )
    for line in corpus.notes:
        note(line)
    return with_subjects(talks, note)


def with_dictionary(table: Table, rows: Iterable[Row]) -> Table:
    dictionary = hierarchy.derive_dictionary(rows, table.topics, table.credits)
    return table.attach(hierarchy.ATTACHMENT, dictionary.to_bytes())


def has_seen(table: Table, rows: Iterable[Row]) -> bool:
    """Whether the table was trained on a noticeable share of these rows."""
    stored = table.contents.attachments.get(ROW_MARKS, b"")
    marks = {stored[at : at + _MARK_BYTES] for at in range(0, len(stored), _MARK_BYTES)}
    seen = [_mark(row) in marks for row in rows]
    return sum(seen) > 0.05 * min(len(seen), len(marks))


def _mark(row: Row) -> bytes:
    return hashlib.sha256(row.full_text.encode(errors="replace")).digest()[:_MARK_BYTES]


def _reporting(rows: Iterable[Row], advance: Callable[[int], None]) -> Iterator[Row]:
    for row in rows:
        yield row
        advance(1)

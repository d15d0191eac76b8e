"""The talks of the programme that a table was trained on, which travel inside the table."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.table import Skipped, Table
from readalike.terminal import counted
from readalike.words import words

ATTACHMENT = "programme"
MAX_TALKS = 10_000  # clustering them takes memory by the square
_FIELDS = ("topic", "title", "text", "link", "track")


def attach(table: Table, talks: Sequence[Row]) -> Table:
    records = [{name: getattr(talk, name) for name in _FIELDS} for talk in talks]
    return table.attach(ATTACHMENT, json.dumps(records).encode())


def talks_of(table: Table) -> list[Row]:
    """Empty if the table did not come from a programme. A talk that could not be judged has no topic."""
    try:
        records = json.loads(table.contents.attachments.get(ATTACHMENT, b"[]"))
        if len(records) > MAX_TALKS:
            raise ValueError("more talks than training accepts")
        return [Row(**{name: str(record[name]) for name in _FIELDS}) for record in records]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ReadalikeError(f"The programme in table '{table.name}' is damaged. Train it again.") from error


def left_out(talks: Sequence[Row]) -> list[tuple[Row, str]]:
    """The talks that have no topic, each with the reason."""
    if not (unjudged := [talk for talk in talks if not talk.topic]):
        return []
    from readalike.semantic.reading import read

    readings = (read(talk.full_text) for talk in unjudged)
    reasons = (each.reason if isinstance(each, Skipped) else "not readable at training" for each in readings)
    return list(zip(unjudged, reasons, strict=True))


def listing(omitted: Sequence[tuple[Row, str]]) -> Iterator[str]:
    """Lines that name the talks left out, under each reason."""
    titles = defaultdict(list)
    for talk, reason in omitted:
        titles[reason].append(talk.title or "(no title)")
    for reason, named in titles.items():
        yield f"Left out {counted(len(named), 'talk')} ({reason}):"
        yield from (f"- {title}" for title in named)


def caveats(talks: Sequence[Row]) -> Iterator[str]:
    """What a reader of figures that were measured on these talks should know."""
    if unjudged := sum(not talk.topic for talk in talks):
        yield f"Not counted: {counted(unjudged, 'talk')} that the table cannot read."
    if talks and not any(talk.topic and words(talk.topic) == words(talk.track) for talk in talks):
        yield "The topics were found in these same texts, which flatters the figures."

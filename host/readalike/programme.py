"""The talks of the programme that a table was trained on, which travel inside the table."""

import json
from collections.abc import Sequence

from readalike.corpus import Row
from readalike.errors import ReadalikeError
from readalike.table import Table

ATTACHMENT = "programme"
_FIELDS = ("topic", "title", "text", "link", "track")


def attach(table: Table, talks: Sequence[Row]) -> Table:
    records = [{name: getattr(talk, name) for name in _FIELDS} for talk in talks]
    return table.attach(ATTACHMENT, json.dumps(records).encode())


def talks_of(table: Table) -> list[Row]:
    """Empty if the table did not come from a programme. A talk that could not be judged has no topic."""
    try:
        records = json.loads(table.contents.attachments.get(ATTACHMENT, b"[]"))
        return [Row(**{name: str(record[name]) for name in _FIELDS}) for record in records]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ReadalikeError(f"The programme in table '{table.name}' is damaged. Train it again.") from error

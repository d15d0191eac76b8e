"""Records from CSV, JSON and JSON Lines files, as people and spreadsheets save them."""

import csv
import json
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from gzip import BadGzipFile
from itertools import chain, islice
from pathlib import Path
from typing import Any

from readalike.documents.decode import open_text, read_text
from readalike.documents.entries import field_of
from readalike.documents.model import UnreadableError

MAX_LINE_CHARACTERS = 16 << 20
_SPARE_LINES = 1 << 20  # the empty rows of a whole spreadsheet
_HEADER_SEARCH_LINES = 30
_SEPARATORS = ",;\t|"
_CONTENT = {"title", "abstract", "description"}

Numbered = tuple[int, dict[str, Any]]  # a record, and the line on which it starts


def json_value(path: Path) -> Any:
    return _parse_json(read_text(path), 1)


def json_lines(path: Path) -> Iterator[Numbered]:
    with _lines(path) as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                record = _parse_json(line.rstrip(), number)
                if not isinstance(record, dict):
                    raise UnreadableError(f"line {number} is not a JSON object. Write one object a line.")
                yield number, record


def csv_rows(path: Path) -> Generator[Numbered, None, None]:
    """The rows under the header, which is found by its column names and shows the separator."""
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    with _lines(path) as lines:
        head = list(islice(lines, _HEADER_SEARCH_LINES))
        above, separator, names = _find_header(head)
        rows = csv.reader(chain(head[above:], lines), delimiter=separator, skipinitialspace=True, strict=True)
        number = above + 1
        try:
            for cells in rows:
                if any(cell.strip() for cell in cells[len(names) :]):
                    raise UnreadableError(
                        f"line {number} has {len(cells)} cells and the header has {len(names)}. "
                        f"Put quotes around text that holds {separator!r}."
                    )
                if any(cell.strip() for cell in cells) and cells != names:
                    yield number, dict(zip(names, cells, strict=False))
                number = above + rows.line_num + 1
        except csv.Error as error:
            raise UnreadableError(
                f"the row on line {number} is malformed ({error}). Check its quotation marks."
            ) from error


def _find_header(head: list[str]) -> tuple[int, str, list[str]]:
    """Of the lines that name a column of text, the first that names the most columns that we know."""
    best, header = 0, None
    for number, line in enumerate(head, 1):
        for separator in _SEPARATORS:
            names = next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True), [])
            fields = {known[0] for known in map(field_of, names) if known}
            # Further down, one known name among other cells is more likely a word of some row's text.
            plausible = len(fields) > 1 or len(names) == 1 or not "".join(head[: number - 1]).strip()
            if plausible and fields & _CONTENT and len(fields) > best:
                best, header = len(fields), (number, separator, names)
        if best > 1:
            break
    if header is None:
        raise UnreadableError("it has no column named title, abstract or text. Add a header row with one.")
    return header


def _parse_json(source: str, first_line: int) -> Any:
    try:
        return json.loads(source, strict=False)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise UnreadableError(
            f"line {line} is not valid JSON ({error.msg}). Mend or export it again."
        ) from error
    except (RecursionError, ValueError) as error:
        raise UnreadableError(f"the JSON from line {first_line} is nested too deeply or too long.") from error


@contextmanager
def _lines(path: Path) -> Iterator[Iterator[str]]:
    def bounded() -> Iterator[str]:
        most_lines = path.stat().st_size + _SPARE_LINES  # only a gzip bomb has more lines than bytes
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE_CHARACTERS), "")):
            if number > most_lines:
                raise UnreadableError("it unpacks to far more lines than real data would. Export it again.")
            if len(line) == MAX_LINE_CHARACTERS:
                raise UnreadableError(f"a line is longer than {MAX_LINE_CHARACTERS >> 20} MB. Shorten it.")
            yield line

    try:
        with open_text(path) as stream:
            yield bounded()
    except (BadGzipFile, EOFError, zlib.error) as error:
        raise UnreadableError("its gzip data is damaged or cut short. Download it again.") from error

"""Reference lists: BibTeX, RIS, CSL-JSON, and the CSV of Zotero, Goodreads or a spreadsheet."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from readalike.documents import latex, records, schedule
from readalike.documents.decode import read_text
from readalike.documents.entries import entry, field_of
from readalike.documents.model import Found, Unread, UnreadableError

_LATEX_FIELDS = {"title", "abstract", "authors", "keywords", "venue"}
_RIS_TAG = re.compile(r"^[ \t]*([A-Z][A-Z0-9])[ \t\xa0]{1,3}[-–—](?:[ \t\xa0]|$)", re.MULTILINE)


def read_bibtex(path: Path) -> Iterator[Found]:
    import bibtexparser
    from bibtexparser.middlewares import RemoveEnclosingMiddleware
    from bibtexparser.model import Entry, ParsingFailedBlock

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    library = bibtexparser.parse_string(read_text(path))
    for block in library.blocks:
        place = f"the entry on line {(block.start_line or 0) + 1}"
        if isinstance(block, ParsingFailedBlock):  # a repeated key or field leaves the entry usable
            if block.ignore_error_block is None:
                yield Unread(path, f"{place} is malformed. Check its braces and commas.")
                continue
            block = (
                RemoveEnclosingMiddleware()
                .transform(bibtexparser.Library([block.ignore_error_block]))
                .blocks[0]
            )
        if isinstance(block, Entry):
            record = {field.key: _from_latex(field.key, str(field.value)) for field in block.fields}
            yield entry(path, {**record, "entrytype": block.entry_type, "key": block.key}, place)


def read_ris(path: Path) -> Iterator[Found]:
    import rispy

    source = _RIS_TAG.sub(r"\1  - ", read_text(path))
    if source.lstrip().startswith(("FN ", "PMID-")):
        raise UnreadableError("it is in Web of Science's or PubMed's own format. Export it as RIS or BibTeX.")
    found = rispy.loads(source, skip_unknown_tags=True)
    for number, record in enumerate(found, 1):
        yield entry(path, record, f"entry {number}")
    if len(found) < len(re.findall("^TY  - ", source, re.MULTILINE)):
        yield Unread(path, "an entry does not end with an 'ER  -' line and was left out. Export it again.")


def read_json(path: Path) -> Iterator[Found]:
    value = records.json_value(path)
    if schedule.is_schedule(value):
        yield from schedule.documents(path, schedule.talks_in_json(value))
        return
    items = (
        value.get("items", [value] if "type" in value and "title" in value else 0)
        if isinstance(value, dict)
        else value
    )
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise UnreadableError("it is neither CSL-JSON nor a pretalx or frab schedule.")
    for number, item in enumerate(items, 1):
        yield entry(path, item, f"entry {number}")


def read_json_lines(path: Path) -> Iterator[Found]:
    return (entry(path, record, f"line {number}") for number, record in records.json_lines(path))


def read_csv(path: Path) -> Iterator[Found]:
    return (entry(path, record, f"line {number}") for number, record in records.csv_rows(path))


def _from_latex(name: str, value: str) -> str:
    known = field_of(name)
    if not known or known[0] not in _LATEX_FIELDS:
        return re.sub(r"\\url|[\\{}]", "", value)
    return latex.to_text(value)

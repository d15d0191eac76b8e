"""The rows of one corpus file or folder, as they are written there."""

import re
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from readalike.corpus import programme
from readalike.corpus.row import Row
from readalike.documents import records, schedule
from readalike.documents.entries import field_of, fields_of, prose_of
from readalike.documents.formats import FORMATS, check_size, ending
from readalike.documents.model import Unread, UnreadableError
from readalike.documents.publication import public_link
from readalike.documents.reader import read_files
from readalike.documents.walk import walk
from readalike.errors import ReadalikeError

_MAX_NOTES = 20
_TABLES = (".csv", ".tsv", ".csv.gz", ".tsv.gz")
_LINES = (".jsonl", ".ndjson", ".jsonl.gz", ".json.gz")
_WHOLE = (".json", ".xml")
_PROGRAMME_COLUMN = re.compile(r"\s*(?:track|room|speaker)", re.IGNORECASE)


def is_programme(path: Path) -> bool:
    with _naming(path):
        suffix = _ending(path)
        if suffix in _TABLES:
            with closing(records.csv_rows(path)) as table:
                return _is_programme_table(next(table, (0, {}))[1])
        return suffix == ".xml" or (suffix == ".json" and schedule.is_schedule(records.json_value(path)))


def file_rows(path: Path, notes: list[str]) -> Iterator[Row]:
    with _naming(path):
        suffix = _ending(path)
        if suffix in _LINES:
            yield from (_row(record) for _, record in records.json_lines(path))
        elif suffix == ".xml":
            yield from programme.rows(schedule.talks_in_xml(path), notes)
        elif suffix == ".json":
            yield from _json(path, notes)
        elif is_programme(path):
            talks = [schedule.talk(record) for _, record in records.csv_rows(path)]
            yield from programme.rows(talks, notes)
        else:
            yield from (_row(record) for _, record in records.csv_rows(path))


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        raise ReadalikeError(str(Unread(path, str(error)))) from error


def _ending(path: Path) -> str:
    """The suffix of a corpus file, or nothing for a folder."""
    if path.is_dir():
        return ""
    if not path.is_file():
        raise ReadalikeError(f"There is no corpus file or folder {path}. Check the name.")
    suffix = ending(path.name)
    if suffix not in _TABLES + _LINES + _WHOLE:
        raise UnreadableError(
            "it is not a corpus. Use .jsonl, .csv, a schedule's .json or .xml, or folders named by topic."
        )
    if suffix in _WHOLE:
        check_size(path, FORMATS[suffix].max_megabytes)
    return suffix


def _is_programme_table(record: Mapping[str, str]) -> bool:
    """Talks with tracks, rooms or speakers, or bare texts with no column that could be a topic."""
    fields = [field_of(name) for name in record if name.strip()]
    if any(known and known[0] == "split" for known in fields):
        return False
    return any(map(_PROGRAMME_COLUMN.match, record)) or all(known and known[0] != "topic" for known in fields)


def _row(record: Mapping[str, object]) -> Row:
    get = (fields := fields_of(record)).get
    link = public_link(fields["url"]) if "url" in fields else ""
    return Row(
        get("topic", ""),
        get("title", ""),
        prose_of(fields),
        get("key", ""),
        get("split", ""),
        get("thread", ""),
        link,
        language=get("language", ""),
    )


def _json(path: Path, notes: list[str]) -> Iterator[Row]:
    value = records.json_value(path)
    if schedule.is_schedule(value):
        return programme.rows(schedule.talks_in_json(value), notes)
    if isinstance(value, list) and all(isinstance(record, dict) for record in value):
        return map(_row, value)
    raise UnreadableError("it is neither a pretalx or frab schedule nor a list of rows with topic and text.")


def folder_rows(path: Path, notes: list[str], *, folder_is_topic: bool) -> Iterator[Row]:
    tree = walk([path], bare_names=True)
    root, unread = Path(tree.folders[0]), tree.unread
    for name, contents in read_files(tree.files):
        place = Path(name).relative_to(root)
        names = place.parts[:-1] or ((root.name,) if folder_is_topic else ())
        split = names[0] if len(names) > 1 and names[0].lower() in ("train", "test") else ""
        topic = "/".join(names[bool(split) :])
        for found in contents:
            if isinstance(found, Unread):
                unread.append(found)
            else:
                key = f"{place.as_posix()}#{found.entry}".removesuffix("#")
                text = found.text.removeprefix(f"{found.title}\n")
                yield Row(topic, found.title, text, key, split, link=found.link)
    notes += [f"Not read: {problem}" for problem in unread[:_MAX_NOTES]]
    if len(unread) > _MAX_NOTES:
        notes.append(f"{len(unread) - _MAX_NOTES:,} more files in {path} were not read.")

"""Which parser reads which file, and how large a file may be."""

from collections import Counter
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from readalike.documents.model import Document, Found, Unread, UnreadableError

MAX_ENTRIES = 200_000
_MAX_COMPLAINTS = 10  # about single entries of one list


@dataclass(frozen=True)
class Format:
    module: str
    function: str
    max_megabytes: int
    is_list: bool = False  # is parsed whole, so its time and memory grow with its size


_TEXT = Format("text", "read_plain", 100)
_PDF = Format("pdf", "read", 1000)
_DATABASE = Format("databases", "read", 1500, is_list=True)
FORMATS = {
    **dict.fromkeys((".txt", ".text", ".rst"), _TEXT),
    **dict.fromkeys((".md", ".markdown"), Format("text", "read_markdown", 100)),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format("html", "read", 100)),
    ".rtf": Format("text", "read_rtf", 100),
    ".pdf": _PDF,
    ".docx": Format("office", "read_docx", 1000),
    ".odt": Format("office", "read_odt", 1000),
    ".epub": Format("epub", "read", 1000),
    ".opf": Format("epub", "read_opf", 10),
    **dict.fromkeys((".bib", ".bibtex"), Format("references", "read_bibtex", 200, is_list=True)),
    ".ris": Format("references", "read_ris", 200, is_list=True),
    ".json": Format("references", "read_json", 200, is_list=True),
    **dict.fromkeys(
        (".jsonl", ".ndjson", ".jsonl.gz"), Format("references", "read_json_lines", 200, is_list=True)
    ),
    **dict.fromkeys(
        (".csv", ".tsv", ".csv.gz", ".tsv.gz"), Format("references", "read_csv", 200, is_list=True)
    ),
    ".xml": Format("schedule", "read_xml", 100, is_list=True),
    **dict.fromkeys((".sqlite", ".db"), _DATABASE),
}
# Documents that people expect to be read, so they are reported, where a picture is passed over.
CONVERT_TO = {
    **dict.fromkeys((".doc", ".pages", ".wpd"), "DOCX"),
    **dict.fromkeys((".mobi", ".azw", ".azw3", ".kfx", ".fb2"), "EPUB"),
    **dict.fromkeys((".djvu", ".ps", ".ppt", ".pptx", ".odp", ".tex"), "PDF"),
    **dict.fromkeys((".nbib", ".enw", ".enl", ".rdf"), "RIS or BibTeX"),
    **dict.fromkeys((".xls", ".xlsx", ".ods"), "CSV"),
}


def ending(name: str) -> str:
    """A file's suffix in lower case, with the one before ".gz". A number, as in arXiv's names, is none."""
    stem, dot, last = name.lower().rpartition(".")
    if last == "gz" and "." in stem:
        return f"{ending(stem)}.gz"
    return f".{last}" if dot and not last[:1].isdigit() else ""


def format_of(path: Path) -> Format:
    suffix = ending(path.name)
    if not suffix:
        with path.open("rb") as stream:
            return _PDF if stream.read(5) == b"%PDF-" else _TEXT
    if suffix not in FORMATS:
        target = CONVERT_TO.get(suffix, "PDF, DOCX, EPUB or text")
        raise UnreadableError(f"readalike does not read {suffix} files. Save it as {target}.")
    return FORMATS[suffix]


def check_size(path: Path, max_megabytes: int) -> None:
    size = path.stat().st_size
    if not size:
        raise UnreadableError("it is empty.")
    if size > max_megabytes << 20:
        raise UnreadableError(
            f"it is {size >> 20:,} MB, and the limit for its kind is {max_megabytes:,} MB. Split it up."
        )


def read_file(path: Path) -> list[Found]:
    """Everything in one file, with a reason for whatever could not be read. Runs in a worker."""
    try:
        kind = format_of(path)
        check_size(path, kind.max_megabytes)
        parse = getattr(import_module(f"readalike.documents.{kind.module}"), kind.function)
        documents: list[Document] = []
        complaints: list[Unread] = []
        for found in parse(path):
            (documents if isinstance(found, Document) else complaints).append(found)
            if len(documents) + len(complaints) > MAX_ENTRIES:
                raise UnreadableError(f"it has more than {MAX_ENTRIES:,} entries. Split it up.")
        if not documents and not complaints:
            raise UnreadableError("it has no entries.")
    except UnreadableError as error:
        return [Unread(path, str(error))]
    except OSError as error:
        return [Unread(path, f"{error.strerror or error}.")]
    except Exception as error:  # parsers raise all sorts on damaged input, and it must cost this file only
        return [Unread(path, f"it is damaged ({type(error).__name__}). Download or export it again.")]
    if (more := len(complaints) - _MAX_COMPLAINTS) > 0:
        complaints[_MAX_COMPLAINTS:] = [Unread(path, f"{more:,} more entries could not be used.")]
    return [*_with_distinct_keys(documents), *complaints]


def _with_distinct_keys(documents: list[Document]) -> list[Document]:
    seen: Counter[str] = Counter()
    distinct = []
    for document in documents:
        seen[document.entry] += 1
        repeat = seen[document.entry]
        distinct.append(document if repeat == 1 else replace(document, entry=f"{document.entry}\t{repeat}"))
    return distinct

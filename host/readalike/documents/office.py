"""DOCX and ODT. Deleted passages, comments, headers and footers are not part of the text."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from readalike.documents.archive import Archive, local_name
from readalike.documents.model import Found, UnreadableError
from readalike.documents.publication import whole_document

_PARAGRAPHS = {"p", "h"}
_BLANKS = {"br", "cr", "tab", "s", "line-break"}
_WITHDRAWN = {"del", "moveFrom", "instrText", "Fallback", "tracked-changes", "annotation", "binary-data"}
_NOT_PROSE = {"table-of-content", "bibliography", "note-citation", "posOffset", "align"}


def read_docx(path: Path) -> Iterator[Found]:
    with Archive(path) as archive:
        parts = {
            link.get("Type", "").rpartition("/")[2]: link.get("Target", "").lstrip("/")
            for link in archive.xml("_rels/.rels")
        }
        content = archive.xml(parts.get("officeDocument", "word/document.xml"))
        stated = _stated_title(archive, parts.get("core-properties", ""))
    yield whole_document(path, _styled_title(content) or stated, "".join(_text(content)))


def read_odt(path: Path) -> Iterator[Found]:
    with Archive(path) as archive:
        if archive.has("META-INF/manifest.xml") and b"encryption-data" in archive.part(
            "META-INF/manifest.xml"
        ):
            raise UnreadableError("it needs a password. Save a copy without one, and add that.")
        content = archive.xml("content.xml")
        stated = _stated_title(archive, "meta.xml")
    text = "".join(piece for part in content.iterfind("{*}body") for piece in _text(part))
    yield whole_document(path, _styled_title(content) or stated, text)


def _stated_title(archive: Archive, part: str) -> str:
    return archive.xml(part).findtext(".//{*}title", "") if archive.has(part) else ""


def _styled_title(content: Element) -> str:
    """The first paragraph in the style "Title", which is more often right than the file's properties."""
    for paragraph in content.iterfind(".//{*}p"):
        style = paragraph.find("{*}pPr/{*}pStyle")
        if "Title" in (paragraph if style is None else style).attrib.values():
            return "".join(_text(paragraph))
    return ""


def _text(element: Element) -> Iterator[str]:
    name = local_name(element)
    if name in _WITHDRAWN or name in _NOT_PROSE:
        return
    # DOCX keeps all its text in <t>; white space around other elements is the XML's own indentation.
    everywhere = "opendocument" in element.tag
    if name in _BLANKS:
        yield " "
    if element.text and (everywhere or name == "t"):
        yield element.text
    for child in element:
        yield from _text(child)
        if child.tail and everywhere:
            yield child.tail
    if name in _PARAGRAPHS:
        yield "\n"

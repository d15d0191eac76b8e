"""EPUB 2 and 3, and the OPF file that describes a book."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from readalike.documents import body, html
from readalike.documents.archive import Archive, local_name, parse_xml
from readalike.documents.decode import decode, read_text
from readalike.documents.entries import entry
from readalike.documents.model import Found, UnreadableError
from readalike.documents.publication import doi_in, public_link, whole_document

_MAX_SECTIONS_READ = 30
_ISBN = re.compile(r"(?:urn:)?(?:isbn:?)? ?(?:97[89]-?)?(?:\d-?){9}[\dX]", re.IGNORECASE)
_APPARATUS = (
    "cover|title-?page|half-?title(?:page)?|copyright(?:-?page)?|imprint|colophon|uncopyright|licen[cs]e"
    "|toc|nav|contents|dedication|acknowledge?ments|bibliography|references|glossary|endnotes|loi"
)
_APPARATUS_NAME = re.compile(rf"(?<![a-z])(?:{_APPARATUS})(?![a-z])", re.IGNORECASE)
_APPARATUS_TYPE = re.compile(
    rf"<(?:body|section)\b[^<>]{{0,300}}epub:type=[\"'][^\"']{{0,80}}\b(?:{_APPARATUS}|index|frontmatter)\b"
)


def read(path: Path) -> Iterator[Found]:
    with Archive(path) as archive:
        rootfile = archive.xml("META-INF/container.xml").find(".//{*}rootfile")
        package_name = "content.opf" if rootfile is None else rootfile.get("full-path", "")
        package = archive.xml(package_name)
        spine, apparatus = _sections(package, posixpath.dirname(package_name))
        if _encrypted(archive) & set(spine):  # fonts alone may be scrambled in a book that is free to read
            raise UnreadableError("it is locked by DRM. Add a reference to it instead, with its description.")
        spine = [name for name in spine if archive.has(name)]
        chapters = [name for name in spine if name not in apparatus]
        text = _text(archive, chapters, body_only=True) or _text(archive, spine, body_only=False)
    about = _metadata(package)
    issued = bool(about["isbn"] or about["publisher"])
    yield whole_document(path, about["title"], text, doi=about["doi"], link=about["url"], issued=issued)


def read_opf(path: Path) -> Iterator[Found]:
    yield entry(path, _metadata(parse_xml(read_text(path))), "the book")


def _metadata(package: Element) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for element in package.iterfind("{*}metadata//*"):
        if element.text and element.text.strip():
            values.setdefault(local_name(element).lower(), []).append(element.text.strip())
    identifiers = [*values.get("identifier", []), *values.get("source", [])]
    return {
        "title": values.get("title", [""])[0],
        "abstract": " ".join(values.get("description", [])),
        "authors": " ".join(values.get("creator", [])),
        "keywords": ", ".join(values.get("subject", [])),
        "publisher": " ".join(values.get("publisher", [])),
        "isbn": next(filter(_ISBN.fullmatch, identifiers), ""),
        "doi": next(filter(None, map(doi_in, identifiers)), ""),
        "url": next(filter(None, map(public_link, identifiers)), ""),
    }


def _sections(package: Element, folder: str) -> tuple[list[str], set[str]]:
    """The files in reading order, and those that the package shows not to be the body."""

    def place(element: Element) -> str:
        return posixpath.normpath(posixpath.join(folder, unquote(element.get("href", ""))))

    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    # A reference to a place inside a file matches no name here, and so does not cost the whole file.
    guide = package.iterfind("{*}guide/{*}reference")
    apparatus = {place(mark) for mark in guide if _APPARATUS_NAME.search(mark.get("type", ""))}
    spine = []
    for reference in package.iterfind("{*}spine/{*}itemref"):
        if (item := items.get(reference.get("idref"))) is not None and "html" in item.get("media-type", ""):
            spine.append(name := place(item))
            marks = f"{posixpath.basename(name)} {item.get('properties', '')}"
            if reference.get("linear") == "no" or _APPARATUS_NAME.search(marks):
                apparatus.add(name)
    return spine, apparatus


def _encrypted(archive: Archive) -> set[str]:
    if not archive.has("META-INF/encryption.xml"):
        return set()
    ciphers = archive.xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    return {unquote(cipher.get("URI", "")) for cipher in ciphers}


def _text(archive: Archive, names: list[str], *, body_only: bool) -> str:
    if len(names) > _MAX_SECTIONS_READ:  # those at even steps through the bytes, and the first and last
        ends = list(accumulate(archive.getinfo(name).file_size for name in names))
        steps = (step * ends[-1] // _MAX_SECTIONS_READ for step in range(_MAX_SECTIONS_READ + 1))
        names = list(dict.fromkeys(names[bisect_left(ends, step)] for step in steps))
    texts = []
    for name in names:
        source = decode(archive.part(name))
        text = html.text_of(html.parse(source)).strip()
        apparatus = body.is_notice_page(text) or _APPARATUS_TYPE.search(source, 0, 2000)
        if not (body_only and apparatus):
            texts.append(text)
    return "\n".join(texts).strip()

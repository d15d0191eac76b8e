"""Plain text, Markdown and RTF."""

import re
from collections.abc import Iterator
from pathlib import Path

from readalike.documents import body
from readalike.documents.decode import read_text
from readalike.documents.model import Found, UnreadableError
from readalike.documents.publication import whole_document

_MAX_MARKDOWN_CHARACTERS = 200_000  # parsed at about 1 MB/s, and only a sample is kept
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\w[\w -]*:.{0,20000}?)\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)
_FIELD = re.compile(r"^(\w+):[ \t]*(.*)", re.MULTILINE)
_RIS_RECORD = re.compile(r"^TY  - [A-Z]+ *$|^PMID- \d+$|^VR 1\.0$", re.MULTILINE)
_RTF_PICTURE = re.compile(r"(?:\\bin )?(?:[0-9a-fA-F]{64,}\n?)+")
_RTF_TITLE = re.compile(r"\{\\title ([^{}]*)\}")


def read_plain(path: Path) -> Iterator[Found]:
    text = read_text(path)
    if _RIS_RECORD.search(text, 0, 500):  # several databases export RIS as .txt
        from readalike.documents.references import read_ris

        yield from read_ris(path)
    else:
        yield whole_document(path, "", text)


def read_markdown(path: Path) -> Iterator[Found]:
    from markdown_it import MarkdownIt

    from readalike.documents import html

    source, fields = read_text(path), {}
    if front_matter := _FRONT_MATTER.match(source):
        fields = {name.lower(): value.strip("\"' ") for name, value in _FIELD.findall(front_matter[1])}
        source = source[front_matter.end() :]
    source = body.sample(source, _MAX_MARKDOWN_CHARACTERS)
    page = html.parse(MarkdownIt("commonmark").enable("table").render(source))
    title = fields.get("title", "").strip("|>-") or html.heading(page)
    if fields.get("draft", "").lower() == "true":
        fields = {}
    page.strip_tags(["pre"])  # code listings
    text = html.text_of(page).strip() or source
    yield whole_document(path, title, text, doi=fields.get("doi", ""), link=fields.get("url", ""))


def read_rtf(path: Path) -> Iterator[Found]:
    from striprtf.striprtf import rtf_to_text

    source = read_text(path).lstrip()
    if not source.startswith("{\\rtf"):
        raise UnreadableError("it is not an RTF file. Check that its name has the right ending.")
    # The parser takes a second for each megabyte of picture, and knows Mac code pages by another name.
    source = _RTF_PICTURE.sub("", source).replace("\\ansicpg10000", "\\ansicpg1252", 1)
    title = _RTF_TITLE.search(source)
    yield whole_document(
        path, rtf_to_text(title[1], errors="replace") if title else "", rtf_to_text(source, errors="replace")
    )

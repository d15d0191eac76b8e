"""Web pages, and the HTML inside EPUBs, Markdown and abstracts."""

import re
from collections.abc import Iterator
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from readalike.documents.decode import read_text
from readalike.documents.model import Found
from readalike.documents.publication import whole_document

_UNSEEN = ["script", "style", "noscript", "template", "svg", "iframe", "select", "button", "nav"]
_FURNITURE = "footer, aside, [role=navigation], [role=banner], [role=contentinfo], [aria-hidden=true]"
_HIDDEN = "[hidden], [style*='display:none'], [style*='display: none']"
_BLOCKS = (
    "p, div, br, li, dt, dd, td, th, h1, h2, h3, h4, h5, h6, pre, blockquote, section, article, "
    "header, figcaption, caption"
)
# XHTML may close any element in its start tag. In HTML, <title/> would swallow the page.
_EMPTY_ELEMENT = re.compile(r"<(?:title|script|style|iframe|textarea)\b[^<>]{0,500}/>")
_GAP = re.compile(r"\s{3,}")


def parse(source: str) -> LexborHTMLParser:
    return LexborHTMLParser(_EMPTY_ELEMENT.sub("", source))


def heading(page: LexborHTMLParser) -> str:
    node = page.css_first("h1")
    return node.text() if node else ""


def text_of(page: LexborHTMLParser) -> str:
    """The text that a reader sees, a line for each block. The page is changed on the way."""
    page.strip_tags(_UNSEEN)
    for block in page.css(_BLOCKS):
        block.insert_before("\n")
        block.insert_after("\n")
    text = page.body.text() if page.body else ""
    # Indented markup, above all MathML, can be nine parts white space, and a sample of that says little.
    return _GAP.sub(lambda gap: "\n" * min(2, gap[0].count("\n")) or " ", text)


def read(path: Path) -> Iterator[Found]:
    page = parse(read_text(path))
    meta = {
        (node.attributes.get("name") or node.attributes.get("property") or "").lower(): content
        for node in page.css("meta")
        if (content := node.attributes.get("content"))
    }
    title, canonical = page.css_first("head > title"), page.css_first("link[rel=canonical]")
    name = meta.get("citation_title") or meta.get("og:title") or (title and title.text()) or heading(page)
    link = (canonical and canonical.attributes.get("href")) or meta.get("og:url", "")
    _drop(page, _FURNITURE)
    text = text_of(page)
    _drop(page, _HIDDEN)
    if 4 * len((shown := text_of(page)).split()) > len(text.split()):  # or a script was to unhide the page
        text = shown
    main = max((node.text() for node in page.css("main, article, [role=main]")[:20]), key=len, default="")
    if 4 * len(main.split()) > len(text.split()):
        text = main
    yield whole_document(path, name, text.strip(), doi=meta.get("citation_doi", ""), link=link)


def _drop(page: LexborHTMLParser, selector: str) -> None:
    # A bare list gives a node once for each selector that it matches. Inner ones go while they still exist.
    for node in reversed(page.css(f":is({selector})")):
        node.decompose()

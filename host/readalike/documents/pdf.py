"""PDF, through PDFium. Only as many pages are read as a sample of the body needs."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from statistics import median

import pypdfium2 as pdfium

from readalike.documents import body
from readalike.documents.model import Document, Found, UnreadableError
from readalike.documents.publication import whole_document
from readalike.words import words

ENOUGH_CHARACTERS = 20_000
MAX_PAGES_READ = 40
_BOOK_PAGES = 80  # from here on, the first pages are front matter
_IMPRINT_PAGES = 6
_STAMP_CHARACTERS = 100  # as much as a scanner or an archive prints on a picture of a page

_REFUSALS = {
    pdfium.raw.FPDF_ERR_PASSWORD: "it needs a password. Save a copy without one, and add that.",
    pdfium.raw.FPDF_ERR_SECURITY: "it is locked by DRM. Add a reference to it instead, with its abstract.",
}
# A word, a number, or anything in a script beyond Latin, which may be written without spaces.
_LEGIBLE = re.compile(r"\W?(?:[^\W\d_]{2,}(?:[-\ufffe'’][^\W\d_]+)*|\d[\d.,:/-]*)\W{0,2}|.*[\u0370-\ud7ff].*")
_GLUED = re.compile(r"(?<=[a-z:])(?=[A-Z])")
_NOT_A_TITLE = re.compile(
    r"^(?:microsoft |untitled|arxiv:|doi:|pii:|https?:|slide \d|powerpoint|chapter \d|abstract$)"
    r"|^(?:table of )?contents$|^(?:proceedings of|appeared in|university of)|^[a-z-]+/\d{7}"
    r"|^(?:\d\.? )?introduction$|\.(?:pdf|docx?|dvi|tex|indd|qx[dp]|e?ps|rtf|odt)$|^\S*[\d_]\S*$"
    r"|^(?:research|original|review) (?:article|paper)$|^[\W\d]*$",
    re.IGNORECASE,
)


def read(path: Path) -> Iterator[Found]:
    try:
        yield _document(path)
    except pdfium.PdfiumError as error:
        damaged = "it is damaged or is not a PDF. Download or export it again."
        raise UnreadableError(_REFUSALS.get(error.err_code, damaged)) from error


def _document(path: Path) -> Document:
    with pdfium.PdfDocument(path) as pdf:
        if not len(pdf):
            raise UnreadableError("it has no pages. Download or export it again.")
        pages = sample_pages(pdf)
        text = _body(pdf, pages)
        front_pages = range(_IMPRINT_PAGES if len(pdf) >= _BOOK_PAGES else 1)
        front = "\n".join(pages.get(number) or _page_text(pdf, number) for number in front_pages)
        title = _title(pdf, front)
        subject = pdf.get_metadata_value("Subject")
    return whole_document(path, title, text, front=front, doi=subject if "doi" in subject.lower() else "")


def sample_pages(pdf: pdfium.PdfDocument) -> dict[int, str]:
    """The text of pages spread over the document, by number. Pages that are not body are empty."""
    pages: dict[int, str] = {}
    characters = 0
    for number in _spread(len(pdf)):
        if characters >= ENOUGH_CHARACTERS or len(pages) == MAX_PAGES_READ:
            break
        text = _page_text(pdf, number)
        if number and body.is_reference_page(text := body.without_references(f"\n{text}")):
            text = ""
        if len(pdf) > 1 and body.is_notice_page(text):
            text = ""
        pages[number] = text
        characters += len(text)
    return dict(sorted(pages.items()))


def _spread(count: int) -> Iterator[int]:
    """Page numbers in an order whose every beginning covers the document evenly."""
    first = min(count // 16, 20) if count >= _BOOK_PAGES else 0
    places = (int(f"{step:08b}"[::-1], 2) for step in range(256))  # 0, 1/2, 1/4, 3/4, 1/8, ...
    return iter(dict.fromkeys(first + place * (count - first) // 256 for place in places))


def _page_text(pdf: pdfium.PdfDocument, number: int) -> str:
    try:
        with closing(pdf[number]) as page:
            return str(page.get_textpage().get_text_range()).replace("\r\n", "\n")
    except pdfium.PdfiumError:
        return ""  # one damaged page need not cost the others


def _body(pdf: pdfium.PdfDocument, pages: dict[int, str]) -> str:
    bare = [number for number, text in pages.items() if len(text.strip()) < _STAMP_CHARACTERS]
    if len(bare) >= 0.8 * len(pages) and sum(map(len, pages.values())) < 4000 and _has_picture(pdf, bare):
        raise UnreadableError("it is a scan with no text. Run OCR on it, for example with ocrmypdf.")
    lines = [text.strip().split("\n") for text in pages.values()]
    edges = Counter(line for page in lines for line in {*page[:2], *page[-2:]})
    running = {line for line, count in edges.items() if count > max(2, len(pages) // 3)}
    text = "\n".join([*lines[0], *(line for page in lines[1:] for line in page if line not in running)])
    if is_garbled(text):
        raise UnreadableError("its fonts do not say which letters they show. Run OCR on it.")
    return text


def is_garbled(text: str) -> bool:
    """Whether a text is glyph numbers, which come out as a jumble of letters and signs."""
    tokens = body.sample(text, 4000).split()
    characters = sum(map(len, tokens))
    return characters > 500 and sum(map(len, filter(_LEGIBLE.fullmatch, tokens))) < 0.3 * characters


def _has_picture(pdf: pdfium.PdfDocument, numbers: list[int]) -> bool:
    images = [pdfium.raw.FPDF_PAGEOBJ_IMAGE]
    return any(next(pdf[number].get_objects(images), None) is not None for number in numbers[:3])


def _title(pdf: pdfium.PdfDocument, front: str) -> str:
    """The stated title if the page bears it out, since templates leave theirs behind; else the headline."""
    stated = body.title_of(pdf.get_metadata_value("Title"))
    if _NOT_A_TITLE.search(stated):
        stated = ""
    headline, letters = _headline(pdf), "".join(words(stated))
    if stated and letters in "".join(words(body.one_line(front))):
        is_cut_short = headline.lower().startswith(f"{stated.lower()}:")
        lost_line_break = headline == _GLUED.sub(" ", stated)
        return headline if is_cut_short or lost_line_break else stated
    return headline or (stated if stated.count(" ") > 1 else "")


def _headline(pdf: pdfium.PdfDocument) -> str:
    """The lines in the largest type near the top of the first page."""
    try:
        page = pdf[0].get_textpage()
    except pdfium.PdfiumError:
        return ""
    lines = []
    for line in list(re.finditer(r"[^\r\n]+", page.get_text_range()))[:40]:
        middle = line.start() + len(line[0]) // 2
        letter = re.compile(r"\w").search(line.string, middle, line.end())
        if letter and len(line[0]) > 3 and not line[0].startswith("arXiv:"):
            _, bottom, _, top = page.get_charbox(min(letter.start(), page.count_chars() - 1), loose=True)
            lines.append((top - bottom, line[0]))
    sizes = [size for size, _ in lines]
    if not sizes or max(sizes[:15]) < 1.15 * median(sizes):
        return _in_capitals([text for _, text in lines[:4]])
    largest, headline = max(sizes[:15]), []
    for size, text in lines:
        if abs(size - largest) < 0.1 * largest:
            headline.append(text)
        elif headline:
            break
    return _as_title(headline)


def _in_capitals(lines: list[str]) -> str:
    """Mathematics journals set the title in capitals no larger than the text, and the authors below it."""
    capitals = list(takewhile(str.isupper, lines))
    title = _as_title(capitals[:-1] or capitals)
    return title if title.count(" ") > 1 else ""


def _as_title(lines: list[str]) -> str:
    title = body.one_line(" ".join(lines)).rstrip("*∗†⋆ ")
    is_whole = " " in title and len(title) < 250 and not title.partition(" ")[0].islower()
    return title if is_whole and not _NOT_A_TITLE.search(title) else ""

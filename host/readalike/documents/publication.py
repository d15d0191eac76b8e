"""A document's own DOI and link, and whether it shows a sign of publication. Doubt means a draft."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from readalike.documents import body
from readalike.documents.model import Document, UnreadableError

MAX_LINK_CHARACTERS = 500

_DOI = re.compile(r"10\.\d{4,9}/[^\s\"{}\x00-\x1f\x7f-\x9f]{1,200}")
# What journal templates hold until a paper is accepted, and the archives of data that a paper cites.
_FOREIGN_DOI = re.compile(r"xxx|nnnn|/1122445\.1122456|\.doi$|zenodo|figshare|dryad", re.IGNORECASE)
_PROSE_WORD = re.compile(
    r"\b(?!(?:al|and|article|cite|doi|dx|et|for|https?|in|link|no|of|on|online|org|pages|pp|the|this|to"
    r"|vol|www)\b)[a-z]{2,}\b"
)
_ARXIV_STAMP = re.compile(r"^arXiv:(\d{4}\.\d{4,5}|[a-zA-Z.-]{2,20}/\d{7})v\d+ +(?:\[[\w.-]+\] +)?\d", re.M)
_IMPRINT = re.compile(
    r"^(?:e-?)?IS[BS]N(?:-1[03])?:? ?\(?\d[\d -]{6}"
    r"|^Published (?:as a|in Transactions|in (?:the )?Proceedings|online)"
    r"|^(?:This paper (?:appears|is included) in|Appears in Proc|USENIX Association|Reprinted .{0,20}from) ?"
    r"|^Proceedings of (?:the |Machine).{0,160}(?:(?:19|20)\d\d|pages \d)"
    r"|^.{0,90}\bV(?i:ol\.?|olume) ?\d+,? (?i:No?\.|Number|Issue) ?\d.{0,60}$"
    r"|^\d\d(?:st|nd|rd|th) Conference on .{0,80}20\d\d\)"
    r"|^.{0,80}Journal .{0,80}\((?:19|20)\d\d\),? \d+ ?[-–] ?\d+"
    r"|(?:©|Copyright|^[c0] ) ?(?:19|20)\d\d,? (?:by )?(?:the )?(?:Published by )?"
    r"(?:IEEE|ACM|VLDB|Elsevier|Springer|Kluwer|Internet Society"
    r"|(?:John )?Wiley|American \w+ (?:Society|Association)|Association for)"
    r"|^(?:\ufeff|\*\*\* ?START OF TH\w+ |The )?(?:Project Gutenberg|PROJECT GUTENBERG)",
    re.MULTILINE,
)
_DRAFT_NAME = re.compile(
    r"(?<![a-z])(?:drafts?|borrador|brouillon|confidential|unpublished|private)(?![a-z])", re.IGNORECASE
)
_DRAFT_FOLDER = re.compile(
    r"(?:my |mis |mes )?(?:drafts?|borradore?s?|brouillons?|confidential|unpublished|private|personal"
    r"|manuscripts?|submissions?|submitted|(?:under|to|peer) reviews?|in prep\w*)",
    re.IGNORECASE,
)
# What authors write on a draft, and the blanks of a journal's template.
_DRAFT_TEXT = re.compile(
    r"\bDRAFT\b|\bCONFIDENTIAL\b|[X-]XXX|nnnnn|LATEX CLASS FILES|Woodstock ’18|Conference’17"
    r"|(?i:^(?:draft|confidential|borrador|brouillon)\b"
    r"|do not (?:distribute|cite|circulate|share|quote)|not for (?:distribution|circulation)"
    r"|(?:under|for peer) review|submitted (?:to|for)|anonymous (?:author|submission))",
    re.MULTILINE,
)
# Addresses that give access to someone's unpublished work, or lead nowhere for a stranger.
_PRIVATE_HOST = re.compile(
    r"(?:^|\.)(?:(?:docs|drive|mail)\.google\.com|overleaf\.com|dropbox\.com|sharepoint\.com|1drv\.ms"
    r"|onedrive\.live\.com|notion\.so|local|internal)$|^[^.]*$|^[\d.]+$"
)


def doi_in(value: str) -> str:
    """The DOI in a field, however it is written there."""
    found = _DOI.search(unquote(value).replace("\\", ""))
    if not found:
        return ""
    doi = found[0].rstrip(".,;")
    return doi.removesuffix(")") if doi.count(")") > doi.count("(") else doi


def public_link(value: str) -> str:
    """The first web address in a field, if it is fit to hand to a stranger."""
    link = body.one_line(value).partition(" ")[0]
    try:
        parts = urlsplit(link)
    except ValueError:
        return ""
    fit = parts.scheme in ("http", "https") and "@" not in parts.netloc and len(link) <= MAX_LINK_CHARACTERS
    return link if fit and not _PRIVATE_HOST.search(parts.hostname or "") else ""


def whole_document(
    path: Path, title: str, text: str, *, front: str = "", doi: str = "", link: str = "", issued: bool = False
) -> Document:
    """The Document of one file. `front` is its first page, and the rest comes from its metadata."""
    sample = body.body_of(text)
    if not any(map(str.isalnum, sample)):
        raise UnreadableError("it holds no text.")
    front = body.tidy(body.without_references(front or text[:1500]))
    doi, link = doi_in(doi) or _masthead_doi(front), public_link(link)
    if _FOREIGN_DOI.search(doi):
        doi = ""
    if stamp := _ARXIV_STAMP.search(front):  # public, even if it says "under review"
        link, published = link or f"https://arxiv.org/abs/{stamp[1]}", True
    else:
        published = bool(issued or doi or link or _IMPRINT.search(front)) and not _DRAFT_TEXT.search(front)
    return Document(
        path, body.title_of(title), sample, doi, link, published and not _filed_as_draft(path, title)
    )


def _filed_as_draft(path: Path, title: str) -> bool:
    """By the file's name, unless that only repeats a title such as "A draft genome", or by a folder's."""
    if _DRAFT_NAME.search(path.stem) and not _DRAFT_NAME.search(title):
        return True
    folders = path.parts[2:-1]  # macOS has a top folder named "private"
    return any(_DRAFT_FOLDER.fullmatch(re.sub(r"[\W\d_]+", " ", name).strip()) for name in folders)


def _masthead_doi(front: str) -> str:
    """A DOI that stands apart from the prose. One inside a sentence belongs to a work that is cited."""
    own = {}
    for line in front.split("\n"):
        if "10." in line and (found := _DOI.search(line)) and not found[0].endswith((")", ").", ",")):
            around = f"{line[: found.start()]} {line[found.end() :]}"
            prose = _PROSE_WORD.search(around)
            if "doi" in around.lower() and not prose and not re.match(r"\[?\d{1,2}[].] ", line):
                own[doi_in(line).lower()] = doi_in(line)
    return next(iter(own.values())) if len(own) == 1 else ""

"""One entry of a reference list, collection or corpus, whatever its format calls the fields."""

import re
from collections.abc import Mapping
from functools import lru_cache
from html import unescape
from pathlib import Path

from readalike.documents import body, latex
from readalike.documents.model import Document, Found, Unread
from readalike.documents.publication import doi_in, public_link

# Each field, and its names in BibTeX, RIS, CSL, Zotero, Goodreads, pretalx and spreadsheets, best first.
_ALIASES = {
    "title": "title primarytitle proposaltitle talktitle sessiontitle papertitle articletitle documenttitle "
    "casename nameofact titulo título titre titel",
    "abstract": "text abstract abstractnote notesabstract body content summary resumen résumé texto texte",
    "description": "description descripción",
    "authors": "author authors firstauthors creator",
    "keywords": "keywords keyword tags manualtags automatictags bookshelves",
    "doi": "doi",
    "url": "url urls link howpublished",
    "arxiv": "eprint arxivid",
    "goodreads": "bookid",
    "isbn": "isbn13 isbn issn",
    "venue": "journal journaltitle journalname booktitle containertitle publicationtitle proceedingstitle "
    "secondarytitle alternatetitle3 alternatetitle2 alternatetitle1 sourcetitle conferencename",
    "publisher": "publisher school university institution repository",
    "kind": "entrytype itemtype typeofreference type",
    "note": "note pubstate status",
    "extra": "extra",
    "year": "year date",
    "key": "key id",
    "topic": "topic track category label class theme subject tema thème",
    "split": "split",
    "thread": "thread",
    "room": "room",
    "language": "lang language",
}
_FIELDS = {
    alias: (field, rank) for field, names in _ALIASES.items() for rank, alias in enumerate(names.split())
}
_UNPUBLISHED_KIND = re.compile(r"unpub|unpb|manu?sc|letter|email|instantmessage|interview|personal|pcomm")
_UNPUBLISHED_NOTE = re.compile(
    r"in ?prep|submitted|under review|unpublished|\bdrafts?\b|confidential", re.IGNORECASE
)
_UNPUBLISHED_TAG = re.compile(
    r"(?:^|[,;] ?)(?:drafts?|private|confidential|unpublished)(?:$|[,;])", re.IGNORECASE
)
_DRAFT_TITLE = re.compile(
    r"(?:^|[(\[])(?:draft|confidential|in prep\w*)\W?(?:[:)\]]|[-–] )|\Wdraft$", re.IGNORECASE
)
_ARXIV_ID = re.compile(r"\d{4}\.\d{4,5}(?:v\d+)?|[a-z-]+/\d{7}")
_TAG = re.compile(r"</?(?:(?:jats:)?(?:p|div|br|li|h\d|sec|title)|(i|b|em|strong|su[bp]|span|a|ul))\b[^<>]*>")
_READING_STATE = re.compile(r"\b(?:to-read|currently-reading|read|owned|favou?rites)\b,? ?")


@lru_cache(maxsize=4096)
def field_of(name: str) -> tuple[str, int] | None:
    """The field that a column or key stands for, and its rank among that field's names."""
    return _FIELDS.get(re.sub(r"\(.*\)|[\W_]", "", body.one_line(name).lower()))


def fields_of(record: Mapping[str, object]) -> dict[str, str]:
    """The known fields that have a value, under our names."""
    fields: dict[str, str] = {}
    ranks: dict[str, int] = {}
    for name, value in record.items():
        if (known := field_of(name)) and (text := _as_text(value)):
            field, rank = known
            if rank < ranks.get(field, len(_FIELDS)):
                fields[field], ranks[field] = text, rank
    return fields


def prose_of(fields: Mapping[str, str]) -> str:
    abstract, description = fields.get("abstract", ""), fields.get("description", "")
    return abstract if description in abstract else f"{abstract}\n{description}".lstrip()


def entry(source: Path, record: Mapping[str, object], place: str, attachment: Path | None = None) -> Found:
    """The Document of one record. `place` says where it stands, in case it cannot be used."""
    fields = fields_of(record)
    title = body.title_of(latex.with_accents(without_markup(fields.get("title", "")[:2000])))
    text = body.tidy(without_markup(prose_of(fields)))
    if not title and not text:
        return Unread(source, f"{place} has no title and no text.")
    if text:
        attachment = None
    else:
        text = _context(fields)
    link = _link(fields)
    doi = doi_in(fields.get("doi", "")) or (doi_in(link) if "doi.org/" in link else "")
    issued = doi or link or fields.get("isbn", "").strip('="') or "venue" in fields or "publisher" in fields
    published = bool(issued) and not _is_withheld(fields, title, doi)
    key = body.title_of(fields.get("key") or title or text[:100])
    authors = body.title_of(fields.get("authors", ""))
    return Document(source, title, text, doi, link, published, key, authors, attachment)


def without_markup(text: str) -> str:
    """Reference managers keep a few HTML tags in titles and abstracts. Any other "<" is text."""
    return unescape(_TAG.sub(lambda tag: "" if tag[1] else "\n", text))


def _context(fields: Mapping[str, str]) -> str:
    """A title alone says little. Without its author, a novel's is taken literally: gardens, ships, war."""
    byline = f"by {fields['authors']}" if {"goodreads", "authors"} <= fields.keys() else ""
    subjects = _READING_STATE.sub("", fields.get("keywords", ""))
    return body.tidy(f"{byline}\n{subjects}\n{fields.get('venue', '')}")


def _is_withheld(fields: Mapping[str, str], title: str, doi: str) -> bool:
    """Whether its owner marked an entry as a draft or as private. A DOI outranks a note that may be stale."""
    notes = " ".join(fields.get(name, "") for name in ("note", "extra", "year", "venue"))
    return bool(
        _UNPUBLISHED_KIND.match(fields.get("kind", "").lower())
        or _UNPUBLISHED_TAG.search(fields.get("keywords", ""))
        or (not doi and (_UNPUBLISHED_NOTE.search(notes) or _DRAFT_TITLE.search(title)))
    )


def _link(fields: Mapping[str, str]) -> str:
    if link := public_link(fields.get("url", "")):
        return link
    if _ARXIV_ID.fullmatch(fields.get("arxiv", "")):
        return f"https://arxiv.org/abs/{fields['arxiv']}"
    if fields.get("goodreads", "").isdecimal():
        return f"https://www.goodreads.com/book/show/{fields['goodreads']}"
    return ""


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, dict):  # a CSL name, or one text in several languages
        value = value.get("en") or list(value.values())
    if isinstance(value, list):
        return " ".join(filter(None, map(_as_text, value)))
    return "" if value is None else str(value)

"""Finds as CSV, JSON and BibTeX. What came from the air stays text in each."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from hashlib import sha256
from urllib.parse import quote, unquote

from readalike.finds.store import Find
from readalike.terminal import inert

_COLUMNS = (
    "fetched",
    "kind",
    "title",
    "link",
    "contact",
    "topic",
    "keywords",
    "own_document",
    "private",
    "score",
)
# Commands, not backslashes: BibTeX counts every brace, escaped or not.
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_"}
    | {
        sign: f"{{\\text{name}}}"
        for sign, name in zip(
            "\\{}^~<>",
            ("backslash", "braceleft", "braceright", "asciicircum", "asciitilde", "less", "greater"),
            strict=True,
        )
    }
)
_DOI = re.compile(
    r"(?:https?://(?:dx\.)?doi\.org/|doi:)?(10\.\d{4,9}/[\w.;:()/+-]+)", re.ASCII | re.IGNORECASE
)


def to_json(finds: Sequence[Find]) -> str:
    return json.dumps([vars(find) for find in finds], indent=2) + "\n"


def to_csv(finds: Sequence[Find]) -> str:
    output = io.StringIO()
    # Quoting every cell keeps a semicolon from starting a new one where that is the separator.
    writer = csv.writer(output, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for find in finds:
        cells = vars(find) | {
            "keywords": ", ".join(find.keywords),
            "private": "yes" if find.private else "no",
        }
        writer.writerow(_cell(cells[name]) for name in _COLUMNS)
    return output.getvalue()


def citable(finds: Sequence[Find]) -> list[Find]:
    """Those that have a title or a link, which only a swap brings."""
    return [find for find in finds if find.title or find.link]


def to_bibtex(finds: Sequence[Find]) -> str:
    """An entry for each swapped document. A bibliography is passed on, so it names none of the owner's."""
    return "\n".join(map(_entry, citable(finds)))


FORMATS: dict[str, Callable[[Sequence[Find]], str]] = {"csv": to_csv, "json": to_json, "bibtex": to_bibtex}


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    # A spreadsheet runs a cell that starts with one of these signs. One that splits on semicolons or tabs
    # ignores our quotes, so a cell may also start after those.
    return re.sub(r'(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])', r"\1'", inert(value))


def _entry(find: Find) -> str:
    link = inert(find.link)
    fields = {"title": f"{{{_latex(find.title or link)}}}"}  # the second braces keep the capitals
    if doi := _DOI.fullmatch(unquote(link)):
        fields["doi"] = doi[1]
    if link.lower().startswith(("http://", "https://")):
        fields["url"] = quote(link, safe="%/:?#[]@!$&'()*+,;=~")
    elif link and not doi:
        fields["howpublished"] = _latex(link)
    fields["keywords"] = _latex(", ".join(filter(None, (find.topic, *find.keywords))))
    fields["annote"] = (
        _latex(f"From {find.contact}, " if find.contact else "") + f"fetched {_latex(find.fetched)}"
    )
    word = re.search("[a-z]{4,20}", unicodedata.normalize("NFKD", find.title).lower())
    key = f"{word[0] if word else 'find'}-{sha256(inert(find.id).encode()).hexdigest()[:8]}"
    return (
        f"@misc{{{key},\n"
        + "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items() if text)
        + "}\n"
    )


def _latex(text: str) -> str:
    return inert(text).translate(_LATEX)

"""From a file's whole text to a bounded sample of its body, without licence, contents or references."""

import re
import unicodedata

MAX_CHARACTERS = 30_000
MAX_TITLE_CHARACTERS = 300
_WINDOWS = 10

_INVISIBLE = re.compile("[\u00ad\u200b\ufeff\ufffe\uffff]+")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_GUTENBERG = re.compile(r"\*\*\* ?(START|END) OF TH(?:E|IS) PROJECT GUTENBERG.{0,300}")
_REFERENCES = re.compile(
    r"\n[ \t#*]{0,8}(?:[\dIVX]{1,4}\.? )?"
    r"(?:r ?[eé]f[eé]rences(?: cited| and notes| bibliographiques)?|referencias|bibliogra(?:phy|phie|fía)"
    r"|works cited|literature cited)[ \t:*]{0,4}(?=\n)",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?:19|20)\d\d[a-z]?[).,;]")
_INITIAL = re.compile(r" [A-Z]{1,2}[.,]|et al|arXiv|pages \d|pp\. ?\d")
_LEADER = re.compile(r"(?:\. ?){5}[. ]{0,200}\w{1,5}$")
_NOTICES = (
    "all rights reserved",
    "todos los derechos reservados",
    "tous droits réservés",
    "creative commons",
    "project gutenberg",
    "library of congress",
    "copyright ©",
    "copyright (c)",
    "isbn",
    "printed in ",
    "this content downloaded from",
    "terms and conditions",
)
_LICENCE_OPENINGS = (
    "permission is hereby granted",
    "permission to make digital or hard copies",
    "the above copyright notice",
    "the software is provided",
    "redistribution and use in source",
    "licensed under the",
    "no part of this",
    "this ebook is for the use of anyone",
    "this is an open access article",
    "this work is licensed",
    "this program is free software",
    "authorized licensed use",
    "all rights reserved",
)
_LICENCE_PARAGRAPH = re.compile(
    rf"^[ \t]{{0,8}}(?:{'|'.join(_LICENCE_OPENINGS)}).{{0,1500}}(?:\n.{{1,100}}$){{0,14}}\n\n",
    re.IGNORECASE | re.MULTILINE,
)


def one_line(text: str) -> str:
    """Text with single spaces, composed accents and nothing that a terminal would obey."""
    if not (text.isascii() and text.isprintable()):
        text = _CONTROL.sub(" ", _INVISIBLE.sub("", text))
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())


def title_of(text: str) -> str:
    return one_line(text[: 4 * MAX_TITLE_CHARACTERS])[:MAX_TITLE_CHARACTERS].rstrip()


def tidy(text: str) -> str:
    """A sample of a text that is all body, such as an abstract."""
    return "\n".join(filter(None, map(one_line, sample(text).splitlines())))


def body_of(text: str) -> str:
    """A sample of a whole document's body. One that holds nothing but boilerplate is kept as it is."""
    core = sample(without_references(_inside_gutenberg_frame(text)))
    lines = tidy(_LICENCE_PARAGRAPH.sub("", core)).split("\n")
    return "\n".join(line for line in lines if not _is_boilerplate(line)) or tidy(text)


def sample(text: str, limit: int = MAX_CHARACTERS) -> str:
    """Evenly spread windows of a text, from its start to its end, cut between words."""
    if len(text) <= limit:
        return text
    width = limit // _WINDOWS - 1
    windows = []
    for number in range(_WINDOWS):
        start = number * (len(text) - width) // (_WINDOWS - 1)
        window = text[start : start + width]
        if number:
            window = window[window.find(" ", 0, 50) + 1 :]
        if number < _WINDOWS - 1 and (end := window.rfind(" ", -50)) > 0:
            window = window[:end]
        windows.append(window)
    return "\n".join(windows)


def without_references(text: str) -> str:
    """The text up to its last heading of a reference list, if citations do follow that."""
    headings = list(_REFERENCES.finditer(text, max(0, len(text) - 1_000_000)))
    if headings:
        start = headings[-1].start()
        following = text[start : start + 1500]
        if len(_YEAR.findall(following)) + following.count("http") >= max(1, len(following) // 500):
            return text[:start]
    return text


def is_reference_page(text: str) -> bool:
    years = len(_YEAR.findall(text))
    return years >= max(5, len(text) / 400) and len(_INITIAL.findall(text)) >= max(years, len(text) / 150)


def is_notice_page(text: str) -> bool:
    """Whether a page or section is an imprint, a licence or a repository's cover sheet."""
    if len(text) > 2500:
        return False
    lower = " ".join(text.lower().split())
    return "abstract" not in lower and sum(mark in lower for mark in {*_NOTICES, *_LICENCE_OPENINGS}) >= 3


def _inside_gutenberg_frame(text: str) -> str:
    marks = {found[1]: found for found in _GUTENBERG.finditer(text)}
    start = marks["START"].end() if "START" in marks else 0
    return text[start : marks["END"].start() if "END" in marks else None]


def _is_boilerplate(line: str) -> bool:
    lower = line.lower()
    if len(line) < 1200 and lower.startswith(_LICENCE_OPENINGS):
        return True
    if len(line) > 160:
        return False
    return any(map(lower.__contains__, _NOTICES)) or (
        (".." in line or ". . " in line) and bool(_LEADER.search(line))
    )

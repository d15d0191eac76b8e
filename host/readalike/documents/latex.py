"""The LaTeX in reference lists, as plain text."""

import re
from collections.abc import Callable
from functools import cache

_ACCENT = re.compile(r"""\\["'`^~]\{?\\?[A-Za-z]|\{\\[a-zA-Z]{1,2}[ {}]""")


def to_text(latex: str) -> str:
    latex = " ".join(latex.split())
    if "\\" in latex or latex.count("$") > 1:
        # Exporters leave these two unescaped, and LaTeX would drop all that follows a per cent sign.
        return _converter()(re.sub(r"(?<!\\)([%&])", r"\\\1", latex))
    return latex.replace("{", "").replace("}", "").replace("---", "—").replace("--", "–").replace("~", " ")


def with_accents(text: str) -> str:
    """For formats that are not LaTeX, whose titles may still have been copied from it."""
    return to_text(text) if _ACCENT.search(text) else text


@cache
def _converter() -> Callable[[str], str]:
    from pylatexenc.latex2text import LatexNodes2Text
    from pylatexenc.latexwalker import get_default_latex_context_db

    converter, context = LatexNodes2Text(), get_default_latex_context_db()

    def convert(latex: str) -> str:
        try:
            return str(converter.latex_to_text(latex, latex_context=context))
        except (AttributeError, LookupError, TypeError, ValueError):  # a macro without its arguments
            return re.sub(r"\\[a-zA-Z]*|[{}$]", "", latex)

    return convert

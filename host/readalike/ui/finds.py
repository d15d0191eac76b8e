"""Finds for a page. A stranger wrote some of their text, so nothing in it may reorder or hide the rest."""

from collections.abc import Sequence

from readalike.finds import Find, export
from readalike.terminal import inert


def shown(find: Find) -> dict[str, object]:
    texts = {name: inert(value) for name, value in vars(find).items() if isinstance(value, str)}
    return texts | {"keywords": [inert(word) for word in find.keywords], "private": find.private}


def files(finds: Sequence[Find]) -> dict[str, str]:
    """The content of each export, by file name. Excel takes CSV for UTF-8 only after a byte-order mark."""
    exports = {"finds.csv": "\ufeff" + export.to_csv(finds), "finds.json": export.to_json(finds)}
    return exports | ({"finds.bib": export.to_bibtex(finds)} if export.citable(finds) else {})

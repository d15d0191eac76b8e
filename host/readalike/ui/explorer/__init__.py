"""What `readalike ui` answers: a module for each part of the page."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint

from readalike.documents import Document
from readalike.hierarchy.dictionary import Dictionary
from readalike.table import Table
from readalike.ui import api
from readalike.ui.explorer import inbox
from readalike.ui.explorer.badges import Badges
from readalike.ui.explorer.sharing import Sharing
from readalike.ui.explorer.shelf import MAX_FILE_BYTES, Shelf
from readalike.ui.explorer.topics import Topics

PAGE = "explorer.html"
MAX_REQUEST_BYTES = MAX_FILE_BYTES * 3 // 2  # a file travels in base 64


@contextmanager
def opened(
    dictionary: Dictionary, table: Table | None = None, documents: Sequence[Document] = ()
) -> Iterator[list[Blueprint]]:
    """`table` is for the virtual badges; without one they use the library's."""
    turn = threading.Lock()  # stemmers and matchers are not made for threads
    with TemporaryDirectory(prefix="readalike-") as scratch:
        shelf = Shelf(Path(scratch), documents)
        badges = Badges(Path(scratch), shelf, table)
        parts = {
            "documents": shelf.calls(),
            "topics": Topics(dictionary, shelf).calls(),
            "library": Sharing(Path(scratch, "practice"), table).calls(),
            "inbox": inbox.calls(),
            "badges": badges.calls(),
        }
        try:
            yield [api.calls(name, handlers, turn) for name, handlers in parts.items()]
        finally:
            badges.switch_off()

"""What `readalike ui --desk` answers.

An attendee's choices live in the page, and come with each request. `attendee` reads them in a process that
ends with their visit, `counter` works the board, and `calls` joins the two.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint

from readalike.boards import Board
from readalike.events.file import Event
from readalike.ui import api
from readalike.ui.desk.calls import Desk
from readalike.ui.desk.counter import Counter

PAGE = "desk.html"
MAX_REQUEST_BYTES = 4 << 20


@contextmanager
def opened(event: Event, port: str | None, board: Board | None) -> Iterator[list[Blueprint]]:
    desk = Desk(event, Counter(port, board))
    try:
        desk.rehearse()
        yield [api.calls("desk", desk.calls())]
    finally:
        desk.close()

"""One attendee's texts are read in a process of their own.

Stemmers, tokenisers and word lists all remember what they have seen. Ending the process is the one way to
empty every such cache, those of other people's libraries too.
"""

import multiprocessing
import secrets
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, TypeVar

from readalike.errors import ReadalikeError
from readalike.library import cautions
from readalike.pack import PackFiles
from readalike.settings import Settings
from readalike.table import Digest, Skipped, Table
from readalike.ui.packing import Carried, pack_of
from readalike_badge.summary import topic_of

OWNER_PREFIX = "desk-"
_IDLE_S = 600  # for a page that was closed without a word
_ANSWER_S = 300
_WARM_UP = (
    "The hawk and the owl spread a wing over the nest, and each feather and talon shone at dusk. "
    "Both birds hunt mice, voles and rabbits across fields, marshes and forests."
)

Result = TypeVar("Result")


class Choice(NamedTuple):
    title: str
    text: str
    link: str
    shared: bool


class Reader:
    """The side that lives in the attendee's process."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._digest = cache(self._read)

    def warm_up(self) -> None:
        self.preview([Choice("", _WARM_UP, "", shared=False)])

    def preview(self, choices: Sequence[Choice]) -> list[dict[str, object]]:
        """For each choice, what a listener would learn, or why it has no summary."""
        return [self._heard(choice.text) for choice in choices]

    def pack(self, choices: Sequence[Choice], settings: Settings, owner: str) -> PackFiles:
        carried = [
            Carried(choice.title, choice.link, digest, choice.shared)
            for choice in choices
            if isinstance(digest := self._digest(choice.text), Digest)
        ]
        if not carried:
            raise ReadalikeError("There is nothing to match on yet. Tick a talk, or paste an abstract.")
        return pack_of(carried, self._table, settings, owner)

    def _read(self, text: str) -> Digest | Skipped:
        return self._table.digest([text])[0]

    def _heard(self, text: str) -> dict[str, object]:
        table, digest = self._table, self._digest(text)
        if isinstance(digest, Skipped):
            return {"skipped": digest.reason}
        return {
            "label": table.label(topic_of(digest.summary)),
            "keywords": table.reveals(digest.summary),
            "cautions": cautions.subjects(text, table, digest),
        }


class Attendee:
    def __init__(self, table_file: bytes) -> None:
        self.owner = OWNER_PREFIX + secrets.token_hex(8)  # marks their badge, and says nothing about them
        self._table_file = table_file
        self._turn = threading.Lock()
        self._gone = False
        self._worker: _Worker | None = None
        threading.Thread(target=self._warm_up, daemon=True).start()  # while they are still choosing

    def ask(self, method: Callable[..., Result], *arguments: object) -> Result:
        """Run a method of `Reader`."""
        with self._turn:
            try:
                if not (self._gone or (self._worker and self._worker.process.is_alive())):
                    self._worker = _Worker(self._table_file)
                if self._gone or not self._worker:
                    raise EOFError
                failure, result = self._worker.exchange((method, arguments))
            except (EOFError, OSError) as error:
                self._stop()
                raise ReadalikeError("The texts could not be read. Try again.") from error
        if failure:
            raise ReadalikeError(failure)
        return result

    def forget(self) -> None:
        """When this returns, the process has ended."""
        self._gone = True
        if worker := self._worker:
            worker.process.kill()  # which also ends a question that is waiting for its answer
        with self._turn:
            self._stop()

    def _warm_up(self) -> None:
        with suppress(ReadalikeError):  # their first choice will meet the same failure, and show it
            self.ask(Reader.warm_up)

    def _stop(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.process.kill()
            worker.process.join()
            worker.line.close()


class _Worker:
    def __init__(self, table_file: bytes) -> None:
        context = multiprocessing.get_context("spawn")
        self.line, far_end = context.Pipe()
        self.process = context.Process(target=_answer, args=(far_end,), daemon=True)
        self.process.start()
        far_end.close()
        self._unsent: bytes | None = table_file

    def exchange(self, question: object) -> tuple[str, Any]:
        if self._unsent:  # only now, so that the process can be ended while it is still starting
            self.line.send_bytes(self._unsent)
            self._unsent = None
        self.line.send(question)
        if not self.line.poll(_ANSWER_S):
            raise TimeoutError
        return self.line.recv()


def _answer(line: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    with suppress(EOFError, ConnectionError):
        reader = Reader(Table.from_bytes(line.recv_bytes()))
        while line.poll(_IDLE_S):
            method, arguments = line.recv()
            try:
                line.send(("", method(reader, *arguments)))
            except ReadalikeError as error:
                line.send((str(error), None))

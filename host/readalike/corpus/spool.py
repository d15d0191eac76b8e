"""Rows on disk. Training passes over a corpus several times, and a folder of PDFs is slow to read."""

import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator

from readalike.corpus.row import Row


class Spool:
    """Takes each row from the source when it is first asked for, and from a temporary file after that."""

    def __init__(self, source: Iterable[Row]) -> None:
        self._source, self._size = iter(source), 0
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (lives as long as the spool)
        weakref.finalize(self, self._file.close)

    def __iter__(self) -> Iterator[Row]:
        place = 0  # each pass keeps its own
        while place < self._size or self._take_one():
            self._file.seek(place)
            row = pickle.load(self._file)
            place = self._file.tell()
            yield row

    def _take_one(self) -> bool:
        if row := next(self._source, None):
            self._file.seek(self._size)
            pickle.dump(row, self._file)
            self._size = self._file.tell()
        return row is not None

"""Reading many files at once, on every core and in order."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from readalike import terminal
from readalike.documents.formats import FORMATS, ending
from readalike.documents.model import Document, Found, Unread
from readalike.documents.walk import walk
from readalike.errors import ReadalikeError

SECONDS_A_FILE = 30
MEGABYTES_A_FILE = 600
_READ_AHEAD = 512  # files; lets the workers go on while the caller summarises
_MAX_WORKERS = 32


@dataclass(frozen=True)
class Reading:
    documents: list[Document]
    unread: list[Unread]
    paths: tuple[str, ...] = ()

    def require(self) -> list[Document]:
        """The documents, after a note on each file that was not read. Having none is an error."""
        if not self.documents and len(self.unread) == 1:
            raise ReadalikeError(str(self.unread[0]))
        for unread in self.unread:
            terminal.note(f"Not read: {unread}")
        if not self.documents:
            raise nothing_to_read(self.paths)
        return self.documents


def nothing_to_read(paths: Iterable[object]) -> ReadalikeError:
    return ReadalikeError(
        f"There is no readable document in {', '.join(map(str, islice(paths, 3)))}. "
        "Name PDF, EPUB, DOCX, ODT, RTF, HTML, Markdown or text files, or a reference list."
    )


def read_paths(
    paths: Iterable[str | os.PathLike[str]], advance: Callable[[int], None] | None = None
) -> Reading:
    """Every document in some files and folders. `advance` is told of each file done."""
    names = tuple(os.fspath(path) for path in paths)
    tree = walk(names)
    reading = Reading([], tree.unread, names)
    for _, contents in read_files(tree.files):
        reading.documents.extend(found for found in contents if isinstance(found, Document))
        reading.unread.extend(found for found in contents if isinstance(found, Unread))
        if advance:
            advance(1)
    return reading


def read_files(files: Iterable[str]) -> Generator[tuple[str, list[Found]], None, None]:
    """Each file with what it holds. Close the generator to stop early."""
    from concurrent.futures import ThreadPoolExecutor

    from readalike.documents.workers import Allowance, Workers

    def read(name: str | Path) -> list[Found]:
        path = Path(name)
        kind = FORMATS.get(ending(path.name))
        try:
            size = (
                path.stat().st_size * (5 if path.suffix == ".gz" else 1) >> 20 if kind and kind.is_list else 0
            )
        except OSError:
            size = 0
        return workers.read(path, Allowance(SECONDS_A_FILE + 10 * size, MEGABYTES_A_FILE + 15 * size))

    def complete(found: Found) -> Found:
        if isinstance(found, Unread) or found.attachment is None or not os.path.isfile(found.attachment):  # noqa: PTH113
            return found
        return _with_attachment(found, read(found.attachment)[0])

    threads = ThreadPoolExecutor(min(_cores(), _MAX_WORKERS))
    try:
        with Workers() as workers:
            submitted = ((name, threads.submit(read, name)) for name in files)
            waiting = deque(islice(submitted, _READ_AHEAD))
            while waiting:
                name, future = waiting.popleft()
                waiting.extend(islice(submitted, 1))
                contents = future.result()
                if any(isinstance(found, Document) and found.attachment for found in contents):
                    contents = list(threads.map(complete, contents))
                yield name, contents
    finally:
        threads.shutdown(cancel_futures=True)


def _with_attachment(entry: Document, attached: Found) -> Document:
    """An entry without an abstract takes its file's text. If that cannot be read, its title has to do."""
    if isinstance(attached, Unread):
        return entry
    unnamed = ending(entry.title) in FORMATS  # a loose file in Zotero has its name for a title
    return replace(
        entry,
        title=attached.title if unnamed and attached.title else entry.title,
        text=attached.text,
        doi=entry.doi or attached.doi,
        link=entry.link or attached.link,
        published=entry.published or attached.published,
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

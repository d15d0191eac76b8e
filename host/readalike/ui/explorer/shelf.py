"""The documents that the page can show: the library's, the demo's, and those opened during this run."""

import base64
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from readalike.commands import demo
from readalike.documents import Document, read_paths
from readalike.documents.formats import ending
from readalike.errors import ReadalikeError
from readalike.library import Library
from readalike.terminal import inert
from readalike.ui.api import Fields, Handlers

MAX_FILE_BYTES = 40 << 20
MAX_OPENED = 5000
_MAX_PASTED_CHARACTERS = 200_000


class Shelf:
    """A document's key is its group and its number there, such as "library:12"."""

    def __init__(self, scratch: Path, opened: Sequence[Document]) -> None:
        self._scratch = scratch
        self._opened: list[Document] = []
        self._keep(opened)

    def calls(self) -> Handlers:
        return {"list": self._list, "paste": self._paste, "open": self._open}

    @cached_property
    def demo(self) -> list[Document]:
        return read_paths(folder for folder in sorted(demo.FOLDER.iterdir()) if folder.is_dir()).require()

    def get(self, key: str) -> Document:
        group, _, number = key.partition(":")
        if number.isascii() and number.isdigit() and len(number) < 10:
            if group == "library":
                with Library.open(create=False) as library:
                    return _from_library(library, int(number))
            documents = {"demo": self.demo, "opened": self._opened}.get(group, [])
            if int(number) < len(documents):
                return documents[int(number)]
        raise ReadalikeError("That document is not here any more. Choose another.")

    def everything(self) -> dict[str, Document]:
        with Library.open(create=False) as library:
            own = {f"library:{record.id}": _from_library(library, record.id) for record in library.records()}
        return _keyed("opened", self._opened) | own | _keyed("demo", self.demo)

    def _list(self, _: Fields) -> object:
        with Library.open(create=False) as library:
            own = [_entry(f"library:{one.id}", one.title, one.topic or "") for one in library.records()]
        opened = [_entry(key, one.name, "") for key, one in _keyed("opened", self._opened).items()]
        shipped = [
            _entry(key, one.name, one.source.parent.name) for key, one in _keyed("demo", self.demo).items()
        ]
        return opened + own + shipped

    def _paste(self, fields: Fields) -> object:
        text = fields.text("text", _MAX_PASTED_CHARACTERS).strip()
        if not text:
            raise ReadalikeError("There is no text. Paste a paragraph or more.")
        title = " ".join(text.partition("\n")[0].split(" ")[:8])[:80]
        return self._keep([Document(Path("pasted"), title, text, entry=str(len(self._opened)))])

    def _open(self, fields: Fields) -> object:
        name = PureWindowsPath(fields.text("name", 255)).name
        try:
            data = base64.b64decode(fields.get("data", str), validate=True)
        except ValueError as error:
            raise ReadalikeError(f"{name} did not arrive whole. Open it again.") from error
        suffix = ending(name)
        with TemporaryDirectory(dir=self._scratch) as folder:
            # Of the name, only a plain suffix reaches the file system.
            copy = Path(folder, "file" + (suffix if suffix.replace(".", "").isalnum() else ""))
            copy.write_bytes(data)
            reading = read_paths([copy])
        if not reading.documents:
            raise ReadalikeError(f"{name}: {reading.unread[0].reason if reading.unread else 'it is empty.'}")
        return self._keep(
            [
                Document(Path("opened"), one.title or name, one.full_text, entry=str(place))
                for place, one in enumerate(reading.documents, len(self._opened))
            ]
        )

    def _keep(self, documents: Sequence[Document]) -> str:
        """Returns the key of the first."""
        if len(self._opened) + len(documents) > MAX_OPENED:
            raise ReadalikeError(f"The page opens at most {MAX_OPENED:,} documents. Use 'readalike add'.")
        first = len(self._opened)
        self._opened += documents
        return f"opened:{first}"


def _from_library(library: Library, number: int) -> Document:
    record = library.record(number)
    return _Stored(Path(record.source), record.title, library.text(number), entry=f"library:{number}")


class _Stored(Document):
    @property
    def full_text(self) -> str:
        return self.text  # the library stores it with its title, and a file's name is no part of it


def _keyed(group: str, documents: Sequence[Document]) -> dict[str, Document]:
    return {f"{group}:{place}": document for place, document in enumerate(documents)}


def _entry(key: str, title: str, about: str) -> dict[str, str]:
    return {"key": key, "title": inert(title), "about": about}

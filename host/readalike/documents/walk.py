"""Finding the files to read. Paths are plain strings here, since a large folder is walked on every `add`."""

import os
import re
import stat
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from readalike.documents.formats import CONVERT_TO, FORMATS, ending
from readalike.documents.model import Unread
from readalike.errors import ReadalikeError

MAX_FILES = 1_000_000
MAX_DEPTH = 64

_CLUTTER = {"node_modules", "__pycache__", "__MACOSX", "$RECYCLE.BIN", "Thumbs.db"}
_ZOTERO_OWN = re.compile(r"storage|styles|translators|locate|logs|cache|tmp|better-bibtex.*|.*\.sqlite\..*")
_CALIBRE_OWN = re.compile(r"metadata_db_prefs_backup\.json|full-text-search\.db")
_CALIBRE_BOOK = re.compile(r".* \(\d+\)")


@dataclass
class Walk:
    """The files under some paths, in order. Hidden files are passed over, and links are followed once."""

    bare_names: bool = False  # whether a file with no suffix in a folder is a document
    files: dict[str, str] = field(default_factory=dict)  # each with its stamp
    folders: list[str] = field(default_factory=list)  # those that were named
    unread: list[Unread] = field(default_factory=list)
    ignored: int = 0  # files of other kinds
    _visited: set[tuple[int, int]] = field(default_factory=set)

    def _folder(self, folder: str, ancestors: tuple[tuple[int, int], ...], calibre_depth: int = 0) -> None:
        status = Path(folder).stat()
        identity = (status.st_dev, status.st_ino or hash(os.path.realpath(folder)))
        if identity in ancestors:
            return self._refuse(folder, "it is a link loop, leading back to a folder above it.")
        if len(ancestors) >= MAX_DEPTH:
            return self._refuse(folder, f"it lies more than {MAX_DEPTH} folders deep. Add it by itself.")
        if identity in self._visited:
            return None
        self._visited.add(identity)
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing}
        # A collection's database speaks for the files beside it, and knows which are in the trash.
        calibre_depth = 1 if "metadata.db" in entries else calibre_depth and calibre_depth + 1
        for name in sorted(entries):
            if not (
                name.startswith((".", "~$"))
                or name in _CLUTTER
                or ("zotero.sqlite" in entries and _ZOTERO_OWN.fullmatch(name))
                or (calibre_depth == 1 and _CALIBRE_OWN.fullmatch(name))
                or (calibre_depth == 2 and _CALIBRE_BOOK.fullmatch(name))
            ):
                self._entry(entries[name], (*ancestors, identity), calibre_depth)
        return None

    def _entry(
        self, entry: os.DirEntry[str], ancestors: tuple[tuple[int, int], ...], calibre_depth: int
    ) -> None:
        try:
            suffix = ending(entry.name)
            if entry.is_dir():
                self._folder(entry.path, ancestors, calibre_depth)
            elif suffix in FORMATS or suffix in CONVERT_TO or (self.bare_names and not suffix):
                self._file(entry.path, entry.stat())
            else:
                self.ignored += 1
        except OSError as error:
            self._refuse(entry.path, f"{error.strerror}.")

    def _file(self, path: str, status: os.stat_result) -> None:
        if not stat.S_ISREG(status.st_mode):
            self._refuse(path, "it is a pipe or a device. Save its content to a file first.")
        elif len(self.files) == MAX_FILES:
            raise ReadalikeError(f"There are more than {MAX_FILES:,} documents there. Name a smaller folder.")
        else:
            self.files[path] = stamp_of(path, status)

    def _refuse(self, path: str, reason: str) -> None:
        self.unread.append(Unread(Path(path), reason))


def walk(paths: Iterable[str | os.PathLike[str]], *, bare_names: bool = False) -> Walk:
    found = Walk(bare_names)
    for path in map(absolute, paths):
        try:
            status = Path(path).stat()
            if stat.S_ISDIR(status.st_mode):
                found.folders.append(path)
                found._folder(path, ())
            else:
                found._file(path, status)
        except (FileNotFoundError, NotADirectoryError) as error:
            raise ReadalikeError(f"There is no file or folder {path}. Check the name.") from error
        except OSError as error:
            found._refuse(path, f"{error.strerror}.")
    return found


def absolute(path: str | os.PathLike[str]) -> str:
    """One spelling for a place. A link to a file keeps its own name, which tells its format."""
    place = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on "~name")
    if os.path.isdir(place):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return os.path.realpath(place)
    return str(Path(os.path.realpath(place.parent), place.name))


def stamp_of(path: str, status: os.stat_result | None = None) -> str:
    """What changes when a file does. A database may change in its write-ahead log alone."""
    status = status or Path(path).stat()
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    if path.endswith((".sqlite", ".db")) and (log := Path(f"{path}-wal")).exists():
        return f"{stamp} {stamp_of(str(log))}"
    return stamp

"""Which dictionary a command uses: the owner's edited one, or the one that came with a table."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from readalike import paths
from readalike.errors import ReadalikeError
from readalike.hierarchy import ATTACHMENT

if TYPE_CHECKING:
    from readalike.hierarchy.dictionary import Dictionary


def dictionary_for(table: str | None = None) -> Dictionary:
    """That of the table named. With no name, the owner's own if one is loaded, else the default table's."""
    from readalike.hierarchy.dictionary import Dictionary
    from readalike.table import Table

    if table is None and (own := own_dictionary()):
        return own
    name = "default" if table in (None, "paper") else str(table)  # the shipped tables share one tree
    data = Table.load(name).contents.attachments.get(ATTACHMENT)
    if data is None:
        raise ReadalikeError(f"The table {name} has no dictionary. Make it again with 'readalike train'.")
    return Dictionary.from_bytes(data, f"The dictionary of the table {name}")


def own_dictionary() -> Dictionary | None:
    if not _path().exists():
        return None
    from readalike.hierarchy.dictionary import Dictionary

    return Dictionary.from_bytes(_path().read_bytes(), str(_path()))


def keep(dictionary: Dictionary) -> None:
    _path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    paths.write_atomically(_path(), dictionary.to_bytes())


def forget() -> bool:
    """Go back to the default dictionary. Says whether there was another."""
    existed = _path().exists()
    _path().unlink(missing_ok=True)
    return existed


def _path() -> Path:
    return paths.home() / "own.dictionary"

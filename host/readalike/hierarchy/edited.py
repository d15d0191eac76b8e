"""Reading a text file that the owner has edited: a plain dictionary or a profile."""

from pathlib import Path

from readalike.documents.decode import read_text
from readalike.documents.model import UnreadableError
from readalike.errors import ReadalikeError


def read_edited(path: Path, most_megabytes: int) -> str:
    if path.stat().st_size > most_megabytes << 20:
        raise ReadalikeError(f"{path} is over the limit of {most_megabytes} MB. Shorten it.")
    try:
        return read_text(path)
    except UnreadableError as error:
        raise ReadalikeError(f"{path}: {error}") from error

"""The one reader: files, folders, reference lists and collections in, a sample of each document's body out.

`walk` finds the files, `reader` hands them to the isolated `workers`, `formats` picks a parser,
and `body` and `publication` turn what it found into a Document.
"""

from readalike.documents.model import Document, Unread
from readalike.documents.reader import Reading, read_paths

__all__ = ["Document", "Reading", "Unread", "read_paths"]

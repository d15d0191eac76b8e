"""Bytes to text, in whatever encoding a file was saved."""

import gzip
import io
from pathlib import Path

from readalike.documents.model import UnreadableError

_STREAM_HEAD_BYTES = 4 << 20
# Terminal escapes in a title must not make a short text look like binary data.
_ESCAPES_AS_BLANKS = bytes.maketrans(b"\a\b\x1b", b"   ")


def _encoding(data: bytes) -> str:
    import chardet

    sample = data.translate(_ESCAPES_AS_BLANKS)
    encoding = chardet.detect(sample, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise UnreadableError("it holds binary data, not text. Check that its name has the right ending.")
    return "utf-8" if encoding == "ascii" else encoding  # a stream may leave ASCII after its head


def decode(data: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(data), _encoding(data), "replace").read()


def read_text(path: Path) -> str:
    """The whole of a text file, with plain line feeds."""
    return decode(path.read_bytes())


def open_text(path: Path) -> io.TextIOWrapper:
    """A text file of any size, gzipped or not, as a stream."""
    stream = gzip.GzipFile(path) if path.suffix.lower() == ".gz" else path.open("rb")
    try:
        head = stream.read(_STREAM_HEAD_BYTES)
        stream.seek(0)
        return io.TextIOWrapper(stream, _encoding(head), "replace")
    except BaseException:
        stream.close()
        raise

"""The table file: a ZIP archive of one JSON header, NumPy arrays and attachments. It holds no pickle."""

import hashlib
import io
import json
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from readalike.errors import ReadalikeError

FORMAT = "readalike-table"
VERSION = 1
MAX_BYTES = 512 << 20  # unpacked; the default table is under a tenth of this
_HEADER = "table.json"
_ATTACHMENTS = "attachments/"

# What reading a damaged or foreign file can raise.
DAMAGE = (
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
    lzma.LZMAError,
    zipfile.BadZipFile,
    zlib.error,
)


@dataclass(frozen=True)
class Contents:
    header: Mapping[str, Any]  # has "method", "name", "topics" and "credits"; the rest is the method's
    arrays: Mapping[str, np.ndarray] = field(default_factory=dict)
    attachments: Mapping[str, bytes] = field(default_factory=dict)  # such as a dictionary or a programme

    def hash_of(self, names: Iterable[str]) -> bytes:
        """The SHA-256 of the named header fields and arrays."""
        digest = hashlib.sha256()
        for name in names:
            if name in self.arrays:
                array = np.ascontiguousarray(self.arrays[name])
                digest.update(_json([name, array.dtype.str, array.shape]))
                digest.update(array.tobytes())
            else:
                digest.update(_json([name, self.header[name]]))
        return digest.digest()

    @cached_property
    def fingerprint(self) -> str:
        return self.hash_of(sorted([*self.header, *self.arrays])).hex()


def encode(contents: Contents) -> bytes:
    members = {_HEADER: _json({"format": FORMAT, "version": VERSION, **contents.header})}
    for name, array in contents.arrays.items():
        stream = io.BytesIO()
        np.save(stream, np.ascontiguousarray(array), allow_pickle=False)
        members[f"{name}.npy"] = stream.getvalue()
    members |= {_ATTACHMENTS + name: data for name, data in contents.attachments.items()}
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name in sorted(members):
            entry = zipfile.ZipInfo(name)  # its fixed date keeps equal tables equal files
            entry.create_system = 3
            archive.writestr(entry, members[name], zipfile.ZIP_DEFLATED)
    return output.getvalue()


def decode(data: bytes, source: str) -> Contents:
    """Raises one of DAMAGE if the bytes are not a whole table."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise ValueError("too large")
        header = json.loads(archive.read(_HEADER))
        if header.pop("format") != FORMAT:
            raise ValueError("another format")
        if (version := header.pop("version")) != VERSION:
            raise ReadalikeError(
                f"{source} is in table format {version}, and this readalike reads format {VERSION}. "
                "Upgrade readalike."
            )
        arrays, attachments = {}, {}
        for name in archive.namelist():
            if name.startswith(_ATTACHMENTS):
                attachments[name.removeprefix(_ATTACHMENTS)] = archive.read(name)
            elif name.endswith(".npy"):
                arrays[name.removesuffix(".npy")] = _array(archive.read(name))
    return Contents(header, arrays, attachments)


def _array(data: bytes) -> np.ndarray:
    # np.load would allocate whatever shape the header claims before it finds the data missing.
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    return np.frombuffer(data, dtype, offset=stream.tell()).reshape(shape)


def _json(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()

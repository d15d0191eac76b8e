import hashlib
import json
import struct

from device.support import TEXTS
from readalike.corpus import Row
from readalike.library import Library
from readalike.paper.training import train
from readalike.settings import Settings


def trained(name):
    return train(
        [Row(f"{name} {topic}", "", text) for topic, text in TEXTS.items() for _ in range(4)], name=name
    )


def wrapped(header, table, version=1):
    """An event file with a right checksum around anything, written from the documented format."""
    header = header if isinstance(header, bytes) else json.dumps(header).encode()
    body = b"readalike-event\n" + struct.pack("<HH", version, len(header)) + header + table
    return body + hashlib.sha256(body).digest()


def shared_titles():
    with Library.open(create=False) as library:
        return {record.title for record in library.records(shared=True)}


def standing():
    """All that a badge would be given at its next sync."""
    with Library.open(create=False) as library:
        return library.table().id, list(library.records()), Settings.load()


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

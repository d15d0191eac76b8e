"""Vectors of corpus rows, kept on disk so that training and evaluating encode each text once.

A library's own documents never come here: their digests live, and are deleted, with the library.
"""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np

from readalike import paths
from readalike.errors import ReadalikeError
from readalike.semantic import encoder

_FILE = "vectors-1.sqlite"  # the number changes with the encoder or the choice of passages
_BATCH = 256  # texts between commits: the most that an interruption loses


def cached_vectors(texts: Sequence[str], advance: Callable[[int], None] = lambda _done: None) -> np.ndarray:
    """The same vectors as `Encoder.encode`."""
    vectors = np.empty((len(texts), encoder.DIMENSIONS), np.float32)
    path = paths.cache() / _FILE
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=120)) as database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)"
            )
            for start in range(0, len(texts), _BATCH):
                batch = texts[start : start + _BATCH]
                vectors[start : start + _BATCH] = _fetch_or_encode(database, batch)
                advance(len(batch))
    except sqlite3.Error as error:
        raise ReadalikeError(f"The vector cache {path} failed ({error}). Delete it and try again.") from error
    return vectors


def _fetch_or_encode(database: sqlite3.Connection, texts: Sequence[str]) -> np.ndarray:
    keys = [hashlib.sha256(text.encode(errors="replace")).digest()[:16] for text in texts]
    query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(keys))})"
    found = dict(database.execute(query, keys))
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
        encoded = encoder.load().encode(list(missing.values())).astype("<f4")
        fresh = {key: vector.tobytes() for key, vector in zip(missing, encoded, strict=True)}
        with database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
        found |= fresh
    return np.frombuffer(b"".join(found[key] for key in keys), "<f4").reshape(len(keys), -1)

"""Time and peak memory of `readalike train` on a made-up corpus of any size, without the encoder (Unix only).

The rows are those of scale_paper.py. Encoding them would take hours, and docs/speed.md times it apart: here a
row's vector is that of the real row whose title it bears, with seeded noise. It still goes through the cache.
"""

import argparse
import os
import resource
import tempfile
import time
import zlib
from collections.abc import Sequence
from pathlib import Path
from unittest import mock

import numpy as np

import default_corpus
from readalike import cli
from readalike.semantic import encoder
from readalike.semantic.reading import Reading, read
from readalike.semantic.vector_cache import cached_vectors
from scale_paper import report, write_corpus


class Lookup:
    """Stands in for the encoder on the made-up rows. Single words and small talk get the real one."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._real = encoder.load()
        self._known = dict(zip(map(_title, texts), cached_vectors(texts), strict=True))

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return np.array([self._encode_one(text) for text in texts], np.float32)

    def _encode_one(self, text: str) -> np.ndarray:
        if "\n" not in text:
            return self._real.encode([text])[0]
        noise = np.random.default_rng(zlib.crc32(text.encode())).normal(0, 0.03, encoder.DIMENSIONS)
        return encoder.unit(self._known.get(_title(text), 0) + noise)


def _title(text: str) -> str:
    return text.partition("\n")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=int)
    documents = parser.parse_args().documents
    sources = list(default_corpus.rows())
    lookup = Lookup([found.text for row in sources if isinstance(found := read(row.full_text), Reading)])
    with tempfile.TemporaryDirectory() as folder, mock.patch.object(encoder, "load", lambda: lookup):
        corpus = Path(folder, "made-up.jsonl")
        write_corpus(corpus, sources, documents)
        del sources
        os.environ["READALIKE_CACHE"] = folder
        start = time.process_time()
        if cli.main(["train", str(corpus), "-o", str(corpus.with_suffix(".table"))]):
            raise SystemExit(1)
    report(documents, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF))


if __name__ == "__main__":
    main()

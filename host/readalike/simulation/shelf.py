"""The documents that simulated wearers draw their libraries from."""

import hashlib
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from readalike import paths
from readalike.corpus import Corpus, Row
from readalike.errors import ReadalikeError
from readalike.table.base import Digest, Table
from readalike.terminal import progress
from readalike_badge.summary import topic_of

SHIPPED = paths.DATA / "crowd" / "arxiv-abstracts.jsonl.gz"
MAX_DOCUMENTS = 3000  # a minute of encoding; a larger corpus is sampled


@dataclass(frozen=True)
class Shelf:
    table: Table
    topics: list[list[Digest]]  # the documents of each topic

    @staticmethod
    def from_corpus(table: Table, corpus: Sequence[Path] = ()) -> "Shelf":
        """The `test` rows of a corpus, or all its rows if it has no split. By default, those that ship."""
        return Shelf.from_rows(table, Corpus(corpus or [SHIPPED], split="test"))

    @staticmethod
    def from_rows(table: Table, rows: Iterable[Row]) -> "Shelf":
        """A row without a topic goes under the one that the table gives it."""
        sample = _sample(rows)
        topics = defaultdict(list)
        for row, digest in zip(sample, _digests(table, [row.full_text for row in sample]), strict=True):
            if digest is not None:
                topics[row.topic or table.topics[topic_of(digest.summary)]].append(digest)
        if sum(map(len, topics.values())) < 2:
            raise ReadalikeError("Fewer than two documents have enough text to judge. Give a larger corpus.")
        return Shelf(table, list(topics.values()))


def _sample(rows: Iterable[Row]) -> list[Row]:
    chance, kept = random.Random(0), []
    for number, row in enumerate(rows):
        if number < MAX_DOCUMENTS:
            kept.append(row)
        elif (place := chance.randrange(number + 1)) < MAX_DOCUMENTS:
            kept[place] = row
    return kept


def _digests(table: Table, texts: list[str]) -> list[Digest | None]:
    key = hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]
    path = paths.cache() / "crowds-1" / f"{table.fingerprint}-{key}.json"
    with suppress(OSError, ValueError, TypeError, LookupError):  # a damaged cache is made again
        stored = json.loads(path.read_bytes())
        if len(stored) == len(texts):
            return [d and Digest(bytes.fromhex(d[0]), tuple(d[1]), bytes.fromhex(d[2])) for d in stored]
    with progress("Summarising the crowd's documents", len(texts)) as advance:
        digests = [d if isinstance(d, Digest) else None for d in table.digest_corpus(texts, advance)]
    with suppress(OSError):  # and one that cannot be written only costs time
        path.parent.mkdir(parents=True, exist_ok=True)
        stored = [d and (d.summary.hex(), d.keywords, d.features.hex()) for d in digests]
        paths.write_atomically(path, json.dumps(stored).encode(), private=True)
    return digests

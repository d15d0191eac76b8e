"""Compare the means of summarising Spanish and French under the English table, on training rows.

Needs the corpora, and in PEER_PYTHON an interpreter that has sentence-transformers.
"""

import json
import os
import subprocess
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from lexicon_sources import ENCODER
from measure_languages import digested, originals_by_summary, parallel_texts, rows_of, upper_topics
from readalike import Table
from readalike.semantic.encoder import unit
from readalike.semantic.reading import Reading, read
from readalike.semantic.table import SemanticTable
from readalike.semantic.vector_cache import cached_vectors
from readalike.table import Digest, Skipped

MAPPING_ROWS = 3_500
FOREIGN_ROWS = 1_000
RIDGE = 0.3
PASSAGE_WORDS, PASSAGES = 80, 4  # the multilingual encoder reads 128 tokens at a time

PEER = f"""
import json, sys
from sentence_transformers import SentenceTransformer
vectors = SentenceTransformer({ENCODER!r}).bfloat16().encode(json.load(sys.stdin))
sys.stdout.buffer.write(vectors.astype("<f4").tobytes())
"""


def multilingual(texts: Sequence[str]) -> np.ndarray:
    starts = range(0, PASSAGES * PASSAGE_WORDS, PASSAGE_WORDS)
    each = [
        [" ".join(words[at : at + PASSAGE_WORDS]) for at in starts if words[at:]]
        for words in map(str.split, texts)
    ]
    passages = [passage for own in each for passage in own]
    command = [os.environ["PEER_PYTHON"], "-c", PEER]
    output = subprocess.run(command, input=json.dumps(passages).encode(), stdout=subprocess.PIPE, check=True)
    vectors = np.frombuffer(output.stdout, "<f4").reshape(len(passages), -1)
    return unit(np.add.reduceat(vectors, np.cumsum([0, *map(len, each[:-1])])))


def mapped_multilingual() -> Callable[[Sequence[str]], np.ndarray]:
    """Ridge regression from the multilingual encoder's vectors of English texts to the table's."""
    from sklearn.linear_model import Ridge

    texts = [row.full_text for row in rows_of("wikipedia-vital-leads", "train", MAPPING_ROWS)]
    mapping = Ridge(RIDGE).fit(multilingual(texts), cached_vectors(texts))
    return lambda foreign: unit(mapping.predict(multilingual(foreign)))


def with_vectors(
    table: SemanticTable, encode: Callable[[Sequence[str]], np.ndarray], texts: Sequence[str]
) -> list[Digest | Skipped]:
    """Digests with other vectors. The classifier still gets the gloss's words, which favours the rivals."""
    return [
        table._digest_one(found.counts, vector) if isinstance(found := read(text), Reading) else found
        for text, vector in zip(texts, encode(texts), strict=True)
    ]


def main() -> None:
    table = Table.default()
    assert isinstance(table, SemanticTable)
    for name, foreign in (
        ("the gloss", partial(digested, table)),
        ("the English encoder on the text as it is", partial(with_vectors, table, cached_vectors)),
        ("the multilingual encoder, mapped", partial(with_vectors, table, mapped_multilingual())),
    ):
        print(f"\n{name.upper()}")
        originals_by_summary(table, foreign, parallel_texts("train"))
        upper_topics(table, foreign, "train", FOREIGN_ROWS)


if __name__ == "__main__":
    main()

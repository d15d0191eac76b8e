"""Chooses the abstracts that simulated wearers carry: `python tools/build_crowd_documents.py`.

They are `test` rows, so no shipped table was trained on them.
"""

import gzip
import json
import random
from collections import defaultdict

from benchmarks import SHARED
from readalike.corpus import Corpus
from readalike.simulation.shelf import MAX_DOCUMENTS, SHIPPED

PER_TOPIC = 40


def main() -> None:
    chance = random.Random(0)
    topics = defaultdict(list)
    for row in Corpus([SHARED / "corpora" / "arxiv.jsonl.gz"], split="test"):
        topics[row.topic].append(row)
    large = sorted(topic for topic, rows in topics.items() if len(rows) >= PER_TOPIC)
    chosen = sorted(chance.sample(large, MAX_DOCUMENTS // PER_TOPIC))
    lines = [
        json.dumps({"id": row.id, "topic": row.topic, "title": row.title, "text": row.text}) + "\n"
        for topic in chosen
        for row in chance.sample(topics[topic], PER_TOPIC)
    ]
    SHIPPED.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
    print(f"{len(lines):,} abstracts of {len(chosen)} categories, {SHIPPED.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()

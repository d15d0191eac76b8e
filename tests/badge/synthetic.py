"""Small made-up tables whose matches are known. Run this file to write tests/fixtures/pack-1 again."""

import random
from pathlib import Path

import numpy as np

from readalike.interests import Interests, pack_rows
from readalike.pack import SharedDocument, TablePart, build_pack
from readalike.table import BadgeTable, Digest

WORDS = ("orbit", "comet", "bread", "yeast", "violin", "sonata", "glacier", "moraine", "café", "tide")
LABELS = ("Space", "Baking", "Music", "Ice", "Coffee")
SIGNATURES = [random.Random(word).randbytes(26) for word in WORDS]
FIXTURE = Path(__file__).parents[1] / "fixtures" / "pack-1"


def bits(mask):
    return np.unpackbits(np.frombuffer(mask, np.uint8), bitorder="little")


def semantic_summary(topic, seed):
    """Halfway between the topic's two words, with one bit in eight flipped."""
    rng = np.random.default_rng([topic, seed])
    mask = np.where(np.arange(208) % 2, bits(SIGNATURES[2 * topic]), bits(SIGNATURES[2 * topic + 1]))
    mask = mask ^ (rng.random(208) < 0.125)
    return bytes((topic, 0, topic, 0xF0)) + np.packbits(mask, bitorder="little").tobytes()


def semantic_part():
    """Likes every topic but the last. A bit counts for a match if the topic's first document has it."""
    own = np.array([bits(semantic_summary(topic, 0)[4:]) for topic in range(5)]).astype(int)
    weights = own * 14 - 7
    bias = np.array([0, 0, 0, 0, -10_000])
    rows = pack_rows(bias, np.full(5, 256), weights, 4)
    interests = Interests(b"semantic", 4, 4, rows, bytes(10), (200, 300, 700), crowding_step=100)
    topic_words = [(2 * topic, 2 * topic + 1) for topic in range(5)]
    table = BadgeTable(b"semantic", "Made up", 4, LABELS, WORDS, topic_words, b"".join(SIGNATURES))
    return TablePart(table, interests)


def paper_part():
    """Each topic lists its own two words and "tide". The owner has the words of the first two topics."""
    topic_words = [(2 * topic, 2 * topic + 1, 9) for topic in range(4)]
    weights = np.zeros((4, 224), int)
    weights[:2, :2] = 1
    rows = pack_rows(np.zeros(4), np.full(4, 256), weights, 1)
    interests = Interests(b"by-words", 2, 1, rows, bytes(8), (1, 2, 3))
    return TablePart(BadgeTable(b"by-words", "Words", 2, LABELS[:4], WORDS, topic_words), interests)


def document(topic, seed):
    words = (2 * topic, 2 * topic + 1)
    digests = [Digest(semantic_summary(topic, seed), words), Digest(bytes((topic, 0, 3)), words)]
    return SharedDocument(f"{LABELS[topic]} {seed}", f"https://example.org/{topic}/{seed}", digests)


def fixture_pack():
    """Shares three documents on each of the first three topics. Its liking for ice is private."""
    shared = [document(topic, seed) for topic in range(3) for seed in range(3)]
    return build_pack(
        [semantic_part(), paper_part()], shared, {"contact": "Zoë"}, has_private=True, owner="ab"
    )


if __name__ == "__main__":
    fixture_pack().write(FIXTURE)

"""The 30 bytes: how a document's place and topics become a summary, and what the host keeps beside it."""

import struct
from collections.abc import Sequence

import numpy as np

from readalike.semantic.tuning import Ramp, ramp
from readalike_badge.summary import FULL_CONFIDENCE, SEMANTIC_MASK_START, SUMMARY_BYTES, pack_hedge

BITS = 8 * (SUMMARY_BYTES - SEMANTIC_MASK_START)
KEPT_TOPICS = 8

# A digest's features. `place` is the unit vector whose signs are the mask, `typical` how much the
# document resembles the training rows of its topics (1 is their median).
FEATURES = np.dtype(
    [
        ("place", "i1", BITS),
        ("topics", "<u2", KEPT_TOPICS),
        ("shares", "<f2", KEPT_TOPICS),
        ("typical", "<f2"),
    ]
)
PLACE_SCALE = 400  # the entries of a unit vector of BITS dimensions stay within 127 / 400

# A sign keeps this share of a normal variable's length, so dividing by it turns masks into cosines.
SIGN_YIELD = float(np.sqrt(2 / np.pi))


def masks(places: np.ndarray) -> np.ndarray:
    return np.packbits(places > 0, axis=-1, bitorder="little")


def likeliest(shares: np.ndarray) -> np.ndarray:
    return np.argsort(-shares, kind="stable")[:KEPT_TOPICS]


def confidences(shares: np.ndarray, typical: np.ndarray | float, belonging: Ramp) -> np.ndarray:
    """A classifier must choose some topic, and can be sure of it, for a text that belongs to none."""
    return shares * np.maximum(1e-3, ramp(np.asarray(typical, np.float32), belonging))  # the order must stay


def summary_of(place: np.ndarray, shares: np.ndarray) -> bytes:
    first, second = map(int, likeliest(shares)[:2])
    sure, next_sure = (round(FULL_CONFIDENCE * float(shares[topic])) for topic in (first, second))
    hedge = pack_hedge(second, sure, min(FULL_CONFIDENCE // 2, next_sure))
    return struct.pack("<HH", first, hedge) + masks(place).tobytes()


def small_places(places: np.ndarray) -> np.ndarray:
    return np.clip(np.round(places * PLACE_SCALE), -127, 127).astype(np.int8)


def features_of(place: np.ndarray, shares: np.ndarray, typical: float) -> bytes:
    record = np.zeros((), FEATURES)
    topics = likeliest(shares)
    record["place"], record["typical"] = small_places(place), typical
    record["topics"][: len(topics)], record["shares"][: len(topics)] = topics, shares[topics]
    return record.tobytes()


def shares_of(records: np.ndarray, topics: int) -> np.ndarray:
    """Each record's probability for every topic."""
    shares = np.zeros((len(records), topics), np.float32)
    np.add.at(
        shares, (np.arange(len(records))[:, None], records["topics"]), records["shares"].astype(np.float32)
    )
    return shares


def as_rows(summaries: Sequence[bytes]) -> np.ndarray:
    """The whole summaries among these, one a row."""
    whole = b"".join(summary for summary in summaries if len(summary) == SUMMARY_BYTES)
    return np.frombuffer(whole, np.uint8).reshape(-1, SUMMARY_BYTES)


def topics_of(rows: np.ndarray) -> np.ndarray:
    return rows[:, 0] | rows[:, 1].astype(np.intp) << 8


def signs_of(rows: np.ndarray) -> np.ndarray:
    """The masks of summaries as unit vectors."""
    bits = np.unpackbits(rows[:, SEMANTIC_MASK_START:], axis=1, bitorder="little")
    return (2 * bits.astype(np.float32) - 1) / np.float32(np.sqrt(BITS))

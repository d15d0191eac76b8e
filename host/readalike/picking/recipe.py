"""What a badge needs to imitate the compiler on one programme, found by watching the compiler at work.

Nothing here knows how interests are compiled, so the badge follows the compiler when that is retuned.
"""

import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from readalike.evaluation.protocol import score_all
from readalike.interests import Interests
from readalike.table import Digest, Table
from readalike_badge.summary import GAIN_SHIFT, PAPER_MASK_START, ROW_HEAD_BYTES, topic_of
from readalike_badge.talks import build
from readalike_badge.talks.picked import MAX_PICKS, VERSION

_TRIALS = 8  # for each number of talks or topics
_NEAR_SHARE = 0.06  # of the talks: those on which the two scores are compared
_MIN_NEAR = 4
_SAME_TALK_MISSES = 0.02


@dataclass(frozen=True)
class Recipe:
    """See `build.RECIPE_FORMAT`."""

    mask_start: int
    crowding_step: int
    thresholds: np.ndarray  # one to eight topics x strictness
    reach: int = 0
    curves: tuple[int, ...] = (0,) * 3 * MAX_PICKS
    directions: bytes = b""  # one for each talk, then one for each topic

    @classmethod
    def observe(cls, table: Table, talks: Sequence[Digest]) -> Self:
        """With the compiler's own thresholds, until it is `calibrated`."""
        sample = table.compile(talks[:1])
        plain = cls(sample.mask_start, sample.crowding_step, np.tile(sample.thresholds, (MAX_PICKS, 1)))
        if sample.mask_start == PAPER_MASK_START:  # its union of keywords needs no imitating
            return plain
        topics = _topics_of(talks)
        # The mean of all topics' rows is the talk alone, without what the compiler adds for any one topic.
        weights = np.array([_unpack(table.compile([talk]))[0].mean(axis=0) for talk in talks])
        centres = (np.arange(len(table.topics))[:, None] == topics) @ weights
        return replace(
            plain,
            reach=round(float(np.median(np.linalg.norm(weights, axis=1)))),
            curves=_curves(table, talks),
            directions=_directions(np.vstack([weights, centres])),
        )

    def calibrated(
        self, table: Table, talks: Sequence[Digest], on_badge: Callable[[Sequence[int]], Interests]
    ) -> Self:
        """With thresholds at which the badge's interests let through what the compiler's would.

        The more topics are picked from, the higher they lie. Below strict, they stop short of shutting out
        someone who picked the very same talk.
        """
        if self.mask_start == PAPER_MASK_START:
            return self
        summaries, thresholds, same_talk = [talk.summary for talk in talks], [], []
        near = max(_MIN_NEAR, round(_NEAR_SHARE * len(talks)))
        for count in range(1, MAX_PICKS + 1):
            found, own = [], []
            for picks in _sample_picks(_topics_of(talks), count):
                compiled = table.compile([talks[talk] for talk in picks])
                ours, theirs = score_all(on_badge(picks), summaries), score_all(compiled, summaries)
                own += ours[picks].tolist()
                # Chosen by both scores alike: by one alone, its own errors would be chosen too.
                middle = (ours + theirs) / 2
                found.append(
                    [
                        threshold + (ours - theirs)[np.argsort(np.abs(middle - threshold))[:near]].mean()
                        for threshold in compiled.thresholds
                    ]
                )
            thresholds.append(np.mean(found, axis=0))
            same_talk.append(np.quantile(own, _SAME_TALK_MISSES))
        levels = np.maximum.accumulate(thresholds, axis=1)
        normal = np.minimum(levels[:, 1], np.maximum(same_talk, levels[0, 1]))
        levels[:, :2] -= (levels[:, 1] - normal)[:, None]
        return replace(self, thresholds=np.ceil(levels).astype(int))

    def to_bytes(self) -> bytes:
        head = (VERSION, self.mask_start, self.reach, self.crowding_step)
        return struct.pack(build.RECIPE_FORMAT, *head, *self.curves, *self.thresholds.flatten().tolist())


def _curves(table: Table, talks: Sequence[Digest]) -> tuple[int, ...]:
    """For one to eight talks of one topic: its affinity, its bias, and the bias of the other topics."""
    topics, random = _topics_of(talks), np.random.default_rng(0)
    names, sizes = np.unique(topics, return_counts=True)
    points = []
    for count in range(1, MAX_PICKS + 1):
        count, found = min(count, sizes.max()), []
        for topic in random.choice(names[sizes >= count], _TRIALS):
            picks = random.choice(np.flatnonzero(topics == topic), count, replace=False)
            _, bias, affinity = _unpack(table.compile([talks[talk] for talk in picks]))
            found.append((affinity[topic], bias[topic], np.median(np.delete(bias, topic))))
        points.append(np.median(found, axis=0))
    return tuple(np.round(points).astype(int).T.flatten().tolist())


def _sample_picks(topics: np.ndarray, count: int) -> Iterator[list[int]]:
    """Up to eight talks from that many topics, or from as many as there are."""
    random, names = np.random.default_rng(count), np.unique(topics)
    for _ in range(_TRIALS):
        chosen = random.choice(names, min(count, len(names)), replace=False)
        one_each = [random.choice(np.flatnonzero(topics == topic)) for topic in chosen]
        more = random.choice(np.flatnonzero(np.isin(topics, chosen)), random.integers(MAX_PICKS - count + 1))
        yield sorted({int(talk) for talk in (*one_each, *more)})


def _topics_of(talks: Sequence[Digest]) -> np.ndarray:
    return np.array([topic_of(talk.summary) for talk in talks])


def _unpack(interests: Interests) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each topic: what each bit adds if set and takes if clear, the other bias, and the affinity."""
    rows = np.frombuffer(interests.rows, np.uint8).reshape(-1, interests.row_bytes)
    bias, gain = rows[:, :4].copy().view("<i4")[:, 0], rows[:, 4:ROW_HEAD_BYTES].copy().view("<u2")
    planes = rows[:, ROW_HEAD_BYTES:].reshape(len(rows), interests.planes, -1)
    worth = 2 ** np.arange(interests.planes)
    worth[-1] *= -1
    weights = worth @ np.unpackbits(planes, axis=2, bitorder="little") * gain / 2 ** (GAIN_SHIFT + 1)
    return weights, bias + weights.sum(axis=1), np.frombuffer(interests.affinity, "<i2")


def _directions(vectors: np.ndarray) -> bytes:
    scaled = vectors * build.LENGTH / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    return np.clip(np.round(scaled), -127, 127).astype(np.int8).tobytes()

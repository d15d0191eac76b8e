"""A library's digests, compiled to interests: its rule in small integers, and its thresholds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from readalike.interests import NO_MATCH, Interests, pack_rows
from readalike.sampling import evenly
from readalike.semantic import code
from readalike.semantic.crowd import Crowd
from readalike.semantic.rule import Rule, rule_for
from readalike.semantic.space import Space
from readalike_badge.summary import FULL_CONFIDENCE, GAIN_SHIFT, SEMANTIC_MASK_START

PLANES = 4
UNIT = 1000  # a cosine of 1


def compile_interests(
    space: Space,
    features: Sequence[bytes],
    heard: Sequence[bytes] = (),
    emphasis: Sequence[float] | None = None,
) -> Interests:
    topics, tuning = len(space.topics), space.tuning
    weighting = np.ones(topics) if emphasis is None else np.asarray(emphasis, float)
    with threadpool_limits(1):  # the matrices are small, and sums must not depend on the core count
        crowd = Crowd.of(heard, topics, tuning)
        if features:
            rule = rule_for(space, np.frombuffer(b"".join(sorted(set(features))), code.FEATURES), crowd)
        else:
            weighting = np.zeros(topics)
            rule = Rule(np.zeros((topics, code.BITS)), weighting, weighting)
    bias = rule.bias + tuning.emphasis_step * np.log2(np.maximum(weighting, 1e-3))
    many, normal, strict = (round(UNIT * threshold) for threshold in tuning.thresholds)
    interests = Interests(
        table_id=space.table_id,
        mask_start=SEMANTIC_MASK_START,
        planes=PLANES,
        rows=_quantise(rule.directions, bias, silent=weighting <= 0),
        affinity=np.round(rule.affinity * (weighting > 0) * UNIT / FULL_CONFIDENCE).astype("<i2").tobytes(),
        thresholds=(many, normal, strict),
        crowding_step=round(UNIT * tuning.crowding_step),
    )
    return _capped(interests, space, crowd)


def _quantise(directions: np.ndarray, bias: np.ndarray, silent: np.ndarray) -> bytes:
    """Rows that give bias + direction . signs, though the badge only sums the weights of set bits."""
    top = 2 ** (PLANES - 1)
    per_sign = directions * (UNIT / code.SIGN_YIELD / np.sqrt(code.BITS))
    # Sixteen levels fit a normal variable best when they span about 2.6 deviations each way.
    step = 2.6 * np.sqrt((per_sign**2).mean(axis=1)) / top + 1e-9
    weights = np.clip(np.round(per_sign / step[:, None]), -top, top - 1).astype(np.int8)
    offset = np.round(UNIT * bias - step * weights.sum(axis=1))
    return pack_rows(np.where(silent, NO_MATCH, offset), np.round(2 * step * 2**GAIN_SHIFT), weights, PLANES)


def _capped(interests: Interests, space: Space, crowd: Crowd | None) -> Interests:
    """Raise the thresholds until only a small share of the crowd passes them."""
    shares = np.array(space.tuning.alert_shares)
    rows = crowd.rows if crowd else space.background
    scores = [interests.score(row.tobytes()) for row in rows[evenly(len(rows), 1000)]]
    # A table of few topics must still let one whole topic through.
    scale = 1 if crowd else max(1, 1.5 / len(space.centres) / shares[1])
    floors = np.quantile(scores, 1 - np.minimum(1, scale * shares))
    many, normal, strict = map(int, np.maximum(interests.thresholds, floors))
    return replace(interests, thresholds=(many, normal, strict))

"""A library's digests, compiled to interests.

A score is a cosine in thousandths between the summary and the owner's interest nearest its topic, plus a
term for how likely the two are to share a topic. docs/matching.md gives the reasons and what each is worth.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from readalike.interests import NO_MATCH, Interests, pack_rows
from readalike.semantic import code
from readalike.semantic.classifier import softmax
from readalike.semantic.crowd import Crowd
from readalike.semantic.encoder import unit
from readalike_badge.summary import FULL_CONFIDENCE, GAIN_SHIFT, SEMANTIC_MASK_START

PLANES = 4
UNIT = 1000  # a cosine of 1
MAX_GROUPS = 192  # larger libraries are clustered first, which keeps the work linear


@dataclass(frozen=True)
class Tuning:
    """The compiler's constants, chosen on training rows. The ablation study changes them one by one."""

    thresholds: tuple[float, float, float] = (0.33, 0.41, 0.50)  # many, normal, strict
    alert_shares: tuple[float, float, float] = (0.15, 0.06, 0.015)  # the most of a crowd that may alert
    crowding_step: float = 0.03
    interest_step: float = 0.02  # taken off for each doubling of the number of interests
    kinship: tuple[float, float] = (0.05, 0.20)  # own documents this alike start to, and fully, pool
    kinship_from_topics: float = 0.5
    locality: float = 10.0  # how strongly a topic's row prefers the interests nearest that topic
    locality_from_topics: float = 0.5
    familiar: tuple[float, float] = (0.45, 0.75)  # `typical` at which topics start to, and fully, count
    vote: float = 0.5  # the weight of each related document's word on a document's topic
    dissent: float = 0.02  # what a document keeps of its own opinion against that vote
    half_evidence: float = 2.0
    topic_bonus: float = 0.3  # the most by which sharing a topic lowers the likeness needed
    emphasis_step: float = 0.06


@dataclass(frozen=True)
class Space:
    """What the compiler needs of a table."""

    table_id: bytes
    centres: np.ndarray  # one unit vector a topic
    priors: np.ndarray
    topic_weight: float
    background: np.ndarray  # summaries of training rows: the crowd, until a real one has been heard


def compile_interests(
    space: Space,
    features: Sequence[bytes],
    heard: Sequence[bytes] = (),
    emphasis: Sequence[float] | None = None,
    tuning: Tuning = Tuning(),
) -> Interests:
    topics = len(space.centres)
    crowd = Crowd.of(heard, topics)
    weighting = np.ones(topics) if emphasis is None else np.asarray(emphasis, float)
    if features:
        records = np.frombuffer(b"".join(sorted(set(features))), code.FEATURES)
        with threadpool_limits(1):  # the matrices are small, and sums must not depend on the core count
            directions, bias, affinity = _rows(space, records, crowd, tuning)
    else:
        directions, bias, affinity = np.zeros((topics, code.BITS)), np.zeros(topics), np.zeros(topics)
        weighting = np.zeros(topics)
    bias = bias + tuning.emphasis_step * np.log2(np.maximum(weighting, 1e-3))
    many, normal, strict = (round(UNIT * threshold) for threshold in tuning.thresholds)
    interests = Interests(
        table_id=space.table_id,
        mask_start=SEMANTIC_MASK_START,
        planes=PLANES,
        rows=_quantise(directions, bias, silent=weighting <= 0),
        affinity=np.round(affinity * (weighting > 0) * UNIT / FULL_CONFIDENCE).astype("<i2").tobytes(),
        thresholds=(many, normal, strict),
        crowding_step=round(UNIT * tuning.crowding_step),
    )
    return _capped(interests, space, crowd, tuning)


def _rows(
    space: Space, records: np.ndarray, crowd: Crowd | None, tuning: Tuning
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each topic: the direction that its summaries are measured along, a bias and an affinity."""
    places = records["place"].astype(np.float32) / code.PLACE_SCALE
    if crowd:
        places = unit(places - crowd.centre)
    opinions = code.shares_of(records, len(space.centres)) / np.sqrt(space.priors)
    opinions /= opinions.sum(axis=1, keepdims=True)
    typical = records["typical"].astype(np.float32)

    groups = _groups(places)  # groups x documents, 1 for a member
    members = groups.sum(axis=1)
    sums = groups @ places
    topical = (
        np.sqrt(groups @ opinions / members[:, None]) * _ramp(groups @ typical / members, (0.1, 0.4))[:, None]
    )
    kin = _ramp(unit(sums) @ unit(sums).T + tuning.kinship_from_topics * topical @ topical.T, tuning.kinship)
    np.fill_diagonal(kin, 1)
    sizes = kin @ members  # how many documents stand behind each interest
    interests = unit(kin @ sums)
    if crowd:
        interests = crowd.sharpen(interests)

    # Related documents vote on each other's topic, which mends most of the classifier's mistakes.
    votes = kin @ (groups @ np.log(opinions + 0.003)) / np.maximum(1, sizes / 5)[:, None]
    beliefs = opinions * (softmax(tuning.vote * votes) + tuning.dissent)[groups.argmax(axis=0)]
    beliefs = groups @ (beliefs / beliefs.sum(axis=1, keepdims=True))
    trust = _ramp(kin @ (groups @ typical) / sizes, tuning.familiar)
    evidence = trust @ beliefs
    affinity = space.topic_weight * (evidence / (evidence + tuning.half_evidence)) ** 2
    # Agreeing on the topic may only help so much; the rest of its weight is a penalty for disagreeing.
    at_stake = trust * (beliefs @ affinity) / members
    penalty = at_stake - tuning.topic_bonus * np.tanh(at_stake / (2 * tuning.topic_bonus))

    nearness = tuning.locality * space.centres @ interests.T
    nearness += tuning.locality_from_topics * np.log(beliefs.T / members + 0.02)
    mix = softmax(nearness + np.log(members / sizes))
    directions = unit(mix @ interests)
    penalty = np.maximum(mix @ penalty, affinity - tuning.topic_bonus)
    bias = -penalty - tuning.interest_step * np.log2((members / sizes).sum())
    return directions, bias - directions @ crowd.centre if crowd else bias, affinity


def _ramp(values: np.ndarray, ends: tuple[float, float]) -> np.ndarray:
    return np.clip((values - ends[0]) / (ends[1] - ends[0]), 0, 1)


def _groups(places: np.ndarray) -> np.ndarray:
    """Each document alone or, in a large library, two rounds of k-means from evenly spaced documents."""
    if len(places) <= MAX_GROUPS:
        return np.eye(len(places), dtype=np.float32)
    centres = places[np.linspace(0, len(places) - 1, MAX_GROUPS).astype(int)]
    for _ in range(2):
        nearest = (places @ centres.T).argmax(axis=1)
        groups = (nearest == np.unique(nearest)[:, None]).astype(np.float32)
        centres = unit(groups @ places)
    return groups


def _quantise(directions: np.ndarray, bias: np.ndarray, silent: np.ndarray) -> bytes:
    """Rows that give bias + direction . signs, though the badge only sums the weights of set bits."""
    top = 2 ** (PLANES - 1)
    per_sign = directions * (UNIT / code.SIGN_YIELD / np.sqrt(code.BITS))
    # Sixteen levels fit a normal variable best when they span about 2.6 deviations each way.
    step = 2.6 * np.sqrt((per_sign**2).mean(axis=1)) / top + 1e-9
    weights = np.clip(np.round(per_sign / step[:, None]), -top, top - 1).astype(np.int8)
    offset = np.round(UNIT * bias - step * weights.sum(axis=1))
    return pack_rows(np.where(silent, NO_MATCH, offset), np.round(2 * step * 2**GAIN_SHIFT), weights, PLANES)


def _capped(interests: Interests, space: Space, crowd: Crowd | None, tuning: Tuning) -> Interests:
    """Raise the thresholds until only a small share of the crowd passes them."""
    rows = crowd.rows if crowd else space.background
    scores = [interests.score(row.tobytes()) for row in rows[:: -(-len(rows) // 1000)]]
    # A table of few topics must still let one whole topic through.
    scale = 1 if crowd else max(1, 1.5 / len(space.centres) / tuning.alert_shares[1])
    floors = np.quantile(scores, 1 - np.minimum(1, scale * np.array(tuning.alert_shares)))
    many, normal, strict = map(int, np.maximum(interests.thresholds, floors))
    return replace(interests, thresholds=(many, normal, strict))

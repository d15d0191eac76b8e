"""A library's scoring rule, before it is rounded to integers.

A score is the cosine between a summary and the interests nearest its topic, plus a term for how likely they
are to share a topic. docs/matching.md gives the reasons.
"""

from dataclasses import dataclass, replace

import numpy as np

from readalike.semantic import code
from readalike.semantic.classifier import softmax
from readalike.semantic.crowd import Crowd
from readalike.semantic.encoder import unit
from readalike.semantic.pooling import MAX_GROUPS, Pools, pool
from readalike.semantic.space import Space
from readalike.semantic.tuning import ramp

_LOCALITY = 10  # how strongly a topic's row prefers the interests nearest that topic
_MOST_DOUBLINGS = 2.3  # past five interests or so, more of them add few false alerts in their topics
_BONUS_SLACK = 0.1
_ECHO_ROUNDS = 3


@dataclass(frozen=True)
class Rule:
    """For each topic: what its summaries are measured along, a bias, and what full confidence in it adds."""

    directions: np.ndarray
    bias: np.ndarray
    affinity: np.ndarray


def rule_for(space: Space, records: np.ndarray, crowd: Crowd | None) -> Rule:
    places = records["place"].astype(np.float32) / code.PLACE_SCALE
    opinions = code.shares_of(records, len(space.topics)) / space.priors**space.tuning.prior_damping
    pools = pool(
        unit(places - crowd.centre) if crowd else places,
        opinions / opinions.sum(axis=1, keepdims=True),
        records["typical"].astype(np.float32),
        space.tuning,
        space.tuning.crowd_likeness if crowd else 0,
    )
    if crowd:
        rule = _from_pools(space, replace(pools, directions=crowd.sharpen(pools.directions, pools.sizes)))
        rule = replace(rule, bias=rule.bias - rule.directions @ crowd.centre)
    else:
        rule = _from_pools(space, pools)
    return _with_echoes(rule, space, records, places) if space.tuning.echo else rule


def _from_pools(space: Space, pools: Pools) -> Rule:
    tuning, beliefs = space.tuning, pools.beliefs
    trust = ramp(pools.typical, tuning.familiar)
    evidence = (pools.sizes / (pools.sizes + tuning.half_evidence)) ** 2
    weight = evidence * (trust * tuning.topic_weight + (1 - trust) * tuning.unfamiliar_topic_weight)
    in_field = beliefs @ space.same_field
    siblings = tuning.sibling_share * trust[:, None] * (in_field - beliefs)
    affinity = (weight[:, None] * (beliefs + siblings)).max(axis=0)

    # Agreeing on the topic may only help so much; the rest of its weight is a penalty for disagreeing.
    penalty = weight * (1 - tuning.leniency) - tuning.topic_bonus * np.tanh(1.2 * weight / tuning.topic_bonus)
    doubt = tuning.own_doubt * (1 - (pools.opinions * in_field).sum(axis=1))
    penalty += trust * (1 + weight) * (doubt + tuning.topic_doubt * beliefs @ space.borders)
    # The more documents, the nearer their mean lies to everything on their subject and around it.
    penalty += tuning.size_step * (1 - trust) * np.log2(np.maximum(1, pools.sizes / 5))
    doublings = np.log2(pools.parts.sum())
    breadth = tuning.breadth_step * doublings
    breadth += tuning.topical_breadth_step * weight * min(doublings, _MOST_DOUBLINGS)

    nearness = _LOCALITY * space.centres @ pools.directions.T + np.log(beliefs.T + 0.02) / 2
    mix = softmax(nearness + np.log(pools.parts))  # topics x interests
    directions = unit(mix @ pools.directions)
    least_penalty = affinity * (1 - tuning.leniency) - tuning.topic_bonus - _BONUS_SLACK
    bias = -np.maximum(mix @ penalty, least_penalty) - mix @ breadth
    # Where the table has no topic for an interest, the topics nearest its documents stand in.
    affinity += tuning.pooled_bonus * (mix @ (1 - 1 / pools.sizes)) * (directions * space.centres).sum(axis=1)
    return Rule(directions - tuning.commonplace * space.centres, bias, affinity)


def _with_echoes(rule: Rule, space: Space, records: np.ndarray, places: np.ndarray) -> Rule:
    """Make a copy of any own document alert, even one that pooling has outvoted.

    Its topic's row leans towards what sets it apart in that topic, which to other documents is mere noise.
    The more documents, the more noise, so a large library gets none.
    """
    if len(records) > MAX_GROUPS:
        return rule
    tuning, topics = space.tuning, records["topics"][:, :2]
    row, centres = topics[:, 0], space.centres[topics[:, 0]]
    apart = places - centres * (places * centres).sum(axis=1, keepdims=True)
    heard = np.sign(places) / (code.SIGN_YIELD * np.sqrt(code.BITS)) - (1 - tuning.echo) * apart
    confidences = code.confidences(records["shares"][:, :2], records["typical"][:, None], space.belonging)
    needed = tuning.thresholds[1] - (confidences * rule.affinity[topics]).sum(axis=1)
    gain = np.maximum(0.1, (heard * apart).sum(axis=1) - tuning.echo_cost)
    directions, bias = rule.directions.copy(), rule.bias
    for _ in range(_ECHO_ROUNDS):  # documents of one topic disturb each other's echoes
        shortfall = needed - bias[row] - (heard * directions[row]).sum(axis=1)
        np.add.at(directions, row, (np.maximum(0, shortfall) / gain)[:, None] * apart)
        bias = rule.bias - tuning.echo_cost * np.linalg.norm(directions - rule.directions, axis=1)
    return Rule(directions, bias, rule.affinity)

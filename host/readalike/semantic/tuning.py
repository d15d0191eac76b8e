"""The compiler's constants, chosen on training rows. docs/matching.md says what each idea is worth.

Likeness, bonuses, steps and thresholds are in cosines.
"""

from dataclasses import dataclass

import numpy as np

Ramp = tuple[float, float]  # where something starts to count, and where it counts in full


@dataclass(frozen=True)
class Tuning:
    """As it stands, for a table trained for one crowd, whose topics are what its people care about."""

    thresholds: tuple[float, float, float] = (0.43, 0.55, 0.68)  # many, normal, strict
    alert_shares: tuple[float, float, float] = (0.15, 0.06, 0.015)  # the most of a crowd that may alert
    crowding_step: float = 0.04
    emphasis_step: float = 0.08

    # Pooling a library's documents into interests
    acquaintance: Ramp = (-0.06, 0.07)  # of likeness between two documents
    kinship: Ramp = (0.04, 0.26)  # of likeness between their circles of acquaintances
    likeness_from_topics: float = 0.85
    aloofness: float = 0.6  # the share of the likeness to their own company that two documents must have
    estrangement: Ramp = (-0.25, -0.15)  # of what they have beyond that
    most_kin: int = 12
    prior_damping: float = 1.5  # or a vote among documents would count a topic's size once for each

    # What sharing a topic is worth
    familiar: Ramp = (0.30, 0.45)  # of `typical`
    topic_weight: float = 2.7
    unfamiliar_topic_weight: float = 0.0
    leniency: float = 0.06  # the share of that weight which a summary need not earn
    half_evidence: float = 1.6  # documents
    topic_bonus: float = 0.6  # the most by which sharing a topic lowers the likeness needed
    sibling_share: float = 0.2  # of a topic's affinity, for the others of its field
    pooled_bonus: float = 0.15  # for topics near an interest of several documents
    own_doubt: float = 0.15  # the cost of not knowing an interest's field
    topic_doubt: float = 0.2  # and of a topic that borders on other fields
    commonplace: float = 0.3  # how much of a summary's likeness to its own topic's centre is discounted
    breadth_step: float = 0.02  # for each doubling of the number of interests
    topical_breadth_step: float = 0.08
    size_step: float = 0.14  # for each doubling of an unfamiliar interest past five documents

    echo: float = 0.9  # a summary this like an own document is made to alert; 0 turns that off
    echo_cost: float = 0.03  # what others in its topic pay, for each unit of noise that this adds

    # Against a crowd
    crowd_likeness: float = 0.1  # given back to own documents, which lose what they share with it
    crowd_damping: float = 2.0  # how far its covariance is drawn towards no structure at all
    neighbour_share: float = 0.038
    neighbour_weight: float = 4.5
    neighbourly: Ramp = (0.0, 0.1)  # of likeness between an interest and its neighbours in the crowd


SPECIAL = Tuning()

# A general table's topics are rough labels on texts that it has mostly never seen the like of.
GENERAL = Tuning(
    thresholds=(0.41, 0.50, 0.62),
    acquaintance=(-0.03, 0.10),
    kinship=(0.03, 0.25),
    estrangement=(-0.25, 0.10),
    prior_damping=1.0,
    familiar=(0.70, 0.92),
    topic_weight=2.5,
    unfamiliar_topic_weight=0.25,
    leniency=0.0,
    half_evidence=2.5,
    topic_bonus=0.5,
    sibling_share=0.62,
    pooled_bonus=0.2,
    own_doubt=0.38,
    commonplace=0.1,
    breadth_step=0.03,
    topical_breadth_step=0.05,
    echo_cost=0.12,
)


def ramp(values: np.ndarray, ends: Ramp) -> np.ndarray:
    return np.clip((values - ends[0]) / (ends[1] - ends[0]), 0, 1)

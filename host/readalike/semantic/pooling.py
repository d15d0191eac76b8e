"""A library's documents, pooled into interests: each document with those of the library that are akin."""

from dataclasses import dataclass

import numpy as np

from readalike.semantic.classifier import softmax
from readalike.semantic.encoder import unit
from readalike.semantic.tuning import Tuning, ramp

MAX_GROUPS = 192  # larger libraries are clustered first, which keeps the work linear
_VOTERS = 5  # documents of one library err alike, so more than this add no certainty
_LEAST_OPINION = 5e-5
_OPINION_COUNTS = (0.1, 0.4)  # of `typical`


@dataclass(frozen=True)
class Pools:
    """One interest for each document or, in a large library, for each cluster. They overlap."""

    directions: np.ndarray
    sizes: np.ndarray  # how many documents stand behind each
    parts: np.ndarray  # the share of those that are its own: together, the number of distinct interests
    opinions: np.ndarray  # the mean of their probabilities for each topic
    beliefs: np.ndarray  # and the probabilities if they all have one topic, which mends most mistakes
    typical: np.ndarray


def pool(
    places: np.ndarray, opinions: np.ndarray, typical: np.ndarray, tuning: Tuning, head_start: float
) -> Pools:
    """`head_start` is added to the likeness of every two documents."""
    groups = _groups(places)  # groups x documents, 1 for a member
    members = groups.sum(axis=1)
    means = groups / members[:, None]
    topical = means @ (np.sqrt(opinions) * ramp(typical, _OPINION_COUNTS)[:, None])
    centres = means @ places
    likeness = head_start + centres @ centres.T + tuning.likeness_from_topics * topical @ topical.T
    kin = _kinship(likeness, members, tuning)

    sizes = kin @ members
    votes = kin @ (groups @ np.log(opinions + _LEAST_OPINION)) / np.maximum(1, sizes / _VOTERS)[:, None]
    return Pools(
        directions=unit(kin @ (groups @ places)),
        sizes=np.minimum(sizes, tuning.most_kin),
        parts=members / sizes,
        opinions=kin @ (groups @ opinions) / sizes[:, None],
        beliefs=softmax(votes),
        typical=kin @ (groups @ typical) / sizes,
    )


def _kinship(likeness: np.ndarray, members: np.ndarray, tuning: Tuning) -> np.ndarray:
    """How far each group counts in each other's interest.

    Two posts on one subject may have little in common, so their circles of acquaintances are compared.
    """
    itself = np.eye(len(members), dtype=np.float32)
    others = 1 - itself
    order = np.argsort(-(likeness * others + 9 * itself), axis=1, kind="stable")
    nearest = np.empty_like(likeness)
    np.put_along_axis(nearest, order, members[order].cumsum(axis=1) - members[order] < tuning.most_kin, 1)

    # Two groups that each have far closer company are two interests, however alike their field makes them.
    two_nearest = np.take_along_axis(likeness * others, order[:, 1:3], 1).sum(axis=1) / 2
    company = np.where(members > 2, likeness.diagonal(), two_nearest)
    nearest *= ramp(likeness - tuning.aloofness * np.minimum(company, company[:, None]), tuning.estrangement)
    circles = np.maximum(itself, ramp(likeness, tuning.acquaintance) * nearest)
    between = circles @ (likeness * others) @ circles.T / (circles @ others @ circles.T + 1e-6)
    return np.maximum(itself, ramp(between, tuning.kinship) * nearest)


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

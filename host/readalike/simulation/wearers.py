"""Each wearer's library and pack, and whose badge should alert to whom."""

import random
from dataclasses import dataclass

import numpy as np

from readalike.errors import ReadalikeError
from readalike.interests import Interests
from readalike.pack import PackFiles, SharedDocument, TablePart, build_pack
from readalike.simulation.shelf import Shelf
from readalike.table.base import Digest

SHARES = 20
MAX_SHARES = 500
_TOPIC_ENDS = (0.5, 0.8, 1)  # a library's three topics make up a half, three tenths and a fifth of it


@dataclass(frozen=True)
class Wearers:
    packs: list[PackFiles]
    matches: np.ndarray  # [a, b]: something that b shares reaches a's threshold


def dress(shelf: Shelf, count: int, seed: int, shares: int = SHARES, *, paired: bool = False) -> Wearers:
    """With `paired`, each odd wearer's third topic is the main topic of the one before."""
    if not 1 <= shares <= MAX_SHARES:
        raise ReadalikeError(f"Libraries of {shares:,} cannot be simulated. Give from 1 to {MAX_SHARES}.")
    chance = random.Random(seed)
    sizes = [len(documents) for documents in shelf.topics]
    libraries, main = [], 0
    for wearer in range(count):
        topics = chance.choices(range(len(sizes)), sizes, k=len(_TOPIC_ENDS))
        if paired and wearer % 2:
            topics[-1] = main
        main = topics[0]
        libraries.append(_library(shelf, topics, shares, chance))
    interests = [shelf.table.compile(library) for library in libraries]
    badge_table = shelf.table.for_badge()
    packs = [
        build_pack([TablePart(badge_table, compiled)], [SharedDocument("", "", [d]) for d in library])
        for library, compiled in zip(libraries, interests, strict=True)
    ]
    return Wearers(packs, _matches(libraries, interests, paired))


def _library(shelf: Shelf, topics: list[int], shares: int, chance: random.Random) -> list[Digest]:
    library: dict[bytes, Digest] = {}
    for topic, end in zip(topics, _TOPIC_ENDS, strict=True):
        wanted = round(shares * end)
        fresh = [digest for digest in shelf.topics[topic] if digest.summary not in library]
        library |= {d.summary: d for d in chance.sample(fresh, min(wanted - len(library), len(fresh)))}
    return list(library.values())


def _matches(libraries: list[list[Digest]], interests: list[Interests], paired: bool) -> np.ndarray:
    count = len(libraries)
    matches = np.zeros((count, count), bool)
    for wearer, compiled in enumerate(interests):
        others = [other for other in ([wearer ^ 1] if paired else range(count)) if wearer != other < count]
        summaries = {digest.summary for other in others for digest in libraries[other]}
        scores = {summary: compiled.score(summary) for summary in summaries}
        for other in others:
            best = max(scores[digest.summary] for digest in libraries[other])
            matches[wearer, other] = best >= compiled.threshold_for(len(libraries[other]))
    return matches

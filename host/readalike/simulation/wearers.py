"""Each wearer's library and pack, and whose badge should alert to whom."""

import random
from dataclasses import dataclass

import numpy as np

from readalike.interests import Interests
from readalike.pack import PackFiles, SharedDocument, TablePart, build_pack
from readalike.simulation.shelf import Shelf
from readalike.table.base import Digest

# Twenty documents from three topics. A topic's documents lie together, so a match is mostly in one frame.
_FROM_EACH_TOPIC = (10, 6, 4)
SHARES = sum(_FROM_EACH_TOPIC)


@dataclass(frozen=True)
class Wearers:
    packs: list[PackFiles]
    matches: np.ndarray  # [a, b]: something that b shares reaches a's threshold


def dress(shelf: Shelf, count: int, seed: int, *, paired: bool = False) -> Wearers:
    """With `paired`, each odd wearer's third topic is the main topic of the one before."""
    chance = random.Random(seed)
    sizes = [len(documents) for documents in shelf.topics]
    libraries, main = [], 0
    for wearer in range(count):
        topics = chance.choices(range(len(sizes)), sizes, k=len(_FROM_EACH_TOPIC))
        if paired and wearer % 2:
            topics[-1] = main
        main = topics[0]
        libraries.append(_library(shelf, topics, chance))
    interests = [shelf.table.compile(library) for library in libraries]
    badge_table = shelf.table.for_badge()
    packs = [
        build_pack([TablePart(badge_table, compiled)], [SharedDocument("", "", [d]) for d in library])
        for library, compiled in zip(libraries, interests, strict=True)
    ]
    return Wearers(packs, _matches(libraries, interests, paired))


def _library(shelf: Shelf, topics: list[int], chance: random.Random) -> list[Digest]:
    library: dict[bytes, Digest] = {}
    wanted = 0
    for topic, count in zip(topics, _FROM_EACH_TOPIC, strict=True):
        wanted += count
        fresh = [digest for digest in shelf.topics[topic] if digest.summary not in library]
        library |= {d.summary: d for d in chance.sample(fresh, min(wanted - len(library), len(fresh)))}
    return list(library.values())


def _matches(libraries: list[list[Digest]], interests: list[Interests], paired: bool) -> np.ndarray:
    count = len(libraries)
    matches = np.zeros((count, count), bool)
    for wearer, compiled in enumerate(interests):
        others = [other for other in ([wearer ^ 1] if paired else range(count)) if wearer != other < count]
        summaries = {digest.summary for other in others for digest in libraries[other]}
        alerting = {summary for summary in summaries if compiled.score(summary) >= compiled.threshold}
        for other in others:
            matches[wearer, other] = any(digest.summary in alerting for digest in libraries[other])
    return matches

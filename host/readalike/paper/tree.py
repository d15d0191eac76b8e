"""The topic tree, as the keyword lists see it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np


def ancestors(topic: str) -> list[str]:
    """The paths above a topic, nearest first."""
    parts = topic.split("/")
    return ["/".join(parts[:depth]) for depth in range(len(parts) - 1, 0, -1)]


class Tree:
    """One keyword list for each topic, then one for each branch.

    A topic is a label that documents carry. A branch is a path with topics below it. A path may be both: its
    topic's list then stands for the documents filed on it, and its branch's for those and all below.
    """

    def __init__(self, topics: Sequence[str]) -> None:
        self.topics = tuple(topics)
        inner = {path for topic in topics for path in ancestors(topic)}
        above = [[path for path in (topic, *ancestors(topic)) if path in inner] for topic in topics]
        sizes = Counter(path for paths in above for path in paths)
        # Every word has perfect precision for a root that holds all topics, so it gets no list.
        self.branches = tuple(sorted(path for path, size in sizes.items() if size < len(topics)))
        self.names = self.topics + self.branches
        place = {path: len(topics) + index for index, path in enumerate(self.branches)}
        # For each list: itself, then the lists above it, nearest first.
        self.lineage = [
            [index, *(place[path] for path in paths if path in place)]
            for index, paths in enumerate([*above, *map(ancestors, self.branches)])
        ]

    def membership(self) -> np.ndarray:
        """Topics x lists: whether a document of the topic belongs to what the list stands for."""
        belongs = np.zeros((len(self.topics), len(self.names)), bool)
        for topic in range(len(self.topics)):
            belongs[topic, self.lineage[topic]] = True
        return belongs

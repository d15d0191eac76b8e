"""Topics and the weighted links between them: a directed acyclic graph."""

from collections.abc import Iterable, Mapping, Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

from readalike.errors import ReadalikeError
from readalike.languages.stems import stems
from readalike.words import STOP_WORDS, words


class Link(NamedTuple):
    child: int
    parent: int
    weight: float


class Graph:
    def __init__(self, topics: Sequence[str], links: Iterable[Link]) -> None:
        """Raises graphlib.CycleError, whose second argument lists the topics of a cycle."""
        self.topics = tuple(topics)
        self.links = tuple(links)
        self.place = {name: topic for topic, name in enumerate(self.topics)}
        self.children: list[list[Link]] = [[] for _ in self.topics]
        self.parents: list[list[Link]] = [[] for _ in self.topics]
        for link in self.links:
            self.children[link.parent].append(link)
            self.parents[link.child].append(link)
        below = {topic: [link.child for link in links] for topic, links in enumerate(self.children)}
        self.upwards = tuple(TopologicalSorter(below).static_order())  # each topic after its subtopics
        self.heights = [0] * len(self.topics)  # 0 for the lowest topics
        self.sizes = [1] * len(self.topics)  # the topic and all below it, once for each way down
        for topic in self.upwards:
            self.heights[topic] = max((self.heights[child] + 1 for child in below[topic]), default=0)
            self.sizes[topic] += min(len(self.topics), sum(self.sizes[child] for child in below[topic]))

    @staticmethod
    def from_paths(paths: Iterable[str]) -> "Graph":
        """The tree of paths such as "science/space", with the upper topics that they imply."""
        place: dict[str, int] = {}
        links = []
        for parts in (path.split("/") for path in paths):
            for depth in range(1, len(parts) + 1):
                name = "/".join(parts[:depth])
                if name not in place:
                    place[name] = len(place)
                    if depth > 1:
                        links.append(Link(place[name], place["/".join(parts[: depth - 1])], 1.0))
        return Graph(list(place), links)

    def label(self, topic: int) -> str:
        return self.topics[topic].rpartition("/")[2].replace("_", " ")

    def matching(self, name: str) -> list[int]:
        """The topics with that path; else with that label; else whose label has those words."""
        if name in self.place:
            return [self.place[name]]
        wanted = _stems(name)
        paths = [_stems(path) for path in self.topics]
        labels = [_stems(self.label(topic)) for topic in range(len(self.topics))]
        for fits in (
            [path == wanted for path in paths],
            [label == wanted for label in labels],
            [set(wanted) <= set(label) for label in labels],
        ):
            if wanted and any(fits):
                return [topic for topic, fit in enumerate(fits) if fit]
        return []

    def find(self, name: str) -> list[int]:
        """Like `matching`, but a name that fits nothing is an error."""
        if found := self.matching(name):
            return found
        from difflib import get_close_matches

        labels = {self.label(topic).lower(): self.label(topic) for topic in range(len(self.topics))}
        near = get_close_matches(name.lower(), labels, n=1, cutoff=0.7)
        guess = "".join(f" Did you mean '{labels[label]}'?" for label in near)
        raise ReadalikeError(f"There is no topic '{name}'.{guess} 'readalike dictionary show' lists them.")

    def inherit(self, given: Mapping[int, float], default: float) -> list[float]:
        """A value for each topic: its own if given, else the largest that a parent was given or inherited."""
        values: dict[int, float] = dict(given)
        for topic in reversed(self.upwards):
            above = [values[link.parent] for link in self.parents[topic] if link.parent in values]
            if above and topic not in values:
                values[topic] = max(above)
        return [values.get(topic, default) for topic in range(len(self.topics))]


def _stems(name: str) -> list[str]:
    tokens = words(name)
    return stems([word for word in tokens if word not in STOP_WORDS] or tokens, "en")

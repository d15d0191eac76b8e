"""The dictionary: groups of keywords that mean the same, linked with weights into a graph of topics."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from readalike.errors import ReadalikeError
from readalike.hierarchy.graph import Graph, Link
from readalike.hierarchy.matcher import Matcher
from readalike.languages import LANGUAGES
from readalike.table import file

VERSION = 1
MAX_TOPICS = 20_000
MAX_LEVELS = 32
MAX_PHRASE_WORDS = 12
MAX_WEIGHT = 100


@dataclass(frozen=True, eq=False)
class Dictionary:
    graph: Graph
    keywords: Mapping[str, Mapping[str, int]]  # by language: each word or phrase's group, in rising order
    links: sparse.csr_array  # groups x topics
    credits: str = ""
    _matchers: dict[str, Matcher] = field(default_factory=dict, init=False, repr=False)

    @property
    def groups(self) -> int:
        return self.links.shape[0]

    def matcher(self, language: str) -> Matcher:
        if language not in self._matchers:
            self._matchers[language] = Matcher(self.keywords[language], language)
        return self._matchers[language]

    @cached_property
    def spellings(self) -> list[dict[str, list[str]]]:
        """Each group's keywords, by language."""
        spelled: list[dict[str, list[str]]] = [{} for _ in range(self.groups)]
        for language, keywords in self.keywords.items():
            for keyword, group in keywords.items():
                spelled[group].setdefault(language, []).append(keyword)
        return spelled

    def topic_weights(self, counts: sparse.csr_array) -> sparse.csr_array:
        """From counts of groups, a row a document: each topic as the weighted sum of its children."""
        total = layer = counts @ self.links
        for _ in range(max(self.graph.heights)):
            layer = layer @ self._upward
            total = total + layer
        return total

    @cached_property
    def _upward(self) -> sparse.csr_array:
        children, parents, weights = np.array(self.graph.links).T
        size = len(self.graph.topics)
        return sparse.csr_array((weights, (children.astype(int), parents.astype(int))), (size, size))

    def to_bytes(self) -> bytes:
        header = {
            "dictionary": VERSION,
            "credits": self.credits,
            "topics": self.graph.topics,
            "links": self.graph.links,
        }
        arrays = {
            "link_counts": np.diff(self.links.indptr).astype("<i4"),
            "link_topics": self.links.indices.astype("<i4"),
            "link_weights": self.links.data.astype("<f8"),
        }
        texts = {}
        for language, keywords in self.keywords.items():
            arrays[f"{language}_steps"] = np.diff(list(keywords.values()), prepend=0).astype("<i4")
            texts[language] = "\n".join(keywords).encode()
        return file.encode(file.Contents(header, arrays, texts))

    @staticmethod
    def from_bytes(data: bytes, source: str) -> "Dictionary":
        try:
            return _from_contents(file.decode(data, source), source)
        except file.DAMAGE as error:
            raise ReadalikeError(f"{source} is damaged. Load it or train its table again.") from error


def _from_contents(contents: file.Contents, source: str) -> Dictionary:
    header, arrays = contents.header, contents.arrays
    if header["dictionary"] != VERSION:
        raise ReadalikeError(
            f"{source} is in dictionary format {header['dictionary']}, and this readalike reads format "
            f"{VERSION}. Upgrade readalike."
        )
    graph = _stored_graph(header["topics"], header["links"])
    starts = np.concatenate(([0], np.cumsum(arrays["link_counts"], dtype=np.int64)))
    if (starts[1:] < starts[:-1]).any():  # SciPy's own check skips this if the total is not positive
        raise ValueError("a count is negative")
    weights = arrays["link_weights"].astype(float)
    matrix = sparse.csr_array(
        (weights, arrays["link_topics"].copy(), starts), (len(starts) - 1, len(graph.topics))
    )
    matrix.check_format(full_check=True)  # SciPy's products trust their indices
    if not ((weights >= 0) & (weights <= MAX_WEIGHT)).all():
        raise ValueError("a weight is out of range")
    keywords = {}
    for language in LANGUAGES:
        groups = np.cumsum(arrays[f"{language}_steps"], dtype=np.int64)
        if not ((groups >= 0) & (groups < matrix.shape[0])).all():
            raise ValueError("a keyword has no group")
        spelled = contents.attachments[language].decode().splitlines()
        if not all(1 < len(p.split()) <= MAX_PHRASE_WORDS for p in spelled if " " in p) or "" in spelled:
            raise ValueError("a keyword is empty or too long")
        keywords[language] = dict(zip(spelled, groups.tolist(), strict=True))
    if len(set[int]().union(*(known.values() for known in keywords.values()))) != matrix.shape[0]:
        raise ValueError("a group has no keyword")
    return Dictionary(graph, keywords, matrix, str(header["credits"]))


def _stored_graph(topics: list[str], links: list[tuple[int, int, float]]) -> Graph:
    """A table may come from a stranger, so it is held to the limits of the plain file."""
    names = list(map(str, topics))
    if not 0 < len(set(names)) == len(names) <= MAX_TOPICS:
        raise ValueError("the topics are too few, too many or not distinct")
    if not all(min(child, parent) >= 0 and 0 <= weight <= MAX_WEIGHT for child, parent, weight in links):
        raise ValueError("a link is out of range")
    graph = Graph(names, (Link(child, parent, float(weight)) for child, parent, weight in links))
    if max(graph.heights) >= MAX_LEVELS:
        raise ValueError("too many levels")
    return graph

"""The paper's three views, and comparisons, as plain data: `dataclasses.asdict` makes any of them JSON."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from readalike.errors import ReadalikeError
from readalike.hierarchy.dictionary import Dictionary
from readalike.hierarchy.distance import alphas, ceiling, weighted
from readalike.hierarchy.focus import Focus
from readalike.hierarchy.images import DETECT, compute_images, found_words

_WORDS_SHOWN = 5
_COMMON_GROUPS = 1_000
_READABLE = "English, Spanish or French"


class Reading:
    """A document under a dictionary, or several taken as one, each in its own language.

    `name` is what an error calls it.
    """

    def __init__(
        self,
        dictionary: Dictionary,
        texts: str | Sequence[str],
        language: str = DETECT,
        name: str = "The text",
    ) -> None:
        texts = [texts] if isinstance(texts, str) else texts
        images = compute_images(dictionary, texts, language)
        self.left_out = [reason for reason in map(images.unreadable, range(len(texts))) if reason]
        if len(self.left_out) == len(texts):
            reason = self.left_out[0] if texts else "there is no text"
            raise ReadalikeError(f"{name}: {reason}. Give a text of some length in {_READABLE}.")
        self.dictionary = dictionary
        self.image = images.joined()
        self.language = self.image.languages[0]
        self.length = int(self.image.lengths[0])
        self.weights = self.image.topics.toarray()[0]
        self.total = float((self.image.keywords @ dictionary.links).sum())
        self._spelled = found_words(dictionary, texts, images.languages)

    def words_under(self, topic: int) -> list["Word"]:
        """The words found that feed a topic, directly or through its subtopics, heaviest first."""
        graph = self.dictionary.graph
        reach = np.zeros(len(graph.topics))
        reach[topic] = 1
        for child in reversed(graph.upwards):
            reach[child] += sum(link.weight * reach[link.parent] for link in graph.parents[child])
        links = self.dictionary.links @ reach
        found = [
            Word(
                _commonest(forms),
                forms.total(),
                float(links[group]),
                forms.total() * links[group] / self.length,
                list(forms),
            )
            for group, forms in self._spelled.items()
            if links[group] > 0
        ]
        return sorted(found, key=lambda word: (-word.weight, word.word))


def _commonest(forms: Counter[str]) -> str:
    return forms.most_common(1)[0][0]


@dataclass(frozen=True)
class Word:
    word: str  # as the text spells it most often
    count: int
    link: float
    weight: float  # what it adds to the topic in the image
    forms: list[str]  # every spelling that was counted


@dataclass(frozen=True)
class Bar:
    topic: str
    weight: float  # in the image
    share: float  # of all the weight that the text's keywords give
    score: float  # the share, corrected for the topic's breadth and times the focus
    words: list[str]


def histogram(reading: Reading, focus: Focus | None = None, limit: int = 10) -> list[Bar]:
    """The main topics.

    A top node collects all below it, so each share is divided by the square root of its subtree's size.
    A broad topic then leads only if the text is spread over many of its subtopics.
    """
    graph = reading.dictionary.graph
    shares = reading.weights / reading.total
    scores = shares * (focus or Focus()).weights(graph) / np.sqrt(graph.sizes)
    return [
        Bar(
            graph.topics[topic],
            float(reading.weights[topic]),
            float(shares[topic]),
            float(scores[topic]),
            [found.word for found in reading.words_under(topic)[:_WORDS_SHOWN]],
        )
        for topic in _largest(scores, limit)
    ]


@dataclass(frozen=True)
class Subtopic:
    topic: str
    link: float
    weight: float  # what it adds to its parent in the image


@dataclass(frozen=True)
class Evidence:
    topic: str
    weight: float
    subtopics: list[Subtopic]
    words: list[Word]


def evidence(reading: Reading, topic: int) -> Evidence:
    """For one topic, the subtopics and words found in the text."""
    graph = reading.dictionary.graph
    subtopics = [
        Subtopic(graph.topics[link.child], link.weight, link.weight * float(reading.weights[link.child]))
        for link in graph.children[topic]
        if reading.weights[link.child] > 0
    ]
    subtopics.sort(key=lambda subtopic: -subtopic.weight)
    return Evidence(graph.topics[topic], float(reading.weights[topic]), subtopics, reading.words_under(topic))


@dataclass(frozen=True)
class Keywords:
    spellings: dict[str, list[str]]  # by language
    link: float


@dataclass(frozen=True)
class Node:
    topic: str
    label: str
    parents: dict[str, float]  # with the weight of each link
    subtopics: dict[str, float]
    keyword_count: int
    keywords: list[Keywords]  # the most typical


def tree(dictionary: Dictionary, keywords: int = 10, topics: Sequence[int] | None = None) -> list[Node]:
    """The dictionary itself: a node for each topic. Those without parents are its top."""
    graph, columns = dictionary.graph, dictionary.links.tocsc()
    nodes = []
    for topic in range(len(graph.topics)) if topics is None else topics:
        own = slice(columns.indptr[topic], columns.indptr[topic + 1])
        groups, links = columns.indices[own], columns.data[own]
        # The very heaviest are rarities such as "upperparts". A derived dictionary lists common words first.
        typical = _largest(links / (groups + _COMMON_GROUPS) ** 1.5, keywords)
        typical.sort(key=lambda at: -links[at])
        nodes.append(
            Node(
                graph.topics[topic],
                graph.label(topic),
                {graph.topics[link.parent]: link.weight for link in graph.parents[topic]},
                {graph.topics[link.child]: link.weight for link in graph.children[topic]},
                len(groups),
                [Keywords(dictionary.spellings[groups[at]], float(links[at])) for at in typical],
            )
        )
    return nodes


@dataclass(frozen=True)
class Part:
    topic: str
    first: float  # its share of each text
    second: float
    amount: float  # what it adds to the distance, or to the likeness


@dataclass(frozen=True)
class Comparison:
    distance: float  # from 0 to 1
    weighted_sum: float  # the paper's sum(alpha * |r1 - r2|), before it is scaled
    coverage: tuple[float, float]  # the share of each text that the aspect keeps
    keywords: float  # the part of the distance that comes from keywords, not topics
    differences: list[Part]
    common: list[Part]


def comparison(first: Reading, second: Reading, focus: Focus | None = None, limit: int = 6) -> Comparison:
    dictionary, focus = first.dictionary, focus or Focus()
    topics = dictionary.graph.topics
    alpha = alphas(dictionary, focus)
    ours, theirs = (weighted(reading.image, alpha).toarray()[0] for reading in (first, second))
    scale = ceiling(ours, theirs)
    gaps, overlaps = np.abs(ours - theirs) / scale, np.minimum(ours, theirs) / scale

    def parts(amounts: np.ndarray) -> list[Part]:
        shares = [reading.weights / reading.total for reading in (first, second)]
        return [
            Part(topics[topic], float(shares[0][topic]), float(shares[1][topic]), float(amounts[topic]))
            for topic in _largest(amounts[: len(topics)], limit)
        ]

    def coverage(reading: Reading) -> float:
        direct = (reading.image.keywords @ dictionary.links).toarray()[0]
        return float(direct[alpha[: len(topics)] > 0].sum() / reading.total)

    return Comparison(
        float(gaps.sum()),
        float(gaps.sum() * scale),
        (coverage(first), coverage(second)),
        float(gaps[len(topics) :].sum()),
        parts(gaps),
        parts(overlaps),
    )


def _largest(values: np.ndarray, limit: int) -> list[int]:
    return [int(at) for at in np.argsort(-values, kind="stable")[:limit] if values[at] > 0]

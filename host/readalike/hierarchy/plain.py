"""The dictionary as a plain file that people edit: a line for each topic and each group of keywords."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, unquote

from scipy import sparse

from readalike.errors import ReadalikeError
from readalike.hierarchy.dictionary import (
    MAX_LEVELS,
    MAX_PHRASE_WORDS,
    MAX_TOPICS,
    MAX_WEIGHT,
    VERSION,
    Dictionary,
)
from readalike.hierarchy.edited import read_edited
from readalike.hierarchy.graph import Graph, Link
from readalike.languages import LANGUAGES
from readalike.terminal import inert
from readalike.words import words

MAX_MEGABYTES = 64  # the default dictionary takes 4

_HELP = """\
# A line gives a topic or some keywords, then after -> the parents, each with the weight of its link:
#   topic Biology/Birds -> Biology = 1
#   words en: hawk, bird of prey | es: halcón | fr: faucon -> Biology/Birds = 0.8 | Military/Weapons = 0.1
# A weight is about the chance that the child signals the parent, and 1 if left out. Lines may come in any
# order, and other forms of a word match too. In a name, write | = > % as %7C %3D %3E %25.
"""
_RESERVED = re.compile(r"[|=>%]|[^\S ]|[\x00-\x1f\x7f-\x9f]|^ | $")


def to_text(dictionary: Dictionary) -> str:
    return "\n".join([f"version {VERSION}", _HELP, *_lines(dictionary), ""])


def _lines(dictionary: Dictionary) -> Iterator[str]:
    graph, links = dictionary.graph, dictionary.links
    names = [_RESERVED.sub(lambda found: quote(found[0]), name) for name in graph.topics]

    def line(child: str, parents: list[tuple[int, float]]) -> str:
        listed = " | ".join(f"{names[parent]} = {weight:.12g}" for parent, weight in parents)
        return f"{child} -> {listed}" if parents else child

    if dictionary.credits:
        yield f"credits {' '.join(dictionary.credits.split())}\n"
    for name, parents in zip(names, graph.parents, strict=True):
        yield line(f"topic {name}", [(link.parent, link.weight) for link in parents])
    yield ""
    pairs = list(zip(links.indices.tolist(), links.data.tolist(), strict=True))
    for group, spelled in enumerate(dictionary.spellings):
        keywords = " | ".join(f"{language}: {', '.join(listed)}" for language, listed in spelled.items())
        own = pairs[links.indptr[group] : links.indptr[group + 1]]
        yield line(f"words {keywords}", sorted(own, key=lambda pair: -pair[1]))


def read(path: Path) -> Dictionary:
    return parse(read_edited(path, MAX_MEGABYTES), str(path))


def parse(text: str, source: str) -> Dictionary:
    """Raises ReadalikeError, with the line's number, at the first fault."""
    draft = _Draft(source)
    for number, line in enumerate(re.split("\r\n?|\n", unicodedata.normalize("NFC", text)), 1):
        if (line := line.strip()) and not line.startswith("#"):
            draft.add(number, line)
    return draft.finish()


@dataclass
class _Line:
    number: int
    parents: dict[str, float]


@dataclass
class _Draft:
    source: str
    credits: list[str] = field(default_factory=list)
    topics: dict[str, list[_Line]] = field(default_factory=dict)
    word_lines: list[_Line] = field(default_factory=list)
    # For each language and keyword, the places in word_lines that list it.
    keywords: dict[str, dict[str, list[int]]] = field(
        default_factory=lambda: {code: {} for code in LANGUAGES}
    )

    def fault(self, number: int, message: str) -> ReadalikeError:
        return ReadalikeError(f"{self.source}, line {number}: {inert(message)}")

    def add(self, number: int, line: str) -> None:
        kind = line.split(maxsplit=1)[0]
        kind, rest = kind.lower(), line[len(kind) :].strip()
        child, _, parents = rest.partition("->")
        if kind == "version":
            if rest != str(VERSION):
                raise self.fault(number, f"this readalike reads version {VERSION} only. Upgrade readalike.")
        elif kind == "credits":
            self.credits.append(rest)
        elif kind == "topic" and child.strip():
            self.topics.setdefault(unquote(child.strip()), []).append(self._line(number, parents))
        elif kind == "words" and parents.replace("|", "").strip():
            self._add_keywords(number, child)
            self.word_lines.append(self._line(number, parents))
        else:
            raise self.fault(number, "write 'topic NAME -> PARENT = 1' or 'words en: WORD -> TOPIC = 0.5'.")

    def _line(self, number: int, listed: str) -> _Line:
        parents = {}
        for entry in filter(str.strip, listed.split("|")):
            name, given, written = entry.partition("=")
            try:
                weight = float(written.replace(",", ".")) if given else 1.0
            except ValueError:
                weight = -1.0
            if not 0 <= weight <= MAX_WEIGHT:
                raise self.fault(
                    number, f"'{written.strip()[:40]}' is no weight. Write a number from 0 to {MAX_WEIGHT}."
                )
            parents[unquote(name.strip())] = weight
        return _Line(number, parents)

    def _add_keywords(self, number: int, listed: str) -> None:
        for part in listed.split("|"):
            language, _, spelled = part.partition(":")
            if (known := self.keywords.get(language.strip().lower())) is None:
                raise self.fault(number, "put en:, es: or fr: before the keywords, and | between languages.")
            phrases = [tokens for keyword in spelled.split(",") if (tokens := words(keyword))]
            if not phrases or ":" in spelled or max(map(len, phrases)) > MAX_PHRASE_WORDS:
                raise self.fault(
                    number,
                    f"put keywords of up to {MAX_PHRASE_WORDS} words between commas, | between languages.",
                )
            for tokens in phrases:
                known.setdefault(" ".join(tokens), []).append(len(self.word_lines))

    def finish(self) -> Dictionary:
        if not self.word_lines:
            raise ReadalikeError(f"{self.source} has no keywords. Start from 'readalike dictionary export'.")
        if len(self.topics) > MAX_TOPICS:
            raise ReadalikeError(f"{self.source} has over {MAX_TOPICS:,} topics. Merge some.")
        lines = [*(line for own in self.topics.values() for line in own), *self.word_lines]
        for line in sorted(lines, key=lambda line: line.number):
            for parent in line.parents.keys() - self.topics.keys():
                raise self.fault(
                    line.number,
                    f"unknown parent '{parent[:80]}'. Mend the name, or add a 'topic' line for it.",
                )
        graph = self._graph()
        # Keywords share a group if the same lines list them, so a later line can add links to one of them.
        listings = {
            tuple(dict.fromkeys(places)) for known in self.keywords.values() for places in known.values()
        }
        group_of = {places: group for group, places in enumerate(sorted(listings))}
        starts, topics, weights = [0], list[int](), list[float]()
        for places in group_of:
            parents = _merged([self.word_lines[place] for place in places])
            topics += map(graph.place.__getitem__, parents)
            weights += parents.values()
            starts.append(len(topics))
        links = sparse.csr_array((weights, topics, starts), (len(group_of), len(graph.topics)))
        keywords = {}
        for language, known in self.keywords.items():
            groups = {keyword: group_of[tuple(dict.fromkeys(places))] for keyword, places in known.items()}
            keywords[language] = dict(sorted(groups.items(), key=lambda pair: pair[1]))
        return Dictionary(graph, keywords, links, " ".join(self.credits))

    def _graph(self) -> Graph:
        names = list(self.topics)
        place = {name: topic for topic, name in enumerate(names)}
        links = [
            Link(place[name], place[parent], weight)
            for name, lines in self.topics.items()
            for parent, weight in _merged(lines).items()
        ]
        try:
            graph = Graph(names, links)
        except CycleError as error:
            raise self._cycle([names[topic] for topic in error.args[1]]) from error
        if max(graph.heights) >= MAX_LEVELS:
            top = names[graph.heights.index(max(graph.heights))]
            raise self.fault(self.topics[top][0].number, f"over {MAX_LEVELS} levels of topics. Flatten them.")
        return graph

    def _cycle(self, cycle: list[str]) -> ReadalikeError:
        """Every link's line is given: any of them may be the one that was just added."""
        numbers = [
            next(line.number for line in self.topics[child] if parent in line.parents)
            for child, parent in pairwise(cycle)
        ]
        steps = [f"{child} (line {number})" for child, number in zip(cycle, numbers, strict=False)]
        shown = " -> ".join([*steps[:8], *(["..."] if len(steps) > 8 else []), cycle[0]])
        return self.fault(max(numbers), f"a cycle, {shown}. Remove one of these links.")


def _merged(lines: list[_Line]) -> dict[str, float]:
    """Where lines give the same link, the last one's weight holds."""
    return {parent: weight for line in lines for parent, weight in line.parents.items()}

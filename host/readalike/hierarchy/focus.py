"""An aspect (only these topics) and a profile (more of this, less of that), and those of the badge."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from readalike import paths
from readalike.errors import ReadalikeError
from readalike.hierarchy.graph import Graph

if TYPE_CHECKING:
    from readalike.table import Table

VERSION = 1
MORE, LESS, MOST = 2.0, 0.5, 4.0
KEYWORDS = "keywords"  # in a profile, the factor for shared keywords

_MAX_PROFILE_MEGABYTES = 1
_ENTRY = re.compile(r"(?P<name>[^=]*[^=\s])\s*=\s*(?P<factor>\d{0,9}[.,]?\d{1,20})\s*(?:[,;]\s*|$)")


@dataclass(frozen=True)
class Focus:
    aspect: tuple[str, ...] = ()  # names of topics; none means all
    profile: Mapping[str, float] = field(default_factory=dict)  # a factor for a topic and those below it

    def __post_init__(self) -> None:
        for name, factor in self.profile.items():
            if not 0 <= factor <= MOST:
                raise ReadalikeError(f"The factor for '{name}' is {factor:g}. Use one from 0 to {MOST:g}.")

    def __bool__(self) -> bool:
        return bool(self.aspect or self.profile)

    @property
    def keywords(self) -> float:
        return self.profile.get(KEYWORDS, 1.0)

    def weights(self, graph: Graph) -> list[float]:
        """A factor for each topic: 0 outside the aspect, else that of the nearest topic in the profile."""
        chosen = {topic: 1.0 for name in self.aspect for topic in graph.find(name)}
        inside = graph.inherit(chosen, 0.0 if self.aspect else 1.0)
        named = {name: factor for name, factor in self.profile.items() if name != KEYWORDS}
        factors = graph.inherit({topic: named[name] for name in named for topic in graph.find(name)}, 1.0)
        return [kept * factor for kept, factor in zip(inside, factors, strict=True)]

    def resolved(self, graph: Graph) -> Focus:
        """The same focus, with each name replaced by the paths that it fits."""

        def paths_of(name: str) -> list[str]:
            return [graph.topics[topic] for topic in graph.find(name)]

        profile = {
            path: factor
            for name, factor in self.profile.items()
            for path in ([name] if name == KEYWORDS else paths_of(name))
        }
        return Focus(tuple({path: None for name in self.aspect for path in paths_of(name)}), profile)

    def updated(self, change: Focus, graph: Graph) -> Focus:
        """With the change's aspect, if any, and its factors."""
        change = change.resolved(graph)
        if KEYWORDS in change.profile:
            raise ReadalikeError(f"The badge weighs topics only. Take '{KEYWORDS}' out of the profile.")
        profile = {**self.profile, **change.profile}
        # A factor of 1 matters only below a topic with another.
        others = {graph.place[name]: f for name, f in profile.items() if f != 1 and name in graph.place}
        inherited = dict(zip(graph.topics, graph.inherit(others, 1.0), strict=True))
        kept = {name: f for name, f in profile.items() if f != 1 or inherited.get(name, 1) != 1}
        return Focus(change.aspect or self.aspect, kept)

    def describe(self) -> str:
        parts = [f"only {'; '.join(self.aspect)}"] if self.aspect else []
        for name, factor in self.profile.items():
            word = "never" if factor == 0 else "more" if factor > 1 else "less" if factor < 1 else "as usual"
            parts.append(f"{word} {name}" + (f" (x{factor:g})" if factor not in (0, 1) else ""))
        return ", ".join(parts) or "all topics alike"

    @staticmethod
    def load() -> Focus:
        """The focus that the owner chose for the badge."""
        try:
            stored = json.loads(_path().read_bytes())
            if stored["version"] != VERSION:
                raise ReadalikeError(
                    f"{_path()} is in format {stored['version']}, and this readalike reads format {VERSION}. "
                    "Upgrade readalike."
                )
            return Focus(tuple(map(str.strip, stored["aspect"])), {**stored["profile"]})
        except FileNotFoundError:
            return Focus()
        except (KeyError, RecursionError, TypeError, ValueError) as error:
            raise ReadalikeError(f"{_path()} is damaged. Run 'readalike focus --clear'.") from error

    def save(self) -> None:
        stored = {"version": VERSION, "aspect": self.aspect, "profile": dict(self.profile)}
        _path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        paths.write_atomically(_path(), json.dumps(stored, indent=2).encode(), private=True)


def _path() -> Path:
    return paths.home() / "focus.json"


def parse_profile(text: str, source: str) -> dict[str, float]:
    """Entries such as "Birds=2", on lines of their own or between commas. # starts a comment line."""
    profile = {}
    lines = text.splitlines()
    for number, line in enumerate(map(str.strip, lines), 1):
        at = 0
        while at < len(line) and not line.startswith("#"):
            if not (entry := _ENTRY.match(line, at)):
                place = f"{source}, line {number}" if len(lines) > 1 else source
                raise ReadalikeError(
                    f"{place}: cannot read '{line[at:][:60]}'. Write TOPIC=FACTOR, as Birds=2."
                )
            profile[entry["name"]] = float(entry["factor"].replace(",", "."))
            at = entry.end()
    return profile


def read_profile(path: Path) -> dict[str, float]:
    from readalike.hierarchy.edited import read_edited

    if not (profile := parse_profile(read_edited(path, _MAX_PROFILE_MEGABYTES), str(path))):
        raise ReadalikeError(f"{path} has no factors. Write one on each line, as Birds=2.")
    return profile


def graph_of(table: Table) -> Graph:
    """The topics as the owner's own dictionary links them, if it has all of the table's; else its tree."""
    from readalike.hierarchy import store

    own = store.own_dictionary()
    if own and all(topic in own.graph.place for topic in table.topics):
        return own.graph
    return Graph.from_paths(table.topics)


def emphasis(table: Table, focus: Focus | None = None) -> list[float] | None:
    """The stored focus as `Table.compile` takes it, or None if there is none.

    It may have been chosen under another table. A topic is then looked for by its last name, and left out if
    it is missing, unless that leaves the aspect empty.
    """
    focus = Focus.load() if focus is None else focus
    if not focus:
        return None
    graph = graph_of(table)

    def here(name: str) -> list[str]:
        return [graph.topics[t] for t in graph.matching(name) or graph.matching(name.rpartition("/")[2])]

    aspect = tuple(path for name in focus.aspect for path in here(name))
    if focus.aspect and not aspect:
        raise ReadalikeError(
            f"Your focus is only {'; '.join(focus.aspect)}, and the table '{table.name}' has no such topic. "
            "Choose again with 'readalike focus --only TOPIC', or run 'readalike focus --clear'."
        )
    profile = {path: factor for name, factor in focus.profile.items() for path in here(name)}
    weights = Focus(aspect, profile).weights(graph)
    return [weights[graph.place[topic]] for topic in table.topics]

"""What is inside a table of either method, as plain data for `readalike table show`."""

from dataclasses import dataclass
from difflib import get_close_matches

from readalike.errors import ReadalikeError
from readalike.paper.table import PaperTable
from readalike.paper.tree import ancestors
from readalike.table import Table
from readalike_badge.summary import SUMMARY_BYTES


@dataclass(frozen=True)
class Keyword:
    word: str
    precision: float | None = None  # only the paper method measures it


@dataclass(frozen=True)
class Node:
    path: str
    id: int | None  # what summaries call it; a branch has none
    keywords: list[Keyword]
    summary_bytes: int | None = None
    minprec: float | None = None
    documents: int | None = None


@dataclass(frozen=True)
class Word:
    word: str
    topics: dict[str, float | None]  # the lists that hold it, with its precision there
    generalisations: list[str]


def outline(table: Table, topic: str | None = None) -> list[Node]:
    """The tree from the top down, or the parts of it under `topic`: a path, or the end of one."""
    nodes = _paper_nodes(table) if isinstance(table, PaperTable) else _semantic_nodes(table)
    bare = {path for node in nodes for path in ancestors(node.path)}
    bare -= {node.path for node in nodes if node.id is None}
    nodes += [Node(path, None, []) for path in bare]
    nodes.sort(key=lambda node: (node.path.split("/"), node.id is not None))
    if topic is None:
        return nodes
    if found := [node for node in nodes if _padded(topic) in _padded(node.path)]:
        return found
    guess = _guess(topic, {node.path.rpartition("/")[2] for node in nodes})
    raise ReadalikeError(f"The table has no topic '{topic}'.{guess} Leave out --topic to see them all.")


def look_up(table: Table, word: str) -> Word:
    word = word.strip().lower()
    places = [(keyword, node.path) for node in outline(table) for keyword in node.keywords]
    topics = {path: keyword.precision for keyword, path in places if keyword.word == word}
    if not topics:
        guess = _guess(word, {keyword.word for keyword, _ in places})
        raise ReadalikeError(
            f"'{word}' is on no keyword list of this table.{guess} See the lists without --word."
        )
    return Word(word, topics, table.generalisations(word) if isinstance(table, PaperTable) else [])


def _paper_nodes(table: PaperTable) -> list[Node]:
    return [
        Node(
            found.path,
            None if found.is_branch else place,
            [Keyword(word, round(precision, 4)) for word, precision in found.keywords.items()],
            found.summary_bytes,
            found.minprec if found.keywords else None,
            found.documents,
        )
        for place, found in enumerate(table.keyword_lists)
    ]


def _semantic_nodes(table: Table) -> list[Node]:
    badge = table.for_badge()
    return [
        Node(
            path, place, [Keyword(badge.vocabulary[word]) for word in badge.topic_words[place]], SUMMARY_BYTES
        )
        for place, path in enumerate(table.topics)
    ]


def _padded(path: str) -> str:
    return f"/{path.strip('/').replace('_', ' ').casefold()}/"


def _guess(wanted: str, known: set[str]) -> str:
    return "".join(f" Did you mean '{near}'?" for near in get_close_matches(wanted, sorted(known), n=1))

"""A table of the paper method: MostWords finds a document's topic, and a bit marks each keyword it has."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from readalike.interests import Interests
from readalike.paper.matching import CROWDING_STEP, MASK_BITS, THRESHOLDS, rows_for, wanted_keywords
from readalike.paper.ragged import Ragged
from readalike.paper.terms import may_be_keyword, read_terms, terms
from readalike.paper.tree import Tree
from readalike.table import BadgeTable, Digest, Skipped, Table
from readalike.table.file import Contents
from readalike_badge.summary import PAPER_MASK_START, SUMMARY_BYTES, topic_of

MIN_WORDS = 3


@dataclass(frozen=True)
class KeywordList:
    path: str
    is_branch: bool  # it stands for all topics below the path
    documents: int
    minprec: float
    keywords: dict[str, float]  # each with its individual precision, highest first
    summary_bytes: int | None  # a branch has no summaries of its own


class PaperTable(Table):
    MEANING = ("vocabulary", "bit_starts", "bit_words")

    def __init__(self, contents: Contents) -> None:
        super().__init__(contents)
        header, arrays = contents.header, contents.arrays
        self.settings = {key: header[key] for key in ("extend", "mcr", "beta", "min_documents")}
        self.vocabulary: tuple[str, ...] = tuple(header["vocabulary"])  # the keywords that have a bit
        self._keywords: tuple[str, ...] = (*self.vocabulary, *header["other_keywords"])
        if not all(isinstance(text, str) for text in self._keywords):
            raise ValueError("a keyword is not text")
        self._reads_other_languages = bool(header["other_languages"])
        self._tree = Tree(self.topics)
        lists, words, carried = len(self._tree.names), len(self._keywords), len(self.vocabulary)
        self._lists = Ragged.read(arrays, "list", lists=lists, below=words)
        self._bits = Ragged.read(arrays, "bit", lists=len(self.topics), below=carried)
        self._rules = Ragged.read(arrays, "rule", lists=words, below=carried)
        self._precision = arrays["list_precision"].astype(float).reshape(len(self._lists.items))
        self._minprec = arrays["list_minprec"].astype(int).reshape(lists)
        self._documents = arrays["list_documents"].astype(int).reshape(lists)
        if np.diff(self._bits.starts).max() > MASK_BITS:
            raise ValueError("a mask is too long")
        if not ((self._precision > 0) & (self._precision <= 1)).all():
            raise ValueError("a precision is out of range")

    def classify(self, texts: Iterable[str], *, break_ties: bool = True) -> list[int | None]:
        """Each text's topic by MostWords, or None if it has no keyword or its tie is not to be broken."""
        return [self._most_words(self._find(terms(text)), break_ties) for text in texts]

    def generalisations(self, word: str) -> list[str]:
        """What extension adds to a document that has this word."""
        if word not in self._place:
            return []
        return [self._keywords[general] for general in self._rules[self._place[word]]]

    @cached_property
    def keyword_lists(self) -> list[KeywordList]:
        """Those of the topics, in order, and then those of the branches above them."""
        lists = []
        for index, path in enumerate(self._tree.names):
            is_branch = index >= len(self.topics)
            words = [self._keywords[word] for word in self._lists[index]]
            lists.append(
                KeywordList(
                    path,
                    is_branch,
                    documents=int(self._documents[index]),
                    minprec=int(self._minprec[index]) / 100,
                    keywords=dict(zip(words, self._precision[self._lists.span(index)].tolist(), strict=True)),
                    summary_bytes=None if is_branch else PAPER_MASK_START + (len(self._bits[index]) + 7) // 8,
                )
            )
        return lists

    def reveals(self, summary: bytes, limit: int = 6) -> list[str]:
        return [self.vocabulary[word] for word in self._words_of(summary)[:limit]]

    def for_badge(self) -> BadgeTable:
        labels = [self.label(topic) for topic in range(len(self.topics))]
        topic_words = [words.tolist() for words in self._bits]
        return BadgeTable(self.id, self.name, PAPER_MASK_START, labels, self.vocabulary, topic_words)

    def _digest(self, texts: Sequence[str], advance: Callable[[int], None]) -> list[Digest | Skipped]:
        digests = []
        for text in texts:
            digests.append(self._digest_one(text))
            advance(1)
        return digests

    def _digest_one(self, text: str) -> Digest | Skipped:
        tokens, obstacle = read_terms(text)
        if obstacle and not self._reads_other_languages:
            return Skipped(obstacle)
        found = self._find(tokens)
        if len(found) < MIN_WORDS and sum(map(may_be_keyword, tokens)) < MIN_WORDS:
            return Skipped("too little text to judge")
        topic = self._most_words(found)
        if topic is None:
            return Skipped("no keyword of this table's topics")
        strength = np.zeros(len(self._keywords), np.uint8)
        strength[self._rules.take(found)] = 1
        strength[found] = 2
        words = self._bits[topic]
        mask = strength[words]
        summary = topic.to_bytes(PAPER_MASK_START, "little") + np.packbits(mask, bitorder="little").tobytes()
        return Digest(summary, (*words[mask == 2].tolist(), *words[mask == 1].tolist()))

    def _find(self, tokens: set[str]) -> np.ndarray:
        place = self._place
        return np.array(sorted(place[token] for token in tokens if token in place), int)

    def _most_words(self, found: np.ndarray, break_ties: bool = True) -> int | None:
        """Of topics that share equally many words, the one whose words are the most precise."""
        entries = self._entries_by_word.take(found)
        if not len(entries):
            return None
        topics = self._list_of_entry[entries]
        shared = np.bincount(topics)
        leading = shared == shared.max()
        if not break_ties and leading.sum() > 1:
            return None
        return int((np.bincount(topics, self._precision[entries]) * leading).argmax())

    def _compile(
        self, digests: Sequence[Digest], crowd: Sequence[bytes], emphasis: Sequence[float] | None
    ) -> Interests:
        precision = np.zeros(len(self._keywords))
        np.maximum.at(precision, self._lists.items, self._precision)
        wanted = wanted_keywords(
            [digest.keywords for digest in digests],
            [self._words_of(summary).tolist() for summary in crowd],
            precision[: len(self.vocabulary)],
        )
        rows, no_affinity = rows_for(wanted, len(digests), self._bits, emphasis), bytes(2 * len(self.topics))
        return Interests(self.id, PAPER_MASK_START, 1, rows, no_affinity, THRESHOLDS, CROWDING_STEP)

    def _words_of(self, summary: bytes) -> np.ndarray:
        """The words of a summary's set bits. A malformed summary has none."""
        if not PAPER_MASK_START < len(summary) <= SUMMARY_BYTES or topic_of(summary) >= len(self.topics):
            return np.zeros(0, int)
        words = self._bits[topic_of(summary)]
        mask = np.frombuffer(summary, np.uint8, offset=PAPER_MASK_START)
        return words[np.unpackbits(mask, count=len(words), bitorder="little").view(bool)]

    @cached_property
    def _place(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self._keywords)}

    @cached_property
    def _list_of_entry(self) -> np.ndarray:
        return self._lists.owners()

    @cached_property
    def _entries_by_word(self) -> Ragged:
        """For each keyword, where it stands in the topics' own lists."""
        words = self._lists.items[: self._lists.starts[len(self.topics)]]
        order = np.argsort(words, kind="stable")
        return Ragged(np.searchsorted(words[order], np.arange(len(self._keywords) + 1)), order)

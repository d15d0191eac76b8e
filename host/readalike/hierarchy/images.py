"""A document's image: the weight of every topic and keyword group in it, divided by its length."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from readalike.errors import ReadalikeError
from readalike.hierarchy.dictionary import Dictionary
from readalike.hierarchy.matcher import BOUNDARY, Matches
from readalike.languages import LANGUAGES, UnsupportedLanguage, detect
from readalike.languages.function_words import EMPTY_WORDS
from readalike.words import words

DETECT, ALL = "auto", "all"
_BATCH_WORDS = 20_000  # small enough that the words are still in the processor's cache when looked up
_ANY_EMPTY = frozenset[str]().union(*EMPTY_WORDS.values())


@dataclass(frozen=True)
class Images:
    """A row for each document. That of a document in another language is empty."""

    topics: sparse.csr_array
    keywords: sparse.csr_array
    lengths: np.ndarray  # in words, leaving out numbers and words such as "the"
    languages: Sequence[str]

    def unreadable(self, row: int) -> str | None:
        """Why a document has no image, if it has none."""
        if self.languages[row] not in (*LANGUAGES, ALL):
            return str(UnsupportedLanguage(self.languages[row]))
        if self.topics.indptr[row] == self.topics.indptr[row + 1]:
            return "none of its words is in the dictionary"
        return None

    def joined(self) -> "Images":
        """The one image of all the documents together."""
        shares = sparse.csr_array(self.lengths[None] / max(self.lengths.sum(), 1))
        read = {language for language, length in zip(self.languages, self.lengths, strict=True) if length}
        language = read.pop() if len(read) == 1 else ALL
        return Images(
            shares @ self.topics, shares @ self.keywords, self.lengths.sum(keepdims=True), [language]
        )


def compute_images(dictionary: Dictionary, texts: Iterable[str], language: str = DETECT) -> Images:
    """`language` is one of LANGUAGES, DETECT for each text's own, or ALL to count the words of all three."""
    if language not in (DETECT, ALL, *LANGUAGES):
        raise ReadalikeError(f"There is no language '{language}'. Use auto, all, {', '.join(LANGUAGES)}.")
    languages: list[str] = []
    none = np.zeros(0, np.int64)
    shares, columns, sizes, lengths = [np.zeros(0)], [none], [np.zeros(1, np.int64)], [none]
    for batch_language, tokens, ends in _batches(texts, language):
        languages += [batch_language] * len(ends)
        starts = np.array([0, *ends[:-1]])
        found = _find(dictionary, tokens, batch_language)
        rows = np.repeat(np.arange(len(ends)), ends - starts)[found.starts]
        pairs, times = np.unique(rows * dictionary.groups + found.groups, return_counts=True)
        rows, groups = np.divmod(pairs, max(dictionary.groups, 1))
        lengths.append(np.add.reduceat(found.content, starts))
        shares.append(times / np.maximum(lengths[-1], 1)[rows])
        columns.append(groups)
        sizes.append(np.bincount(rows, minlength=len(ends)))
    cells = np.concatenate(shares), np.concatenate(columns), np.concatenate(sizes).cumsum()
    keywords = sparse.csr_array(cells, (len(languages), dictionary.groups))
    return Images(dictionary.topic_weights(keywords), keywords, np.concatenate(lengths), languages)


def found_words(
    dictionary: Dictionary, texts: Sequence[str], languages: Sequence[str]
) -> dict[int, Counter[str]]:
    """For each group that the texts have, the words and phrases as they spell them, with their counts."""
    spelled: dict[int, Counter[str]] = defaultdict(Counter)
    for text, language in zip(texts, languages, strict=True):
        tokens = [*words(text), BOUNDARY]
        found = _find(dictionary, tokens, language)
        for start, length, group in zip(*(column.tolist() for column in found[:3]), strict=True):
            spelled[group][" ".join(tokens[start : start + length])] += 1
    return spelled


def _batches(texts: Iterable[str], language: str) -> Iterator[tuple[str, list[str], list[int]]]:
    """Runs of texts in one language: their words in one stream, and where each text ends."""
    current, tokens, ends = "", list[str](), list[int]()
    for text in texts:
        text_words = words(text)
        own = detect(text, text_words) if language == DETECT else language
        if ends and (own != current or len(tokens) > _BATCH_WORDS):
            yield current, tokens, ends
            tokens, ends = [], []
        current = own
        tokens += text_words
        tokens.append(BOUNDARY)
        ends.append(len(tokens))
    if ends:
        yield current, tokens, ends


def _find(dictionary: Dictionary, tokens: list[str], language: str) -> Matches:
    if language in LANGUAGES:
        return dictionary.matcher(language).find(tokens)
    if language != ALL:
        nothing = np.zeros(0, np.int64)
        return Matches(nothing, nothing, nothing, np.zeros(len(tokens), np.int64))
    each = [dictionary.matcher(code).find(tokens) for code in LANGUAGES]
    starts, lengths, groups = (np.concatenate([found[column] for found in each]) for column in range(3))
    # "animal" is one word in three languages, and the French "pour" must not count as the English verb.
    _, once = np.unique(starts * dictionary.groups + groups, return_index=True)
    empty = np.fromiter(map(_ANY_EMPTY.__contains__, tokens), bool, len(tokens))
    kept = once[(lengths[once] > 1) | ~empty[starts[once]]]
    return Matches(starts[kept], lengths[kept], groups[kept], each[0].content & ~empty)

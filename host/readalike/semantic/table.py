"""A semantic table at work: summarising documents and compiling libraries."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from readalike.errors import ReadalikeError
from readalike.interests import Interests
from readalike.semantic import code, encoder
from readalike.semantic.classifier import Classifier
from readalike.semantic.compiler import compile_interests
from readalike.semantic.reading import Reading, read
from readalike.semantic.space import Space
from readalike.semantic.tuning import GENERAL, SPECIAL
from readalike.table import BadgeTable, Digest, Skipped, Table
from readalike.table.file import Contents
from readalike_badge.summary import SEMANTIC_MASK_START, SUMMARY_BYTES

OWN_KEYWORDS = 16
_BATCH = 128  # texts between reports of progress
_BELONGING_SPAN = 0.45  # of `typical`, between no confidence in a topic and the classifier's own
_TOPIC_WORD_BONUS = 0.1  # of a cosine, for words that the summary's topic uses

Encode = Callable[[Sequence[str]], np.ndarray]


def places_of(vectors: np.ndarray, origin: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """Sentence vectors as unit vectors with one entry for each bit of the mask."""
    return encoder.unit((vectors - origin) @ axes)


class SemanticTable(Table):
    MEANING = ("encoder", "origin", "axes")

    def __init__(self, contents: Contents) -> None:
        super().__init__(contents)
        if (needed := contents.header["encoder"]) != f"{encoder.NAME}@{encoder.REVISION}":
            raise ReadalikeError(
                f"This table needs the encoder {needed}, which is unknown. Upgrade readalike."
            )
        self.vocabulary: Sequence[str] = contents.header["vocabulary"]
        self._arrays = contents.arrays
        self._check()
        self._origin = self._arrays["origin"].astype(np.float32)
        self._axes = self._arrays["axes"].astype(np.float32)
        self._topic_words = self._arrays["topic_words"]
        belongs = float(contents.header["belongs_from"])
        self.space = Space(
            table_id=self.id,
            topics=self.topics,
            centres=self._arrays["centres"].astype(np.float32),
            priors=self._arrays["priors"],
            background=self._arrays["background"],
            tuning=GENERAL if contents.header["general"] else SPECIAL,
            belonging=(belongs - _BELONGING_SPAN, belongs),
        )

    def digest_corpus(self, texts: Sequence[str], advance: Callable[[int], None]) -> list[Digest | Skipped]:
        from readalike.semantic.vector_cache import cached_vectors

        return self._digest(texts, advance, cached_vectors)

    def topic_shares(self, digest: Digest) -> np.ndarray:
        """The document's probability for each topic. All but the eight likeliest are given as 0."""
        return code.shares_of(np.frombuffer(digest.features, code.FEATURES), len(self.topics))[0]

    def reveals(self, summary: bytes, limit: int = 6) -> list[str]:
        row = code.as_rows([summary])
        fit = self._word_places @ code.signs_of(row)[0]
        fit[self._topic_words[code.topics_of(row)[0]]] += _TOPIC_WORD_BONUS
        return [self.vocabulary[word] for word in np.argsort(-fit, kind="stable")[:limit]]

    def for_badge(self) -> BadgeTable:
        return BadgeTable(
            id=self.id,
            name=self.name,
            mask_start=SEMANTIC_MASK_START,
            labels=[self.label(topic) for topic in range(len(self.topics))],
            vocabulary=self.vocabulary,
            topic_words=self._topic_words.tolist(),
            signatures=code.masks(self._arrays["word_places"]).tobytes(),
        )

    def _digest(
        self, texts: Sequence[str], advance: Callable[[int], None], encode: Encode | None = None
    ) -> list[Digest | Skipped]:
        digests: list[Digest | Skipped] = []
        for start in range(0, len(texts), _BATCH):
            readings = [read(text) for text in texts[start : start + _BATCH]]
            english = [reading.text for reading in readings if isinstance(reading, Reading)]
            vectors = iter((encode or encoder.load().encode)(english) if english else ())
            digests += [
                self._digest_one(found.counts, next(vectors)) if isinstance(found, Reading) else found
                for found in readings
            ]
            advance(len(readings))
        return digests

    def _digest_one(self, counts: Counter[str], vector: np.ndarray) -> Digest:
        # One text at a time: in a batch the rounding, and so now and then a bit, would depend on the others.
        place = places_of(vector, self._origin, self._axes)
        shares = self._classifier.shares(counts, vector)
        typical = float(shares @ (self.space.centres @ place / self._arrays["typical_likeness"]))
        known = np.array([self._word_ids[word] for word in counts if word in self._word_ids], np.intp)
        strongest = known[np.argsort(-(self._word_places[known] @ place), kind="stable")[:OWN_KEYWORDS]]
        return Digest(
            summary=code.summary_of(place, code.confidences(shares, typical, self.space.belonging)),
            keywords=tuple(strongest.tolist()),
            features=code.features_of(place, shares, typical),
        )

    def _compile(
        self, digests: Sequence[Digest], crowd: Sequence[bytes], emphasis: Sequence[float] | None
    ) -> Interests:
        return compile_interests(self.space, [digest.features for digest in digests], crowd, emphasis)

    @cached_property
    def _classifier(self) -> Classifier:
        return Classifier(self.contents.header["stems"], self._arrays)

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word.lower(): place for place, word in enumerate(self.vocabulary)}

    @cached_property
    def _word_places(self) -> np.ndarray:
        return self._arrays["word_places"].astype(np.float32) / code.PLACE_SCALE

    def _check(self) -> None:
        stems, arrays = self.contents.header["stems"], self._arrays
        topics, wide = len(self.topics), encoder.DIMENSIONS
        expected = {
            "origin": ("f", wide),
            "axes": ("f", wide, code.BITS),
            "centres": ("f", topics, code.BITS),
            "priors": ("f", topics),
            "typical_likeness": ("f", topics),
            "stem_rarity": ("f", len(stems)),
            "stem_weights": ("i", len(stems), topics),
            "stem_scale": ("f", topics),
            "vector_weights": ("f", wide, topics),
            "topic_bias": ("f", topics),
            "word_places": ("i", len(self.vocabulary), code.BITS),
            "topic_words": ("u", topics, arrays["topic_words"].shape[1]),
            "background": ("u", max(1, len(arrays["background"])), SUMMARY_BYTES),
        }
        sound = (
            all((arrays[name].dtype.kind, *arrays[name].shape) == form for name, form in expected.items())
            and all(
                np.abs(array).max(initial=0) < 1e4 for array in arrays.values() if array.dtype.kind == "f"
            )
            and min(arrays["priors"].min(), arrays["typical_likeness"].min()) > 0
            and arrays["topic_words"].max() < len(self.vocabulary)
            and arrays["background"].itemsize == 1
            and -1 <= self.contents.header["belongs_from"] <= 2
            and {type(stems), type(self.vocabulary)} == {list}
            and {*map(type, stems), *map(type, self.vocabulary)} <= {str}
        )
        if not sound:
            raise ValueError("the arrays do not fit together")

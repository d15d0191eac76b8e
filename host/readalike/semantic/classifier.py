"""The topic classifier at work: linear in a text's weighted stems and its sentence vector."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from readalike.semantic.encoder import unit
from readalike.semantic.terms import stem


def softmax(scores: np.ndarray, axis: int = -1) -> np.ndarray:
    raised = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return raised / raised.sum(axis=axis, keepdims=True)


def term_strength(counts: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    """TF-IDF, before scaling each text to unit length."""
    return (1 + np.log(counts, dtype=np.float32)) * rarity


class Classifier:
    def __init__(self, stems: Sequence[str], arrays: Mapping[str, np.ndarray]) -> None:
        self._places = {text: place for place, text in enumerate(stems)}
        self._rarity = arrays["stem_rarity"].astype(np.float32)
        self._stem_weights = arrays["stem_weights"]
        self._stem_scale = arrays["stem_scale"]
        self._vector_weights = arrays["vector_weights"].astype(np.float32)
        self._bias = arrays["topic_bias"]

    def shares(self, counts: Counter[str], vector: np.ndarray) -> np.ndarray:
        """The probability of each topic."""
        known: Counter[int] = Counter()
        for word, count in counts.items():
            if (place := self._places.get(stem(word))) is not None:
                known[place] += count
        places = np.fromiter(known, np.intp, len(known))
        strength = unit(term_strength(np.fromiter(known.values(), np.float32), self._rarity[places]))
        from_stems = strength @ self._stem_weights[places].astype(np.float32) * self._stem_scale
        return softmax(from_stems + vector @ self._vector_weights + self._bias)

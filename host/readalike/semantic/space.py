"""What the compiler needs of a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import numpy as np

from readalike.semantic.classifier import softmax
from readalike.semantic.tuning import Ramp, Tuning

_BORDER_SHARPNESS = 8


@dataclass(frozen=True)
class Space:
    table_id: bytes
    topics: Sequence[str]
    centres: np.ndarray  # one unit vector a topic
    priors: np.ndarray
    background: np.ndarray  # summaries of training rows: the crowd, until a real one has been heard
    tuning: Tuning
    belonging: Ramp  # of `typical`: see `code.confidences`

    @cached_property
    def same_field(self) -> np.ndarray:
        """1 for each two topics with one ancestor on the highest level at which topics differ."""
        paths = [topic.split("/") for topic in self.topics]
        level = next((at for at, names in enumerate(zip_longest(*paths)) if len(set(names)) > 1), 0)
        fields = np.unique(["/".join(path[: level + 1]) for path in paths], return_inverse=True)[1]
        return (fields[:, None] == fields).astype(np.float32)

    @cached_property
    def borders(self) -> np.ndarray:
        """For each topic, the share of its surroundings that lies in other fields."""
        return (softmax(_BORDER_SHARPNESS * self.centres @ self.centres.T) * (1 - self.same_field)).sum(
            axis=1
        )

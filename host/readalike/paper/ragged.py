"""Lists of numbers of unequal length, kept in two arrays so that a table file can hold them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Ragged:
    starts: np.ndarray  # list i is items[starts[i] : starts[i + 1]]
    items: np.ndarray

    @classmethod
    def of(cls, lists: Sequence[np.ndarray] | Sequence[Sequence[int]]) -> Self:
        return cls(np.cumsum([0, *map(len, lists)]), np.concatenate([[], *lists]).astype(np.int32))

    @classmethod
    def read(cls, arrays: Mapping[str, np.ndarray], name: str, *, lists: int, below: int) -> Self:
        """Raises ValueError unless the arrays hold that many lists, of numbers below `below`."""
        starts, items = arrays[f"{name}_starts"], arrays[f"{name}_words"]
        if starts.dtype != "<i4" or items.dtype != "<i4" or starts.shape != (lists + 1,):
            raise ValueError(f"{name}: wrong shape or type")
        if starts[0] != 0 or items.shape != (starts[-1],) or (starts[1:] < starts[:-1]).any():
            raise ValueError(f"{name}: lists overlap")
        if ((items < 0) | (items >= below)).any():
            raise ValueError(f"{name}: unknown word")
        return cls(starts, items)

    def arrays(self, name: str) -> dict[str, np.ndarray]:
        return {f"{name}_starts": self.starts.astype("<i4"), f"{name}_words": self.items.astype("<i4")}

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> np.ndarray:
        return self.items[self.span(index)]

    def __iter__(self) -> Iterator[np.ndarray]:
        return map(self.__getitem__, range(len(self)))

    def span(self, index: int) -> slice:
        return slice(self.starts[index], self.starts[index + 1])

    def owners(self) -> np.ndarray:
        """For each item, the list that holds it."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def take(self, indices: np.ndarray) -> np.ndarray:
        """The items of some lists, joined."""
        starts = self.starts[indices]
        sizes = self.starts[indices + 1] - starts
        return self.items[np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes)]

"""Seeded splits. They depend on the data alone, so every trial of every study gets the same."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

TEST_SHARE = 0.2
"""Held out of data that comes without a test set."""


@dataclass(frozen=True)
class Rows:
    """Chosen rows of parallel arrays, which may be mapped from disk and larger than memory."""

    arrays: tuple[Array, ...]
    index: Array

    @classmethod
    def of(cls, *arrays: Array) -> Rows:
        return cls(arrays, np.arange(len(arrays[0])))

    def __len__(self) -> int:
        return len(self.index)

    def take(self, positions: Array | slice = slice(None)) -> tuple[Array, ...]:
        """Read rows into memory."""
        return tuple(np.ascontiguousarray(array[self.index[positions]]) for array in self.arrays)

    def shuffled(self, classes: Array | None = None) -> Rows:
        """In a fixed random order. Given each row's class, any stretch of it has them in proportion."""
        # Unlike Generator, RandomState promises the same numbers from every release of numpy.
        random = np.random.RandomState(0)
        index = random.permutation(self.index)
        if classes is not None:
            index = index[np.argsort(classes[index], kind="stable")]
            counts = np.unique(classes[index], return_counts=True)[1]
            places = np.concatenate([(np.arange(count) + random.rand()) / count for count in counts])
            index = index[np.argsort(places, kind="stable")]
        return replace(self, index=index)

    def hold_out(self, share: float) -> tuple[Rows, Rows]:
        """The rest, and the last `share` of the rows."""
        cut = len(self) - max(1, round(share * len(self)))
        return replace(self, index=self.index[:cut]), replace(self, index=self.index[cut:])

    def first(self, share: float) -> Rows:
        """A smaller share is part of each larger one. Batch normalisation needs two rows."""
        return replace(self, index=self.index[: max(2, round(share * len(self)))])

"""The sparse table that every measure with a reference is read from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from relmap_evaluator.core.alignment import Ints


@dataclass(frozen=True)
class Contingency:
    """How many items each predicted cluster shares with each reference cluster, one entry a cell."""

    predicted: Ints
    reference: Ints
    counts: Ints

    @classmethod
    def of(cls, predicted: Ints, reference: Ints) -> "Contingency":
        """Count the items of each cell. The cells come sorted."""
        cells, counts = np.unique(predicted << 32 | reference, return_counts=True)
        return cls(cells >> 32, cells & 0xFFFFFFFF, counts)

    def cells_of(self, predicted: Ints, reference: Ints) -> Ints:
        """Where these cells are, or would be."""
        return np.searchsorted(self._keys, predicted.astype(np.int64) << 32 | reference)

    @cached_property
    def _keys(self) -> Ints:
        return self.predicted << 32 | self.reference

    @cached_property
    def items(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def predicted_sizes(self) -> Ints:
        return totals(self.predicted, self.counts)

    @cached_property
    def reference_sizes(self) -> Ints:
        return totals(self.reference, self.counts)


def totals(codes: Ints, values: Ints, length: int = 0) -> Ints:
    """The sum of the values of each code, exact at any size."""
    sums = np.zeros(length or int(codes.max(initial=-1)) + 1, np.int64)
    np.add.at(sums, codes, values)
    return sums


def pairs(sizes: Ints) -> Ints:
    """The pairs within groups of these sizes."""
    return sizes * (sizes - 1) >> 1

"""Rows of a sparse matrix, read without SciPy, whose cost per call is more than a whole lookup takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

_QUICK_TO_SORT = 100


@dataclass(frozen=True, slots=True)
class Rows:
    starts: Ints
    columns: Ints
    values: Floats
    width: int

    @classmethod
    def of(cls, matrix: Any) -> Rows:
        csr = matrix.tocsr()
        return cls(csr.indptr.astype(np.int64), csr.indices.astype(np.int32), csr.data.astype(np.float32), csr.shape[1])

    @classmethod
    def empty(cls) -> Rows:
        return cls(np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32), 0)

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    def plus(self, entries: Sequence[tuple[int, int, float]], height: int, width: int) -> Rows:
        """Grown to that size, with each (row, column, value) added."""
        starts = np.pad(self.starts, (0, height - self.height), "edge")
        if not entries:
            return Rows(starts, self.columns, self.values, width)
        from scipy import sparse  # slow to load, and answering has no use for it

        rows, columns, values = np.array(entries).T
        added = sparse.csr_array((values, (rows.astype(np.int64), columns.astype(np.int64))), (height, width))
        return Rows.of(sparse.csr_array((self.values, self.columns, starts), (height, width)) + added)

    def columns_of(self, row: int) -> Ints:
        return self.columns[self.starts[row] : self.starts[row + 1]]

    def weighted_sum(self, rows: Ints, weights: Floats) -> Floats:
        places, lengths = self.entries_of(rows)
        products = self.values.take(places) * weights.repeat(lengths)
        return np.bincount(self.columns.take(places), products, self.width).astype(np.float64, copy=False)

    def entries_of(self, rows: Ints) -> tuple[Ints, Ints]:
        """Where in `columns` and `values` they are, row after row, and how many each row has."""
        ends = self.starts[1:][rows]
        lengths = ends - self.starts[rows]
        places = (ends - lengths.cumsum()).repeat(lengths)
        places += np.arange(len(places))
        return places, lengths


def largest(values: Floats, most: int) -> Ints:
    """Where the largest positive values are, largest first."""
    if len(values) <= _QUICK_TO_SORT:
        places = (-values).argsort(kind="stable")[:most]
        return places[values[places] > 0]
    places = (values > 0).nonzero()[0]
    negated = -values[places]
    if len(places) > most:
        kept = negated.argpartition(most)[:most]
        kept.sort()
        places, negated = places[kept], negated[kept]
    return places[negated.argsort(kind="stable")]


def flags(places: Ints | list[int], size: int) -> Flags:
    """Many times quicker than np.isin or np.unique, on small numbers."""
    flagged = np.zeros(size, bool)
    flagged[places] = True
    return flagged

"""Movies as the columns of a sparse matrix, with the way to compare them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array, csr_array

from models_catalog.similarity import kernels
from models_catalog.similarity.lists import positions_in

# How many values to convert at once, so that the copies stay in the CPU's cache.
CHUNK = 1 << 18


def chunks(length: int) -> list[slice]:
    return [slice(at, at + CHUNK) for at in range(0, length, CHUNK)]


@dataclass(frozen=True)
class Vectors:
    """A column for each of `movie_ids` and a row for each user or term.

    `pearson` is taken over the n rows that both columns have, times n / (n + damping).
    """

    movie_ids: NDArray[np.int32]
    matrix: csr_array
    measure: Literal["dot", "cosine", "pearson"]
    damping: float = 0.0

    def score(self, movie_ids: ArrayLike, candidate_ids: ArrayLike) -> NDArray[np.float64]:
        """The score of each pair; NaN where it is undefined or a movie is unknown."""
        pairs = positions_in(self.movie_ids, np.column_stack([movie_ids, candidate_ids]))
        known = np.flatnonzero((pairs >= 0).all(axis=1))
        swapped = self.counts[pairs[:, 0]] < self.counts[pairs[:, 1]]
        pairs[swapped] = pairs[swapped, ::-1]
        known = known[pairs[known, 0].argsort()]
        found, columns = np.empty(len(known)), self._columns
        kernels.score_pairs(
            found, pairs[known], self.correlates, self.damping, self.denominators,
            columns.shape[0], columns.indptr, columns.indices, columns.data,
        )  # fmt: skip
        scores = np.full(len(pairs), np.nan)
        scores[known] = found
        return scores

    @property
    def correlates(self) -> bool:
        return self.measure == "pearson"

    @property
    def denominators(self) -> NDArray[np.float64]:
        """The squares of what each column's dot products are divided by."""
        return self.squares if self.measure == "cosine" else np.ones(len(self.movie_ids))

    @property
    def counts(self) -> NDArray[np.float64]:
        return self._totals[0]

    @property
    def squares(self) -> NDArray[np.float64]:
        return self._totals[1]

    @cached_property
    def _totals(self) -> NDArray[np.float64]:
        size = len(self.movie_ids)
        totals = np.zeros((2, size))
        for chunk in chunks(self.matrix.nnz):
            columns = self.matrix.indices[chunk].astype(np.intp)
            squares = np.square(self.matrix.data[chunk], dtype=np.float64)
            totals += np.bincount(columns, minlength=size), np.bincount(columns, squares, size)
        return totals

    @cached_property
    def _columns(self) -> csc_array:
        return self.matrix.tocsc()

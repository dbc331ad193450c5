"""Exact nearest neighbours among the columns of a sparse matrix, never holding movies × movies."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from queue import SimpleQueue
from typing import Any, Literal

import numba
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array, csr_array

from models_catalog.similarity import kernels
from models_catalog.similarity.kernels import LANES, Array
from models_catalog.similarity.lists import NO_MOVIE, TOP, Lists, positions_in

# Each thread keeps lists of its own for every movie, so more would cost memory.
MOST_THREADS = 8
TILES_PER_BLOCK = 16
# Below this many values, compiling a second, narrower kernel costs more than it saves.
WORTH_NARROWING = 1_000_000
LARGEST_EXACT_FLOAT32 = 2**24
CACHE_LINE = 64


@dataclass(frozen=True)
class Vectors:
    """A column for each of `movie_ids`, a row for each user or term, and how to compare columns.

    `pearson` is taken over the n rows that both columns have, times n / (n + damping).
    """

    movie_ids: NDArray[np.int32]
    matrix: csr_array
    measure: Literal["dot", "cosine", "pearson"]
    damping: float = 0.0

    def lists(self, report: Callable[[int, int], None]) -> Lists:
        """Every movie's best positive scores. Ties go to more co-raters, then the lower id."""
        sweep = _Sweep(self)
        scores, ties = sweep.run(report)
        columns = len(self.movie_ids) - 1 - (ties & 0xFFFFFFFF)
        lists = Lists.empty(self.movie_ids)
        lists.candidates[sweep.order] = np.where(scores > 0, self.movie_ids[columns], NO_MOVIE)
        lists.scores[sweep.order] = scores
        return lists

    def score(self, movie_ids: ArrayLike, candidate_ids: ArrayLike) -> NDArray[np.float64]:
        """The score of each pair; NaN where it is undefined or a movie is unknown."""
        pairs = positions_in(self.movie_ids, np.column_stack([movie_ids, candidate_ids]))
        known = np.flatnonzero((pairs >= 0).all(axis=1))
        swapped = self.counts[pairs[:, 0]] < self.counts[pairs[:, 1]]
        pairs[swapped] = pairs[swapped, ::-1]
        known = known[pairs[known, 0].argsort()]
        found, columns = np.empty(len(known)), self._columns
        kernels.score_pairs(
            found, pairs[known], self.correlates, float(self.damping), self.denominators,
            columns.shape[0], columns.indptr, columns.indices, columns.data,
        )  # fmt: skip
        scores = np.full(len(pairs), np.nan)
        scores[known] = found
        return scores

    @property
    def correlates(self) -> bool:
        return self.measure == "pearson"

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return np.bincount(self.matrix.indices, minlength=len(self.movie_ids))

    @cached_property
    def squares(self) -> NDArray[Any]:
        squared = np.square(self.matrix.data, dtype=np.float64)
        matrix = csr_array((squared, self.matrix.indices, self.matrix.indptr), self.matrix.shape)
        return matrix.sum(axis=0)

    @property
    def denominators(self) -> NDArray[np.float64]:
        return self.squares if self.measure == "cosine" else np.ones(len(self.movie_ids))

    @cached_property
    def _columns(self) -> csc_array:
        return self.matrix.tocsc()


class _Sweep:
    """One pass over all pairs, a tile of movies at a time, each against the movies before it.

    Movies are renumbered from the fullest column down, which keeps most sums in the CPU's cache.
    """

    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors
        self.width = 1 if vectors.correlates else LANES
        order = np.argsort(-vectors.counts, kind="stable")
        self.order = order[vectors.counts[order] >= (2 if vectors.correlates else 1)]
        self.precedence = len(order) - 1 - self.order
        self.squares = vectors.denominators[self.order]
        self.bars = np.zeros(len(self.order))

        matrix = vectors.matrix
        numbers = order.argsort().astype(np.int32)[matrix.indices]
        # Transposing twice is the quickest way to sort each row.
        matrix = csr_array((matrix.data, numbers, matrix.indptr), matrix.shape).tocsc().tocsr()
        entries = np.arange(matrix.nnz, dtype=matrix.indptr.dtype)
        tiles = (entries, matrix.indices // self.width, matrix.indptr)
        self.tiles = csr_array(tiles, matrix.shape).tocsc()
        self.sum_type = np.float32 if self._fits_float32() else np.float64
        values = matrix.data if self.sum_type is np.float32 else matrix.data.astype(np.float64)
        columns = matrix.indices.astype(np.uint16 if len(order) <= 2**16 else np.uint32)
        self.rows = matrix.indptr, columns, values

    def _fits_float32(self) -> bool:
        """Whether all sums are whole numbers that float32 holds exactly."""
        matrix = self.vectors.matrix
        if matrix.dtype.kind != "i" or matrix.nnz < WORTH_NARROWING:
            return False
        return max(self.vectors.squares.max(), matrix.shape[0]) <= LARGEST_EXACT_FLOAT32

    def run(self, report: Callable[[int, int], None]) -> tuple[Array, Array]:
        size, step = len(self.order), self.width * TILES_PER_BLOCK
        threads = min(numba.config.NUMBA_NUM_THREADS, MOST_THREADS)  # type: ignore[attr-defined]
        # The spare last place takes whatever is pushed off a list.
        scores = np.zeros((threads, size, TOP + 1))
        ties = np.zeros(scores.shape, np.int64)
        idle: SimpleQueue[tuple[Array, Array, Array]] = SimpleQueue()
        for thread in range(threads):
            idle.put((_aligned_cells(size, self.sum_type), scores[thread], ties[thread]))

        def compare_block(first: int) -> int:
            space, end = idle.get(), min(first + step, size)
            try:
                for movie in range(first, end, self.width):
                    self._compare_tile(movie, *space)
            finally:
                idle.put(space)
            return end

        with ThreadPoolExecutor(threads) as pool:
            try:
                for done in pool.map(compare_block, range(0, size, step)):
                    report(done, size)
            finally:
                pool.shutdown(cancel_futures=True)
        scores, ties = np.hstack(list(scores)), np.hstack(list(ties))
        best = np.lexsort((-ties, -scores))[:, :TOP]
        return np.take_along_axis(scores, best, 1), np.take_along_axis(ties, best, 1)

    def _compare_tile(self, first: int, cells: Array, scores: Array, ties: Array) -> None:
        tile, correlates = first // self.width, self.vectors.correlates
        span = slice(self.tiles.indptr[tile], self.tiles.indptr[tile + 1])
        weights = np.zeros(LANES, self.sum_type)
        kernels.add_tile(
            cells, weights, correlates, self.tiles.indices[span], self.tiles.data[span], *self.rows
        )
        kernels.rank_tile(
            cells, first, min(first + self.width, len(self.order)), correlates,
            float(self.vectors.damping), self.squares, self.precedence, scores, ties, self.bars,
        )  # fmt: skip


def _aligned_cells(count: int, dtype: type[np.floating[Any]]) -> Array:
    """Zeroed cells, none of which straddles two cache lines."""
    numbers = np.zeros(count * LANES + CACHE_LINE, dtype)
    skip = -numbers.ctypes.data % CACHE_LINE // numbers.itemsize
    return numbers[skip : skip + count * LANES].reshape(count, LANES)

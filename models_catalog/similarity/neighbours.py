"""Exact nearest neighbours, found without ever holding movies × movies.

Movies are renumbered from the fullest column down, and a tile of them at a time is compared with
all that come before. So each pair is met once, and most sums stay in the CPU's cache.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import pairwise
from queue import SimpleQueue
from typing import Any

import numba
import numpy as np
from scipy.sparse import csr_array

from models_catalog.similarity import kernels
from models_catalog.similarity.kernels import LANES, Array
from models_catalog.similarity.lists import NO_MOVIE, TOP, Lists
from models_catalog.similarity.vectors import CHUNK, Vectors

# Each thread keeps lists of its own for every movie, so more would cost memory.
MOST_THREADS = 8
TILES_PER_BLOCK = 8
# Below this many values, compiling a second, narrower kernel costs more than it saves.
WORTH_NARROWING = 1_000_000
LARGEST_EXACT_FLOAT32 = 2**24
CACHE_LINE = 64


def thread_count() -> int:
    return int(min(numba.config.NUMBA_NUM_THREADS, MOST_THREADS))  # type: ignore[attr-defined]


def neighbours(vectors: Vectors, report: Callable[[int, int], None]) -> Lists:
    """Every movie's best positive scores. Ties go to more co-raters, then to the lower id."""
    threads = thread_count()
    # Plain threads, unlike numba's own, are safe in a forked worker.
    pool = ThreadPoolExecutor(threads)
    try:
        sweep = _Sweep(vectors, pool, threads)
        for done in sweep.compare():
            report(done, len(sweep.order))
    finally:
        pool.shutdown(cancel_futures=True)
    return sweep.lists()


class _Sweep:
    def __init__(self, vectors: Vectors, pool: Executor, threads: int) -> None:
        self.vectors, self.pool = vectors, pool
        self.width = 1 if vectors.correlates else LANES
        self.sum_type = np.float32 if _fits_float32(vectors) else np.float64
        order = np.argsort(-vectors.counts, kind="stable")
        self.starts, self.columns, self.values = self._renumbered_rows(order)
        entries = np.arange(len(self.columns), dtype=self.starts.dtype)
        tiles = entries, self.columns // self.width, self.starts
        self.tiles = csr_array(tiles, vectors.matrix.shape).tocsc()

        self.order = order[vectors.counts[order] >= (2 if vectors.correlates else 1)]
        self.precedence = len(order) - 1 - self.order
        self.squares = vectors.denominators[self.order]
        self.bars = np.zeros(len(self.order))
        # The spare last place takes whatever is pushed off a list.
        self.scores = np.zeros((threads, len(self.order), TOP + 1))
        self.ties = np.zeros(self.scores.shape, np.int64)
        self.idle: SimpleQueue[tuple[Array, Array, Array]] = SimpleQueue()
        for scores, ties in zip(self.scores, self.ties, strict=True):
            self.idle.put((_aligned_cells(len(self.order), self.sum_type), scores, ties))

    def compare(self) -> Iterator[int]:
        """Compare all pairs, and yield how many movies are done after each block."""
        blocks = range(0, len(self.order), self.width * TILES_PER_BLOCK)
        return self.pool.map(self._compare_block, blocks)

    def lists(self) -> Lists:
        scores, ties = np.hstack(list(self.scores)), np.hstack(list(self.ties))
        best = np.lexsort((-ties, -scores))[:, :TOP]
        scores, ties = np.take_along_axis(scores, best, 1), np.take_along_axis(ties, best, 1)
        lists = Lists.empty(self.vectors.movie_ids)
        candidates = lists.movie_ids[::-1][ties & 0xFFFFFFFF]
        lists.candidates[self.order] = np.where(scores > 0, candidates, NO_MOVIE)
        lists.scores[self.order] = scores
        return lists

    def _renumbered_rows(self, order: Array) -> tuple[Array, Array, Array]:
        matrix, numbers = self.vectors.matrix, order.argsort().astype(np.int32)
        starts = matrix.indptr
        columns = np.empty(matrix.nnz, np.uint16 if len(order) <= 2**16 else np.uint32)
        values = np.empty(matrix.nnz, matrix.dtype if self.sum_type is np.float32 else np.float64)

        def renumber(rows: tuple[int, int]) -> None:
            first, end = rows
            span = slice(starts[first], starts[end])
            parts = (
                matrix.data[span],
                numbers[matrix.indices[span]],
                starts[first : end + 1] - span.start,
            )
            # Transposing twice is the quickest way to sort each row.
            block = csr_array(parts, (end - first, len(order))).tocsc().tocsr()
            columns[span], values[span] = block.indices, block.data

        edges = {0, *starts.searchsorted(range(0, matrix.nnz, CHUNK)), matrix.shape[0]}
        list(self.pool.map(renumber, pairwise(sorted(edges))))
        return starts, columns, values

    def _compare_block(self, first: int) -> int:
        end = min(first + self.width * TILES_PER_BLOCK, len(self.order))
        space = self.idle.get()
        try:
            for movie in range(first, end, self.width):
                self._compare_tile(movie, min(movie + self.width, end), *space)
        finally:
            self.idle.put(space)
        return end

    def _compare_tile(self, first: int, end: int, cells: Array, scores: Array, ties: Array) -> None:
        tile, correlates = first // self.width, self.vectors.correlates
        span = slice(self.tiles.indptr[tile], self.tiles.indptr[tile + 1])
        kernels.add_tile(
            cells, np.zeros(LANES, self.sum_type), correlates, self.tiles.indices[span],
            self.tiles.data[span], self.starts, self.columns, self.values,
        )  # fmt: skip
        kernels.rank_tile(
            cells, first, end, correlates, self.vectors.damping,
            self.squares, self.precedence, scores, ties, self.bars,
        )  # fmt: skip


def _fits_float32(vectors: Vectors) -> bool:
    """Whether all sums are whole numbers that float32 holds exactly, and enough to matter."""
    if vectors.matrix.dtype.kind != "i" or vectors.matrix.nnz < WORTH_NARROWING:
        return False
    # By Cauchy–Schwarz, no sum exceeds the largest count or the largest sum of squares.
    return max(vectors.counts.max(), vectors.squares.max()) <= LARGEST_EXACT_FLOAT32


def _aligned_cells(count: int, dtype: type[np.floating[Any]]) -> Array:
    """Zeroed cells, none of which straddles two cache lines."""
    numbers = np.zeros(count * LANES + CACHE_LINE, dtype)
    skip = -numbers.ctypes.data % CACHE_LINE // numbers.itemsize
    return numbers[skip : skip + count * LANES].reshape(count, LANES)

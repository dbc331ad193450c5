"""Models that give each movie one dense vector, and compare movies by cosine."""

from abc import abstractmethod
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from threading import Lock

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from models_catalog.errors import InputError
from models_catalog.progress import Progress, silent
from models_catalog.similarity.best import keep_tile
from models_catalog.similarity.interface import SimilarityModel
from models_catalog.similarity.lists import NO_MOVIE, TOP, Lists, ids_at, positions_in
from models_catalog.similarity.neighbours import thread_count

TILE = 1024
PAIRS_PER_BLOCK = 512


class VectorModel(SimilarityModel):
    @abstractmethod
    def vectors(self) -> ArrayLike:
        """A row for each of `corpus.movies`. A row of zeros stands for an unknown movie."""

    def lists(self, progress: Progress = silent) -> Lists:
        return nearest(self.corpus.movie_ids, self.units, progress, above=0)

    def score(self, movie_ids: ArrayLike, candidate_ids: ArrayLike) -> NDArray[np.float64]:
        return cosines(self.corpus.movie_ids, self.units, movie_ids, candidate_ids)

    @cached_property
    def units(self) -> NDArray[np.float32]:
        vectors, movies = np.asarray(self.vectors(), np.float32), len(self.corpus.movie_ids)
        if vectors.ndim != 2 or len(vectors) != movies or not np.isfinite(vectors).all():
            raise InputError(
                f"{type(self).__name__}.vectors() must return a row of finite numbers for each of "
                f"the {movies:,} items. Its result has the shape {vectors.shape}."
            )
        return unit_rows(vectors)


def unit_rows(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 0)


def cosines(
    ids: NDArray[np.int32], units: NDArray[np.float32], firsts: ArrayLike, seconds: ArrayLike
) -> NDArray[np.float64]:
    """The cosine of each pair; NaN where an item has no row in `units`, or one of zeros."""
    first, second = positions_in(ids, firsts), positions_in(ids, seconds)
    scores = np.empty(len(first))
    for start in range(0, len(first), PAIRS_PER_BLOCK):
        span = slice(start, start + PAIRS_PER_BLOCK)
        scores[span] = np.einsum("ij,ij->i", units[first[span]], units[second[span]])
    # The extra place answers for position -1.
    known = np.append(units.any(axis=1), False)
    return np.where(known[first] & known[second], scores, np.nan)


def nearest(
    ids: NDArray[np.int32], units: NDArray[np.float32], progress: Progress, above: float = -np.inf
) -> Lists:
    """Every item's highest cosines, exactly. Ties go to the lower id.

    Cosines are symmetric, so only the tiles on and above the diagonal are multiplied out.
    """
    count, keeping = len(units), Lock()
    positions = np.full((count, TOP), NO_MOVIE, np.int32)
    scores, bars = np.full((count, TOP), above, np.float32), np.full(count, above, np.float32)

    def compare(left: int) -> None:
        columns = units[left : left + TILE].T
        for top in range(0, left + 1, TILE):
            tile = units[top : top + TILE] @ columns
            with keeping:
                keep_tile(positions, scores, bars, tile, top, left)

    pool, stripes = ThreadPoolExecutor(thread_count()), range(0, count, TILE)
    with threadpool_limits(1, "blas"):
        try:
            for done, _ in enumerate(pool.map(compare, stripes), 1):
                progress("Comparing vectors", done**2, len(stripes) ** 2)
        finally:
            pool.shutdown(cancel_futures=True)
    scores[positions == NO_MOVIE] = 0
    return Lists(ids, ids_at(ids, positions), scores.astype(np.float64))

"""Models that give each movie one dense vector, and compare movies by cosine."""

from abc import abstractmethod
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models_catalog.errors import InputError
from models_catalog.progress import Progress, silent
from models_catalog.similarity.interface import SimilarityModel
from models_catalog.similarity.lists import TOP, Lists, positions_in

ROWS_PER_BLOCK = 256
PAIRS_PER_BLOCK = 512
SAMPLE_STEP = 8


class VectorModel(SimilarityModel):
    @abstractmethod
    def vectors(self) -> ArrayLike:
        """A row for each of `corpus.movies`. A row of zeros stands for an unknown movie."""

    def lists(self, progress: Progress = silent) -> Lists:
        units, lists = self.units, Lists.empty(self.corpus.movie_ids)
        for start in range(0, len(units), ROWS_PER_BLOCK):
            progress("Comparing vectors", start, len(units))
            block = units[start : start + ROWS_PER_BLOCK] @ units.T
            for row, scores in enumerate(block, start):
                scores[row] = 0
                best = best_positions(scores)
                lists.candidates[row, : len(best)] = lists.movie_ids[best]
                lists.scores[row, : len(best)] = scores[best]
        return lists

    def score(self, movie_ids: ArrayLike, candidate_ids: ArrayLike) -> NDArray[np.float64]:
        units, ids = self.units, self.corpus.movie_ids
        first, second = positions_in(ids, movie_ids), positions_in(ids, candidate_ids)
        scores = np.empty(len(first))
        for start in range(0, len(first), PAIRS_PER_BLOCK):
            span = slice(start, start + PAIRS_PER_BLOCK)
            scores[span] = np.einsum("ij,ij->i", units[first[span]], units[second[span]])
        # The extra place answers for position -1.
        known = np.append(units.any(axis=1), False)
        return np.where(known[first] & known[second], scores, np.nan)

    @cached_property
    def units(self) -> NDArray[np.float32]:
        vectors, movies = np.asarray(self.vectors(), np.float32), len(self.corpus.movie_ids)
        if vectors.ndim != 2 or len(vectors) != movies or not np.isfinite(vectors).all():
            raise InputError(
                f"{type(self).__name__}.vectors() must return a row of finite numbers for each of "
                f"the {movies:,} movies. Its result has the shape {vectors.shape}."
            )
        return unit_rows(vectors)


def unit_rows(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 0)


def best_positions(scores: NDArray[np.float32]) -> NDArray[np.intp]:
    """Where the `TOP` best positive scores are, best first. Ties go to the lower position."""
    # The best of a sample set a bar that the best of all must reach too.
    sample = scores[::SAMPLE_STEP]
    bar = np.partition(sample, -TOP)[-TOP] if len(sample) > TOP else 0
    found = np.flatnonzero(scores >= bar if bar > 0 else scores > 0)
    return found[np.argsort(-scores[found], kind="stable")[:TOP]]

"""The models that compare movies by their ratings."""

from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from models_catalog.progress import Progress, silent
from models_catalog.similarity.interface import SimilarityModel
from models_catalog.similarity.lists import Lists
from models_catalog.similarity.neighbours import neighbours
from models_catalog.similarity.vectors import Vectors, chunks

MOST_DECIMALS = 4


class RatingModel(SimilarityModel):
    fields = ("ratings",)

    def lists(self, progress: Progress = silent) -> Lists:
        return neighbours(self._vectors, partial(progress, "Comparing ratings"))

    def score(self, movie_ids: ArrayLike, candidate_ids: ArrayLike) -> NDArray[np.float64]:
        return self._vectors.score(movie_ids, candidate_ids)

    @cached_property
    def _vectors(self) -> Vectors:
        ratings, measure = self.corpus.ratings, self.parameters["measure"]
        values = rescaled(ratings.values, centre=measure == "pearson")
        shape = len(ratings.user_ids), len(ratings.movie_ids)
        matrix = csr_array((values, ratings.columns, ratings.starts.astype(np.int32)), shape)
        return Vectors(ratings.movie_ids, matrix, measure, float(self.parameters.get("damping", 0)))


class Cosine(RatingModel):
    """Cosine of raw rating columns, with norms over all of each movie's raters."""

    parameters = {"measure": "cosine"}


class Pearson(RatingModel):
    """Pearson's correlation over co-raters only, their means included."""

    parameters = {"measure": "pearson"}


class ShrunkPearson(RatingModel):
    """Pearson's correlation times n / (n + damping), for n co-raters (Koren, KDD 2008)."""

    parameters = {"measure": "pearson", "damping": 100}


def rescaled(values: NDArray[np.float32], *, centre: bool) -> NDArray[Any]:
    """The ratings as small whole numbers, whose sums are exact, if their scale allows it.

    Neither measure changes when ratings are multiplied, nor Pearson's when they are shifted.
    """
    if len(values) == 0:
        return values
    distinct = [np.unique(values[chunk]) for chunk in chunks(len(values))]
    levels = np.unique(np.hstack(distinct)).astype(np.float64)
    middle = len(levels) // 2
    for scale in 10.0 ** np.arange(MOST_DECIMALS + 1):
        whole = np.rint(levels * scale)
        if np.abs(whole).max() < 2**31 and ((whole / scale).astype(np.float32) == levels).all():
            break
    else:
        return values.astype(np.float64) - centre * levels[middle]
    origin = centre * whole[middle]
    unit = max(np.gcd.reduce((whole - origin).astype(np.int64)), 1)
    largest = int(np.abs(whole - origin).max() / unit)
    result = np.empty(len(values), np.min_scalar_type(-largest - 1))
    for chunk in chunks(len(values)):
        result[chunk] = (np.rint(values[chunk] * scale) - origin) / unit
    return result

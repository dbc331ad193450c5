"""The model that compares movies by their metadata."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from itertools import count
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, vstack

from models_catalog.progress import Progress, silent
from models_catalog.similarity.interface import Corpus, SimilarityModel
from models_catalog.similarity.lists import Lists
from models_catalog.similarity.neighbours import neighbours
from models_catalog.similarity.vectors import Vectors
from models_catalog.similarity.words import (
    ProperNouns,
    fold,
    split_any_script,
    split_words,
    word_term,
)

WEIGHTS = {
    "title": 0.25,
    "genres": 0.2,
    "cast": 0.2,
    "writers": 0.15,
    "directors": 0.1,
    "plot": 0.1,
}
# For an owner's titles, categories and text, of which nothing says that one matters more.
OWN_WEIGHTS = {"title": 1.0, "genres": 1.0, "plot": 1.0}


class TfIdf(SimilarityModel):
    """The weighted sum, over fields, of the dot products of unit-length TF-IDF vectors.

    A field that no movie has gives up its weight to the others, in proportion.
    """

    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus)
        self._is_own = any(movie.get("key") for movie in corpus.movies)
        weights = OWN_WEIGHTS if self._is_own else WEIGHTS
        self.fields = tuple(weights)
        had = {field: weights[field] for field in weights if corpus.count_with(field)} or weights
        total = round(sum(had.values()), 10)
        self.parameters = {"weights": {field: weight / total for field, weight in had.items()}}

    def lists(self, progress: Progress = silent) -> Lists:
        return neighbours(self._vectors, partial(progress, "Comparing metadata"))

    def score(self, movie_ids: ArrayLike, candidate_ids: ArrayLike) -> NDArray[np.float64]:
        return self._vectors.score(movie_ids, candidate_ids)

    def field_scores(
        self, movie_ids: ArrayLike, candidate_ids: ArrayLike
    ) -> dict[str, NDArray[np.float64]]:
        """Each field's own score for each pair, before weighting; zero where a field is empty."""
        return {
            field: Vectors(self.corpus.movie_ids, matrix, "dot").score(movie_ids, candidate_ids)
            for field, matrix in self._fields.items()
        }

    @cached_property
    def _vectors(self) -> Vectors:
        weights = self.parameters["weights"]
        blocks = [sqrt(weight) * self._fields[field] for field, weight in weights.items()]
        return Vectors(self.corpus.movie_ids, vstack(blocks, format="csr"), "dot")

    @cached_property
    def _fields(self) -> dict[str, csr_array]:
        return {field: weighted(self._counts(field)) for field in WEIGHTS}

    def _counts(self, field: str) -> csr_array:
        values: list[Any] = ["" if m.get("retired") else m[field] for m in self.corpus.movies]
        # In an owner's text, a name such as a brand is as telling as any other word.
        if self._is_own and field in ("title", "plot"):
            return term_counts(map(split_any_script, values), word_term)
        if field == "title":
            return term_counts(map(split_words, values), word_term)
        if field == "plot":
            return term_counts(map(ProperNouns(values).remove, values), word_term)
        return term_counts(values, fold)


def term_counts(movies: Iterable[Sequence[str]], term_of: Callable[[str], str]) -> csr_array:
    """Terms by movies: how often each movie uses each term. The empty term is left out."""
    spellings: defaultdict[str, int] = defaultdict(count().__next__)
    used, lengths = array("i"), []
    for words in movies:
        used.extend(map(spellings.__getitem__, words))
        lengths.append(len(words))
    terms = defaultdict(count(1).__next__, {"": 0})
    rows = np.array([terms[term_of(spelling)] for spelling in spellings], np.int32)[used]
    columns = np.arange(len(lengths), dtype=np.int32).repeat(lengths)
    return csr_array((np.ones(len(rows)), (rows, columns)), (len(terms), len(lengths)))[1:]


def weighted(counts: csr_array) -> csr_array:
    """Counts times smoothed inverse document frequency, with columns of unit length."""
    movies, frequencies = counts.shape[1], np.diff(counts.indptr)
    values = counts.data * (1 + np.log((1 + movies) / (1 + frequencies))).repeat(frequencies)
    values /= np.sqrt(np.bincount(counts.indices, values * values))[counts.indices]
    return csr_array((values, counts.indices, counts.indptr), counts.shape)

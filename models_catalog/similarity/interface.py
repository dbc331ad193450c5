"""What a similarity model is given, and what it gives back. Free of Django."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from models_catalog.progress import Progress, silent
from models_catalog.ratings import Ratings
from models_catalog.similarity.lists import Lists

MovieRows = Sequence[Mapping[str, Any]]


class Corpus:
    """The catalogue as models see it. Each part is loaded once, when a model first asks."""

    def __init__(self, movies: Callable[[], MovieRows], ratings: Callable[[], Ratings]) -> None:
        self._load_movies, self._load_ratings = movies, ratings

    @cached_property
    def movies(self) -> MovieRows:
        """Each movie's fields by name (`id`, `title`, `genres`, `plot`…), in ascending id order."""
        return self._load_movies()

    @cached_property
    def movie_ids(self) -> NDArray[np.int32]:
        return np.array([movie["id"] for movie in self.movies], np.int32)

    @cached_property
    def ratings(self) -> Ratings:
        return self._load_ratings()

    def count_with(self, field: str) -> int:
        """How many movies have this field, or any "ratings"."""
        if field == "ratings":
            return int(np.count_nonzero(self.ratings.counts_and_sums()[0]))
        return sum(bool(movie[field]) and not movie.get("retired") for movie in self.movies)


class SimilarityModel(ABC):
    # Recorded with each build, as JSON.
    parameters: Mapping[str, Any] = {}
    # The movies' fields that it reads, or "ratings". A build records how many movies had each.
    fields: Sequence[str] = ()

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus

    @abstractmethod
    def lists(self, progress: Progress = silent) -> Lists:
        """Each movie's best candidates, never the movie itself."""


@runtime_checkable
class ScoresPairs(Protocol):
    """A model that can also score pairs outside its lists."""

    def score(self, movie_ids: ArrayLike, candidate_ids: ArrayLike) -> NDArray[np.float64]:
        """The score of each pair, as a list would give it; NaN where there is none."""

"""What is known of each movie apart from its ratings, as arrays with a row per movie."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MPAA = ("G", "PG", "PG-13", "R", "X", "NC-17")
NO_TAG = -1

Tags = NDArray[np.int32]
Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Features:
    """An unknown number is NaN. Tags number the distinct names, and are padded with NO_TAG."""

    movie_ids: NDArray[np.int32]
    genres: Tags
    directors: Tags
    writers: Tags
    cast: Tags
    countries: Tags
    mpaa: Tags
    # By tag. Directors are folded, for searching.
    genre_names: NDArray[np.str_]
    director_names: NDArray[np.str_]
    # Four of the paper's features. All but the length, in minutes, run from 0 to 1.
    critic: Floats
    award: Floats
    length: Floats
    origin: Floats
    # Year, critic score, length, revenue and nominations as standard scores; 0 where unknown.
    scores: Floats

    def paper_numbers(self, movies: NDArray[np.integer]) -> Floats:
        columns = (self.critic, self.award, self.length, self.origin)
        return np.column_stack([column[movies] for column in columns])

    def complete(self, movies: NDArray[np.integer]) -> NDArray[np.bool_]:
        """Whether all seven of the paper's features are known."""
        tags = np.column_stack([t[movies, 0] for t in (self.genres, self.mpaa, self.directors)])
        return (tags != NO_TAG).all(axis=1) & np.isfinite(self.paper_numbers(movies)).all(axis=1)


def tag_weights(tags: Tags) -> Floats:
    """The weight of each slot that gives every movie's tags unit length."""
    present = (tags != NO_TAG).astype(np.float32)
    return present / np.sqrt(present.sum(axis=1, keepdims=True).clip(1))

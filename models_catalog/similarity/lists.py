"""What every similarity model produces."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

TOP = 20
NO_MOVIE = -1


@dataclass(frozen=True)
class Lists:
    """Row `i` holds the candidates for `movie_ids[i]`, best first, padded with `NO_MOVIE`.

    `movie_ids` ascends; `candidates` (movie ids) and `scores` have `TOP` columns.
    """

    movie_ids: NDArray[np.int32]
    candidates: NDArray[np.int32]
    scores: NDArray[np.float64]

    @property
    def lengths(self) -> NDArray[np.int64]:
        return (self.candidates != NO_MOVIE).sum(axis=1)

    def of(self, movie_id: int) -> list[tuple[int, float]]:
        """One movie's candidates with their scores; empty if it has none."""
        row = int(self.movie_ids.searchsorted(movie_id))
        if row == len(self.movie_ids) or self.movie_ids[row] != movie_id:
            return []
        pairs = zip(self.candidates[row].tolist(), self.scores[row].tolist(), strict=True)
        return [pair for pair in pairs if pair[0] != NO_MOVIE]

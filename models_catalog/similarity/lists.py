"""What every similarity model produces."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

TOP = 20
NO_MOVIE = -1
ROWS_PER_BLOCK = 8192


def positions_in(ascending: NDArray[np.int32], ids: ArrayLike) -> NDArray[np.int64]:
    """Where each id stands in `ascending`; -1 for one that is not there."""
    wanted = np.asarray(ids, np.int64)
    return np.where(np.isin(wanted, ascending), ascending.searchsorted(wanted), -1)


def ids_at(ids: NDArray[np.int32], positions: NDArray[np.int32]) -> NDArray[np.int32]:
    """The id at each position; `NO_MOVIE` for -1."""
    return np.append(ids, np.int32(NO_MOVIE))[positions]


@dataclass(frozen=True)
class Lists:
    """Row `i` holds the candidates for `movie_ids[i]`, best first, padded with `NO_MOVIE`.

    `movie_ids` ascends; `candidates` (movie ids) and `scores` have `TOP` columns.
    """

    movie_ids: NDArray[np.int32]
    candidates: NDArray[np.int32]
    scores: NDArray[np.float64]

    @classmethod
    def empty(cls, movie_ids: NDArray[np.int32]) -> "Lists":
        shape = len(movie_ids), TOP
        return cls(movie_ids, np.full(shape, NO_MOVIE, np.int32), np.zeros(shape))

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

    def rows(self, movie_ids: ArrayLike) -> NDArray[np.int32]:
        """The candidates of these movies, all `NO_MOVIE` for one that has no list."""
        rows = positions_in(self.movie_ids, movie_ids)
        candidates = np.full((len(rows), TOP), NO_MOVIE, np.int32)
        candidates[rows >= 0] = self.candidates[rows[rows >= 0]]
        return candidates

    def overlap(self, other: "Lists") -> float | None:
        """The share of these pairs that `other` holds too, where it has a list."""
        shared = pairs = 0
        for start in range(0, len(self.movie_ids), ROWS_PER_BLOCK):
            span = slice(start, start + ROWS_PER_BLOCK)
            ours, theirs = self.candidates[span], other.rows(self.movie_ids[span])
            counts = (ours != NO_MOVIE) & (theirs != NO_MOVIE).any(axis=1, keepdims=True)
            shared += int((ours[:, :, None] == theirs[:, None, :]).any(axis=2)[counts].sum())
            pairs += int(counts.sum())
        return shared / pairs if pairs else None

"""The ratings matrix, as plain arrays."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

# NumPy widens what it counts or indexes by to 64 bits, so large inputs go through it in blocks.
BLOCK = 1 << 20
FEWEST_STARS, MOST_STARS = 0.5, 5.0


@dataclass(frozen=True)
class Ratings:
    """Users by movies in compressed sparse rows, with at most one rating per user and movie.

    User `u` rated `columns[starts[u]:starts[u + 1]]`, in ascending order. A column is a position
    in `movie_ids`, which holds every movie of the release, rated or not. Both id arrays ascend.
    """

    user_ids: NDArray[np.int64]
    movie_ids: NDArray[np.int32]
    starts: NDArray[np.int64]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]

    @classmethod
    def from_triples(
        cls,
        user_ids: ArrayLike,
        movie_ids: ArrayLike,
        values: ArrayLike,
        all_movie_ids: ArrayLike,
        *,
        add_repeats: bool = False,
    ) -> "Ratings":
        """Build the matrix from ratings in any order. A repeated pair keeps its last or sum."""
        catalogue = np.unique(np.asarray(all_movie_ids, np.int32))
        users, columns = np.asarray(user_ids, np.int64), _positions(movie_ids, catalogue)
        stars = np.asarray(values, np.float32)
        # MovieLens's CSV files come sorted, which saves most of the time and memory.
        same_user = users[1:] == users[:-1]
        if not ((users[1:] > users[:-1]) | same_user & (columns[1:] > columns[:-1])).all():
            order, is_last = _sorted_pairs(users, columns, len(catalogue))
            if add_repeats:
                stars = np.add.reduceat(stars[order], np.flatnonzero(np.roll(is_last, 1)))
            order = order[is_last]
            users, columns = users[order], columns[order]
            stars = stars if add_repeats else stars[order]
        firsts = np.flatnonzero(np.append(True, users[1:] != users[:-1])[: len(users)])
        return cls(users[firsts], catalogue, np.append(firsts, len(users)), columns, stars)

    def without_movies(self, movie_ids: Collection[int]) -> "Ratings":
        """Without these movies and their ratings, nor the users who rated nothing else."""
        if not movie_ids:
            return self
        stays = ~np.isin(self.movie_ids, list(movie_ids))
        kept = stays[self.columns]
        starts = self.starts - np.searchsorted(np.flatnonzero(~kept), self.starts)
        has_ratings = np.diff(starts) > 0
        new_columns = (np.cumsum(stays) - 1).astype(np.int32)
        return Ratings(
            self.user_ids[has_ratings],
            self.movie_ids[stays],
            starts[np.append(has_ratings, True)],
            new_columns[self.columns[kept]],
            self.values[kept],
        )

    def other_scale(self) -> tuple[float, float] | None:
        """The lowest and the highest rating, unless all of them fit the scale of stars."""
        if not len(self.values):
            return None
        low, high = float(self.values.min()), float(self.values.max())
        return None if low >= FEWEST_STARS and high <= MOST_STARS else (low, high)

    def as_stars(self) -> "Ratings":
        """With another scale, such as 0 to 100, mapped linearly onto that of stars."""
        if (scale := self.other_scale()) is None:
            return self
        low, high = scale
        below_best = (high - self.values) * (MOST_STARS - FEWEST_STARS) / (high - low or 1)
        return replace(self, values=(MOST_STARS - below_best).astype(np.float32, copy=False))

    def counts_and_sums(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The number and the sum of each movie's ratings, in the order of `movie_ids`."""
        size = len(self.movie_ids)
        counts, sums = np.zeros(size, np.int64), np.zeros(size)
        for start in range(0, len(self.columns), BLOCK):
            columns = self.columns[start : start + BLOCK]
            counts += np.bincount(columns, minlength=size)
            sums += np.bincount(columns, self.values[start : start + BLOCK], size)
        return counts, sums


def _positions(movie_ids: ArrayLike, catalogue: NDArray[np.int32]) -> NDArray[np.int32]:
    ids = np.asarray(movie_ids, np.int32)
    # A table no larger than the ratings themselves is several times as fast as searching.
    dense = len(catalogue) and catalogue[-1] < len(ids)
    table = np.searchsorted(catalogue, np.arange(catalogue[-1] + 1)) if dense else None
    positions = np.empty_like(ids)
    for start in range(0, len(ids), BLOCK):
        block = ids[start : start + BLOCK]
        at = np.searchsorted(catalogue, block) if table is None else table.take(block, mode="clip")
        if (catalogue.take(at, mode="clip") != block).any():
            raise ValueError("A rated movie is not among all_movie_ids.")
        positions[start : start + BLOCK] = at
    return positions


def _sorted_pairs(
    users: NDArray[np.int64], columns: NDArray[np.int32], width: int
) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The order that sorts the pairs, and in that order, which is the last of its kind."""
    small = 0 <= users.min() <= users.max() < 2**31
    pairs = users.copy() if small else np.searchsorted(np.unique(users), users)
    pairs *= width
    pairs += columns
    order = np.argsort(pairs, kind="stable")
    pairs.sort()
    return order, np.append(pairs[1:] != pairs[:-1], True)

"""The ratings matrix, as plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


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

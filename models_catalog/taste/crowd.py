"""What other people's ratings say of each movie, in a form that is quick to use."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models_catalog.ratings import MOST_STARS
from models_catalog.taste.features import Floats

# Stars from which someone counts as liking a movie, and up to which as disliking it.
LIKED, DISLIKED = 4, 2
INDIFFERENT = 2.5
# The number of ratings that says as much about a movie as its features do.
FEATURE_WORTH = 8


@dataclass(frozen=True)
class Crowd:
    """Arrays with a row per movie, in the order of `Features`."""

    counts: NDArray[np.int64]
    # Stars from an average viewer: `expected` going by features alone, `quality` by ratings too.
    expected: Floats
    quality: Floats
    # Factors whose dot product says whether the same people rated two movies above or below their
    # own average, and whether the same people saw and enjoyed them. Rare movies have short ones.
    agreement: Floats
    audience: Floats
    # Factors whose dot product says how well enthusiasm for one movie foretells it for another.
    choice: Floats
    # A bit for each user on the panel.
    raters: NDArray[np.uint8]
    fans: NDArray[np.uint8]
    # Whether the panel is only a sample of the users, as an array so that it can be stored.
    sampled: NDArray[np.bool_]

    def affinity(self, rated: NDArray[np.integer], stars: Floats) -> Floats:
        """For every movie but those rated, the enthusiasm that a ridge regression expects.

        This is Steck's EASE at low rank. The division takes each movie out of its own regression.
        """
        taste = enthusiasm(stars) @ self.choice[rated]
        return self.choice @ taste / (1 - np.einsum("ij,ij->i", self.choice, self.choice))

    def shared_fans(
        self, movie: int, others: NDArray[np.integer]
    ) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
        """Of each other movie's fans: how many liked `movie`, and how many rated it."""
        fans = self.fans[others]
        liked, rated = (
            np.bitwise_count(fans & bits[movie]).sum(axis=1) for bits in (self.fans, self.raters)
        )
        return liked, rated


def enthusiasm(stars: Floats) -> Floats:
    """From 0 for a movie that left someone cold, as for one never seen, to 1 for five stars."""
    return ((stars - INDIFFERENT) / (MOST_STARS - INDIFFERENT)).clip(0).astype(np.float32)


def popularity(counts: NDArray[np.int64]) -> Floats:
    """The logarithm of a movie's number of ratings, on one scale for releases of every size."""
    return (5 * np.log1p(counts) / np.log1p(counts.max(initial=1)) - 2).astype(np.float32)

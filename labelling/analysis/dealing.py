"""Which candidates a participant judges, and in what order. docs/method.md gives the reasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from random import Random

import numpy as np

from labelling.analysis.stats.counts import Array
from models_catalog.similarity.lists import Lists

MIN_DEPTH = 5
DECK_SIZE = 20
PARTICIPANTS_PER_DECK = 3
# The Random shelf draws from this many of the most rated movies.
WELL_KNOWN = 200


@dataclass(frozen=True)
class Pool:
    """Every distinct candidate for one movie, with its rank in each model's list (0 if absent)."""

    depth: int
    ranks: dict[int, bytes]

    @property
    def chance(self) -> float:
        """Of each candidate being in a deck."""
        return min(DECK_SIZE / len(self.ranks), 1)


@dataclass(frozen=True)
class Pools:
    """What some models' lists offer, for a fixed set of movies or, without one, for all."""

    lists: Mapping[str, Lists]
    fixed_movies: Sequence[int] = ()

    def of(self, movie: int) -> Pool:
        """Empty for a movie that is not playable."""
        if self.fixed_movies and movie not in self.fixed_movies:
            return Pool(0, {})
        return pool_lists([[id for id, _ in lists.of(movie)] for lists in self.lists.values()])

    @cached_property
    def playable(self) -> Array:
        """The ascending ids of the movies for which every model has enough candidates."""
        return reduce(np.intersect1d, map(self.covered_by, self.lists))

    def covered_by(self, model: str) -> Array:
        covered = self.lists[model].movie_ids[self.lists[model].lengths >= MIN_DEPTH]
        return covered[np.isin(covered, self.fixed_movies)] if self.fixed_movies else covered


def pool_lists(lists: Sequence[Sequence[int]]) -> Pool:
    """Cut the lists to the shortest and pool them. Too short a list leaves the pool empty."""
    depth = min(map(len, lists))
    if depth < MIN_DEPTH:
        return Pool(0, {})
    ranks: dict[int, bytearray] = {}
    for model, candidates in enumerate(lists):
        for rank, candidate in enumerate(candidates[:depth], start=1):
            ranks.setdefault(candidate, bytearray(len(lists)))[model] = rank
    return Pool(depth, {candidate: bytes(row) for candidate, row in ranks.items()})


def draw_deck(pool: Pool, rng: Random) -> list[int]:
    """Draw up to `DECK_SIZE` candidates, each with the same chance, balanced among the models.

    Candidates are lined up by the set of models that propose them and picked at even steps from
    a random start, so each such group gets its proportional share to within one card.
    """
    line = shuffled(list(pool.ranks), rng)
    if len(line) <= DECK_SIZE:
        return line
    line.sort(key=lambda candidate: [rank > 0 for rank in pool.ranks[candidate]])
    start = rng.randrange(len(line))
    return [line[(start + pick * len(line)) // DECK_SIZE] for pick in range(DECK_SIZE)]


def shuffled(candidates: list[int], rng: Random) -> list[int]:
    """One participant's order. It is uniform because people stop early, and it hides the groups."""
    return rng.sample(candidates, len(candidates))

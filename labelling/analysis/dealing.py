"""Which candidates a participant judges, and in what order. docs/method.md gives the reasons."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from random import Random

import numpy as np

from labelling.analysis.choosing import REPEATS
from labelling.analysis.stats.counts import Array
from models_catalog.similarity.lists import TOP, Lists

MIN_DEPTH = 5
DECK_SIZE = 20
PARTICIPANTS_PER_DECK = 3
# Where a study has contenders, a pair on which they differ is this many times as likely as another.
FOCUS = 12
# A focused deck is shorter where they hardly differ, but still more than fills the board.
LEAST_CARDS = 12
# The Random shelf draws from this many of the most rated movies.
WELL_KNOWN = 200


@dataclass(frozen=True)
class Pool:
    """Every distinct candidate for one movie, with its rank in each model's list (0 if absent)."""

    depth: int
    ranks: dict[int, bytes]

    @cached_property
    def groups(self) -> dict[tuple[bool, ...], list[int]]:
        """The candidates, by which of the models propose them."""
        groups: dict[tuple[bool, ...], list[int]] = {}
        for candidate, ranks in self.ranks.items():
            groups.setdefault(tuple(rank > 0 for rank in ranks), []).append(candidate)
        return dict(sorted(groups.items()))

    def chances(self, contenders: Sequence[int] | None) -> list[float]:
        """For each group, that of one of its candidates being in a deck. It is never zero."""
        sizes, total = list(map(len, self.groups.values())), len(self.ranks)
        if contenders is None:
            return [min(DECK_SIZE / total, 1)] * len(sizes)
        differ = [len({proposed[m] for m in contenders}) > 1 for proposed in self.groups]
        telling = sum(size for size, differs in zip(sizes, differ, strict=True) if differs)
        demand = telling + (total - telling) / FOCUS
        cards = min(max(round(demand), LEAST_CARDS), DECK_SIZE, total)
        high = min(cards / demand, 1)
        low = (cards - high * telling) / max(total - telling, 1)
        return [high if differs else low for differs in differ]

    def chance_of_each(self, contenders: Sequence[int] | None) -> dict[int, float]:
        groups = zip(self.groups.values(), self.chances(contenders), strict=True)
        return {candidate: chance for group, chance in groups for candidate in group}


@dataclass(frozen=True)
class Pools:
    """What some models' lists offer, for a fixed set of movies or, without one, for all."""

    lists: Mapping[str, Lists]
    fixed_movies: Sequence[int] = ()
    depth: int | None = None

    def of(self, movie: int) -> Pool:
        """Empty for a movie that is not playable."""
        if self.fixed_movies and movie not in self.fixed_movies:
            return Pool(0, {})
        lists = [[id for id, _ in lists.of(movie)] for lists in self.lists.values()]
        return pool_lists(lists, self.depth)

    @cached_property
    def playable(self) -> Array:
        """The ascending ids of the movies for which every model has enough candidates."""
        return reduce(np.intersect1d, map(self.covered_by, self.lists))

    @property
    def least(self) -> int:
        return self.depth or MIN_DEPTH

    def covered_by(self, model: str) -> Array:
        covered = self.lists[model].movie_ids[self.lists[model].lengths >= self.least]
        return covered[np.isin(covered, self.fixed_movies)] if self.fixed_movies else covered


def pool_lists(lists: Sequence[Sequence[int]], depth: int | None = None) -> Pool:
    """Cut the lists to `depth`, or else to the shortest. Too short a list leaves the pool empty."""
    shortest = min(map(len, lists))
    if shortest < (depth or MIN_DEPTH):
        return Pool(0, {})
    depth = depth or shortest
    ranks: dict[int, bytearray] = {}
    for model, candidates in enumerate(lists):
        for rank, candidate in enumerate(candidates[:depth], start=1):
            ranks.setdefault(candidate, bytearray(len(lists)))[model] = rank
    return Pool(depth, {candidate: bytes(row) for candidate, row in ranks.items()})


def draw_deck(pool: Pool, rng: Random, contenders: Sequence[int] | None = None) -> dict[int, float]:
    """Up to `DECK_SIZE` candidates, each with its chance. Without contenders, those are equal.

    The groups are lined up and picked from at even steps from a random start, so each gets its
    share to within one card.
    """
    deck: dict[int, float] = {}
    # Kept off the ends, where rounding could add or drop a card.
    reach = rng.uniform(1e-9, 1 - 1e-9)
    for group, chance in zip(pool.groups.values(), pool.chances(contenders), strict=True):
        before, reach = reach, reach + chance * len(group)
        deck |= dict.fromkeys(rng.sample(group, int(reach) - int(before)), chance)
    return deck


def is_reused(uses: int, contenders: Sequence[int] | None, repeats: Callable[[], int]) -> bool:
    """Whether a deck that has had these uses serves again. `repeats` counts the study's so far."""
    if contenders is None:
        return 0 < uses < PARTICIPANTS_PER_DECK
    return uses == 1 and repeats() < REPEATS


def weights_of(chance: Array, depth: Array) -> Array:
    """Undo unequal chances, so that every task stands for the whole of its movie's lists."""
    return TOP / (chance * depth)


def shuffled(candidates: Iterable[int], rng: Random) -> list[int]:
    """One participant's order. It is uniform because people stop early, and it hides the groups."""
    order = list(candidates)
    rng.shuffle(order)
    return order

"""A made-up population whose true precisions are known. Free of Django.

A person finds a pair similar when its appeal, plus their own and the movie's normal deviations,
is above zero. Averaging over those deviations has a closed form, which gives the truth without
dealing a card or estimating anything.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from labelling.analysis.dealing import Pool
from labelling.analysis.plan import FREE
from labelling.analysis.stats.counts import Array
from labelling.analysis.stats.ruling import Question
from models_catalog.errors import InputError

# Added to a pair's appeal: per further model that proposes it; for rank 1 over rank 20; for the
# best-known candidate over the most obscure.
SHARED_BONUS, TOP_BONUS, FAME_BONUS = 0.35, 0.6, 0.2
# The chances that the best-known and the most obscure candidate are skipped.
SKIP_FAMOUS, SKIP_OBSCURE = 0.01, 0.2


@dataclass(frozen=True)
class Spreads:
    """Standard deviations of what makes an answer differ from the pair's appeal."""

    strictness: float = 0.4  # of a participant
    difficulty: float = 0.45  # of a chosen movie
    taste: float = 0.15  # of a participant for one model's kind of candidate
    fit: float = 0.35  # of one model to one chosen movie
    pair: float = 0.7  # of a pair, the same for everyone
    whim: float = 0.7  # of a single answer


@dataclass(frozen=True)
class Judge:
    """A machine that sees what everyone shares of a pair's appeal, through noise."""

    noise: float = 0.55  # gives an AUC of about 0.8 against single answers
    favour: float = 0  # added to the last model's pairs


@dataclass(frozen=True)
class World:
    """From `movies` to `rows` there is an entry per movie, and from `movie` on, a row per pair."""

    names: list[str]
    question: Question
    choice: str
    picks: Array  # a participant picks one of these numbers of movies; repeats are dropped
    movies: list[int]  # the best-known first
    pools: list[Pool]
    fame: Array  # in proportion to which a free choice falls on the movie
    depth: Array
    rows: list[dict[int, int]]  # candidate id to its pair's row
    movie: Array  # a position in `movies`
    candidate: Array
    ranks: Array
    blend: Array  # (pairs, models): equal parts for the models that propose the pair
    skip_chance: Array
    appeal: Array
    spreads: Spreads
    judge: Judge | None

    @cached_property
    def cumulative(self) -> Array:
        return self.fame.cumsum()


def make_world(
    pools: Mapping[int, Pool],
    fame: Array,
    obscurity: Mapping[int, float],
    precisions: Mapping[str, float],
    tasks: int,
    question: Question,
    choice: str,
    spreads: Spreads,
    judge: Judge | None,
) -> World:
    """Set each model's appeal so that its true precision is the one given.

    `obscurity` runs from 0 for the best-known movie to 1.
    """
    sizes = [len(pool.ranks) for pool in pools.values()]
    candidates = [candidate for pool in pools.values() for candidate in pool.ranks]
    packed = b"".join(ranks for pool in pools.values() for ranks in pool.ranks.values())
    ranks = np.frombuffer(packed, np.uint8).reshape(len(candidates), -1)
    proposers = (ranks > 0).sum(axis=1)
    obscure = np.array([obscurity[candidate] for candidate in candidates])
    best_rank = np.where(ranks > 0, ranks, 255).min(axis=1)
    row = iter(range(len(candidates)))
    world = World(
        movies=list(pools),
        pools=list(pools.values()),
        names=list(precisions),
        question=question,
        choice=choice,
        spreads=spreads,
        judge=judge,
        fame=fame / fame.sum(),
        depth=np.array([pool.depth for pool in pools.values()]),
        picks=np.arange(tasks - tasks // 2, tasks + tasks // 2 + 1),
        rows=[{candidate: next(row) for candidate in pool.ranks} for pool in pools.values()],
        movie=np.repeat(np.arange(len(pools)), sizes),
        candidate=np.array(candidates),
        ranks=ranks,
        blend=(ranks > 0) / proposers[:, None],
        skip_chance=SKIP_FAMOUS + (SKIP_OBSCURE - SKIP_FAMOUS) * obscure**2,
        appeal=SHARED_BONUS * (proposers - 1)
        - TOP_BONUS * (best_rank - 1) / 19
        - FAME_BONUS * obscure,
    )
    _calibrate(world, np.array(list(precisions.values())))
    return world


def true_precisions(world: World) -> Array:
    """The chance that a random place in a model's cut list is judged similar, if not skipped.

    Each movie weighs as much as it is likely to be played, or all the same where the study spreads
    over them, whatever the size of its pool.
    """
    weights, spread = _weights(world), _spread(world)
    return ndtr(world.appeal / spread) @ weights


def _weights(world: World) -> Array:
    played = 1 - ((1 - world.fame[:, None]) ** world.picks).mean(axis=1)
    per_place = (played if world.choice == FREE else 1) / world.depth
    weights = (world.ranks > 0) * (per_place[world.movie] * (1 - world.skip_chance))[:, None]
    return weights / weights.sum(axis=0)


def _spread(world: World) -> Array:
    s = world.spreads
    common = s.strictness**2 + s.difficulty**2 + s.pair**2 + s.whim**2
    return np.sqrt(common + (s.taste**2 + s.fit**2) * (world.blend**2).sum(axis=1))


def _calibrate(world: World, targets: Array) -> None:
    """Newton's method on one offset per model, in bounded steps."""
    weights, spread = _weights(world), _spread(world)
    for _ in range(60):
        z = world.appeal / spread
        error = targets - ndtr(z) @ weights
        if abs(error).max() < 1e-9:
            return
        slope = np.exp(-(z**2) / 2) / (spread * np.sqrt(2 * np.pi))
        step = np.linalg.lstsq((weights.T * slope) @ world.blend, error)[0]
        world.appeal[:] += world.blend @ (step / max(1, abs(step).max()))
    raise InputError(
        "These models share too many pairs to have such different precisions. Bring them closer."
    )

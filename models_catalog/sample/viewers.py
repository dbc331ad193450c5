"""Simulated viewers, whose leanings decide both what they see and how they like it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

VIEWERS = 1200
SEED = 1
# How strongly a viewer's leaning toward each kind of trait sways them.
SWAY = {"audiences": 1.25, "genres": 1.15, "directors": 0.7, "cast": 0.4, "franchise": 0.8}
ERA_SWAY = 0.55
ERA_YEARS = 12
FAME_SWAY = 0.4
TYPICAL_SEEN, FEWEST_SEEN, MOST_SEEN = 45, 15, 220

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Profile:
    """What the simulation knows of a movie. `traits` has a list for each key of `SWAY`."""

    traits: dict[str, list[str]]
    year: int
    fame: int
    acclaim: int


def simulate_stars(movies: list[Profile]) -> Matrix:
    """Viewers by movies: 0.5 to 5 stars, or 0 where the viewer has not seen the movie."""
    rng = np.random.default_rng(SEED)
    affinity = _affinity(movies, rng)
    seen = _seen(affinity + FAME_SWAY * np.array([movie.fame for movie in movies]), rng)
    stars = (
        1.75
        + 0.36 * np.array([movie.acclaim for movie in movies])
        + 0.27 * affinity
        + rng.normal(0, 0.3, (VIEWERS, 1))  # Some viewers are kinder than others.
        + rng.normal(0, 0.55, affinity.shape)
    )
    return np.clip(np.round(stars * 2) / 2, 0.5, 5) * seen


def _affinity(movies: list[Profile], rng: np.random.Generator) -> Matrix:
    weights = [sway * _shares([m.traits[kind] for m in movies]) for kind, sway in SWAY.items()]
    weights.append(ERA_SWAY * _eras(np.array([movie.year for movie in movies])))
    traits = np.vstack(weights)
    return rng.standard_normal((VIEWERS, len(traits))) @ traits


def _shares(names_by_movie: list[list[str]]) -> Matrix:
    """Names by movies, at unit length, so that a long list sways no more than a short one."""
    rows = {name: row for row, name in enumerate(sorted(set().union(*names_by_movie)))}
    shares = np.zeros((len(rows), len(names_by_movie)))
    for column, names in enumerate(names_by_movie):
        for name in names:
            shares[rows[name], column] = len(names) ** -0.5
    return shares


def _eras(years: NDArray[np.int64]) -> Matrix:
    """Overlapping eras by movies, so that 1989 is as near to 1991 as to 1987."""
    middles = np.arange(years.min(), years.max() + ERA_YEARS, ERA_YEARS)
    nearness = np.exp(-(((years - middles[:, None]) / ERA_YEARS) ** 2))
    return nearness / np.linalg.norm(nearness, axis=0)


def _seen(appeal: Matrix, rng: np.random.Generator) -> NDArray[np.bool_]:
    counts = rng.lognormal(np.log(TYPICAL_SEEN), 0.7, (VIEWERS, 1)).clip(FEWEST_SEEN, MOST_SEEN)
    # Ranking with Gumbel noise draws movies without replacement, likelier the more they appeal.
    ranks = np.argsort(-(appeal + rng.gumbel(size=appeal.shape)), axis=1).argsort(axis=1)
    return ranks < counts

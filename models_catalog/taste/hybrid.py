"""The hybrid: a Gaussian process over movies, fitted to one person's ratings.

It starts from each movie's `quality`, which moves from what its features suggest to what its raters
say as their number grows. The person's departures from it then carry over to movies that are alike,
by audience or by features. Collaborative likeness fades for rarely rated movies, and a few ratings
move the prediction only a little, so each kind of evidence counts by how much of it there is.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models_catalog.taste.crowd import FEATURE_WORTH, Crowd, popularity
from models_catalog.taste.features import Features, Floats, Tags, tag_weights

Movies = NDArray[np.integer]

# Variances, in units of a rating's own noise, as benchmarks/fit_hybrid.py prints them.
WEIGHTS = {
    "generosity": 2.24, "directors": 0.43, "writers": 1.56, "cast": 1.79, "countries": 0.31,
    "mpaa": 0.17, "quality": 2.8, "expected": 0.71, "numbers": 0.31, "era": 0.54, "profile": 0.34,
    "genres": 0.48, "genres by profile": 0.53, "agreement": 0.47, "audience": 0.89, "niche": 2.16,
    "quality by niche": 0.37, "agreement by niche": 0.98,
}  # fmt: skip
RARITY_NOISE = 3.33
TYPICAL_STARS = 3.5


@dataclass(frozen=True)
class Hybrid:
    features: Features
    crowd: Crowd

    def predict(self, rated: Movies, stars: Floats, wanted: Movies) -> Floats:
        """The stars that someone who gave `stars` to `rated` would give to `wanted`, unclipped."""
        return self.crowd.quality[wanted] + self.likeness(wanted, rated) @ self.pull(rated, stars)

    def pull(self, rated: Movies, stars: Floats) -> Floats:
        """The stars that each rating adds to another movie's quality, per unit of likeness."""
        noise = np.diag(1 + RARITY_NOISE * self.rarity(rated))
        departures = stars - self.crowd.quality[rated]
        return np.linalg.solve(self.likeness(rated, rated) + noise, departures)

    def rarity(self, movies: Movies) -> Floats:
        """The share of a movie's quality that rests on its features, for lack of ratings."""
        return FEATURE_WORTH / (FEATURE_WORTH + self.crowd.counts[movies])

    def likeness(self, rows: Movies, columns: Movies) -> Floats:
        total = np.zeros((len(rows), len(columns)), np.float32)
        for name, kernel in self.kernels(rows, columns):
            total += WEIGHTS[name] * kernel
        return total

    def kernels(self, rows: Movies, columns: Movies) -> Iterator[tuple[str, Floats]]:
        """Each way in which two movies can be alike, as a matrix of `rows` by `columns`."""
        features, crowd = self.features, self.crowd
        yield "generosity", np.ones((len(rows), len(columns)), np.float32)
        for name in ("directors", "writers", "cast", "countries", "mpaa"):
            tags = getattr(features, name)
            yield name, _overlap(tags[rows], tags[columns])

        left, right = self._profile(rows), self._profile(columns)
        quality = np.outer(left[:, -1], right[:, -1]) / 9
        profile = np.exp(-_squared_distances(left, right) / 8)
        genres = _overlap(features.genres[rows], features.genres[columns])
        yield "quality", quality
        yield "expected", np.outer(*(crowd.expected[at] - TYPICAL_STARS for at in (rows, columns)))
        yield "numbers", left[:, :-1] @ right[:, :-1].T / 6
        yield "era", np.exp(-np.abs(left[:, :1] - right[:, 0]))
        yield "profile", profile
        yield "genres", genres
        yield "genres by profile", genres * profile

        agreement = crowd.agreement[rows] @ crowd.agreement[columns].T
        left, right = crowd.audience[rows], crowd.audience[columns]
        audience = left @ right.T
        cosine = audience / np.outer(_lengths(left), _lengths(right))
        # A movie that nobody has rated belongs to no niche.
        broad_niche = np.exp(2 * (cosine - 1)) * np.outer(left.any(axis=1), right.any(axis=1))
        yield "agreement", agreement
        yield "audience", audience
        yield "niche", broad_niche**2
        yield "quality by niche", quality * broad_niche
        yield "agreement by niche", agreement * broad_niche

    def _profile(self, movies: Movies) -> Floats:
        """Comparable numbers, with the year first and the quality last."""
        quality = 3 * (self.crowd.quality[movies] - TYPICAL_STARS)
        fame = popularity(self.crowd.counts)[movies]
        return np.column_stack([self.features.scores[movies], fame, quality])


def _overlap(rows: Tags, columns: Tags) -> Floats:
    """The cosine between each row's and each column's tags."""
    tags, slots = np.unique(columns, return_inverse=True)
    holders = np.zeros((len(tags), len(columns)), np.float32)
    holders[slots, np.arange(len(columns))[:, None]] = tag_weights(columns)
    total = np.zeros((len(rows), len(columns)), np.float32)
    for tag, weight in zip(rows.T, tag_weights(rows).T, strict=True):
        hits = np.flatnonzero(np.isin(tag, tags) & (weight > 0))
        total[hits] += weight[hits, None] * holders[np.searchsorted(tags, tag[hits])]
    return total


def _squared_distances(rows: Floats, columns: Floats) -> Floats:
    return (rows**2).sum(axis=1)[:, None] + (columns**2).sum(axis=1) - 2 * rows @ columns.T


def _lengths(factors: Floats) -> Floats:
    return np.linalg.norm(factors, axis=1).clip(1e-6)

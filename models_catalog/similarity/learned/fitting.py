"""Logistic regression in which no likeness can count against a pair, and its folds."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

Array = NDArray[Any]

# A fold's weights lose the pairs with either movie in it, so 20 folds train on about 90%.
FOLDS = 20
# A normal prior with a standard deviation of 1/4 on each standardised weight.
PENALTY = 16.0
# Keeps a signal that hardly varies among the labels from being blown up.
LEAST_SPREAD = 0.05


@dataclass(frozen=True)
class Fit:
    """log odds = intercept + weights · (signals - means). An unknown signal adds nothing."""

    intercept: float
    weights: list[float]
    means: list[float]

    @classmethod
    def to(cls, signals: Array, similar: Array, signed: Array, least_spread: float) -> Self:
        """`signals` has a row per pair. Only the columns marked `signed` may weigh negatively."""
        means = np.nansum(signals, axis=0) / np.maximum(np.isfinite(signals).sum(axis=0), 1)
        centred = np.nan_to_num(signals - means)
        spreads = np.maximum(spread(centred), least_spread)
        design = np.column_stack([np.ones(len(signals)), centred / spreads])
        # The intercept's slight penalty keeps it finite when all pairs have one answer.
        penalties = np.append(0.01, np.full(len(means), PENALTY))

        def loss(weights: Array) -> tuple[float, Array]:
            odds, pull = design @ weights, penalties * weights
            value = np.logaddexp(0, odds).sum() - odds @ similar + pull @ weights / 2
            return value, (expit(odds) - similar) @ design + pull

        bounds = [(None if free else 0, None) for free in (True, *signed)]
        found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
        return cls(float(found[0]), (found[1:] / spreads).tolist(), means.tolist())

    def probabilities(self, signals: Array) -> Array:
        return expit(self.intercept + np.nan_to_num(signals - self.means) @ self.weights)


def spread(centred: Array) -> Array:
    return np.sqrt(np.square(centred).sum(axis=0) / max(len(centred), 1))


def fold_of(movie_ids: Array, seed: int) -> Array:
    """Each movie's fold. It depends on the id alone, so it is the same in any file or study."""
    mixed = movie_ids.astype(np.uint64) + np.uint64((seed + 1) << 32)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(31)
    return (mixed % np.uint64(FOLDS)).astype(np.intp)


def training_rows(movie_ids: Array, candidate_ids: Array, seed: int) -> list[Array]:
    """For each fold, the pairs with neither movie in it. A pair and its mirror leave together."""
    first, second = fold_of(movie_ids, seed), fold_of(candidate_ids, seed)
    return [(first != fold) & (second != fold) for fold in range(FOLDS)]


def held_out(fits: list[Fit], signals: Array, movie_ids: Array, seed: int) -> Array:
    """Score each pair by the fit that saw no pair of its chosen movie."""
    scores, folds = np.empty(len(signals)), fold_of(movie_ids, seed)
    for fold, fit in enumerate(fits):
        scores[folds == fold] = fit.probabilities(signals[folds == fold])
    return scores

"""Answers counted by group. The last axis of every tally is (similar, not similar, skip)."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SIMILAR, NOT_SIMILAR, SKIP, BLANK = range(4)
# Clusters that a figure needs before it gets an interval.
MIN_CLUSTERS = 5


@dataclass(frozen=True)
class Table:
    """Arrays of equal length, one for each field of a subclass."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def take(self, rows: Array) -> Self:
        """The rows picked by a mask or by their numbers."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(**{name: a.take(rows, axis=0) for name, a in vars(self).items()})

    def __add__(self, other: Self) -> Self:
        columns = vars(self).items()
        return type(self)(**{name: np.concatenate([a, vars(other)[name]]) for name, a in columns})


@dataclass(frozen=True)
class Pairs(Table):
    """Distinct (chosen movie, candidate) pairs, each with its rank per model and its tally."""

    movie: Array
    candidate: Array
    ranks: Array
    counts: Array


def objects(values: Iterable[object]) -> Array:
    """A column of texts or lists."""
    return np.fromiter(values, object)


def tally(group: Array, answer: Array, groups: int) -> Array:
    """Count answers into an array of shape (groups, 3)."""
    return np.bincount(group * 3 + answer, minlength=groups * 3).reshape(groups, 3)


def tally_by_model(
    group: Array, answer: Array, ranks: Array, groups: int, weight: Array | None = None
) -> Array:
    """Shape (groups, models, 3). An answer counts for every model that ranks its pair."""
    cell, counts = group * 3 + answer, []
    for listed in (ranks > 0).T:
        weights = None if weight is None else weight.compress(listed)
        counts.append(np.bincount(cell.compress(listed), weights, groups * 3).reshape(groups, 3))
    return np.stack(counts, axis=1)


def sum_by(group: Array, values: Array, groups: int = 0) -> Array:
    """Add up the rows of `values` that share a group number."""
    groups = max(groups, int(group.max()) + 1 if len(group) else 0)
    columns = values.reshape(len(values), int(np.prod(values.shape[1:]))).T
    sums = np.stack([np.bincount(group, column, groups) for column in columns], axis=1)
    return sums.reshape(groups, *values.shape[1:]).astype(values.dtype)


def pair_keys(movie: Array, candidate: Array) -> Array:
    return np.asarray(movie.astype(np.int64) << 32 | candidate)


def number_pairs(movie: Array, candidate: Array) -> tuple[Array, Array]:
    """One row that holds each distinct pair, and every row's pair number."""
    keys = pair_keys(movie, candidate)
    distinct, number = np.unique(keys, return_inverse=True)
    example = np.empty(len(distinct), np.int64)
    example[number] = np.arange(len(keys))
    return example, number


def tally_pairs(movie: Array, candidate: Array, ranks: Array, answer: Array) -> Pairs:
    example, number = number_pairs(movie, candidate)
    counts = tally(number, answer, len(example))
    return Pairs(movie[example], candidate[example], ranks.take(example, axis=0), counts)


def majority(counts: Array) -> Array:
    """For each pair, 1 where more found it similar than not, -1 where fewer did, and else 0."""
    return np.sign(counts[:, SIMILAR] - counts[:, NOT_SIMILAR])


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def precision(counts: Array) -> float | None:
    return ratio(counts[SIMILAR], counts[SIMILAR] + counts[NOT_SIMILAR])

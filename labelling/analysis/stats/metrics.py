"""AUC, precision and nDCG on judged pairs, with 95% intervals clustered by chosen movie.

Each figure is kept with its influences: what each chosen movie adds to its error. Their squares
sum to its variance, which for AUC is DeLong's as Obuchowski (1997) extends it to clusters.
"""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from labelling.analysis.stats.counts import MIN_CLUSTERS, Array, Table
from labelling.analysis.stats.intervals import (
    ALPHA,
    Difference,
    Interval,
    effective_clusters,
    share_interval,
)


class JudgedPairs(Protocol):
    @property
    def movie(self) -> Array: ...
    @property
    def candidate(self) -> Array: ...
    @property
    def similar(self) -> Array: ...


@dataclass(frozen=True)
class Estimate:
    value: float | None = None
    influence: Array = field(default_factory=lambda: np.empty(0))
    # The effective number of chosen movies, and the number of cases, that it rests on.
    movies: float = 0
    cases: float = 0

    @property
    def interval(self) -> Interval | None:
        if self.value is None or self.movies < MIN_CLUSTERS:
            return None
        variance = _variance(self.influence, self.movies)
        return share_interval(self.value, variance, self.movies, self.cases)

    def lead_over(self, other: "Estimate", comparisons: int = 1) -> tuple[float, Interval | None]:
        """The difference from another model's figure on the same movies, with its interval."""
        assert self.value is not None and other.value is not None
        lead, movies = self.value - other.value, min(self.movies, other.movies)
        if movies < MIN_CLUSTERS:
            return lead, None
        variance = _variance(self.influence - other.influence, movies)
        # Bonferroni's correction makes all the comparisons hold at once.
        return lead, Difference(lead, variance, movies).interval(ALPHA / comparisons)


@dataclass(frozen=True)
class MarkedLists(Table):
    """A model's lists with what is known of each place: a row for each chosen movie."""

    candidates: Array
    listed: Array
    unjudged: Array
    similar: Array
    # How many of the movie's pairs are judged similar, in its list or not.
    findable: Array

    @property
    def lengths(self) -> Array:
        return np.asarray(self.listed.sum(axis=1))

    @property
    def judged(self) -> Array:
        return np.asarray(self.listed & ~self.unjudged)

    @property
    def discounts(self) -> Array:
        return np.asarray(1 / np.log2(np.arange(self.candidates.shape[1]) + 2))

    def ideal(self, findable: Array) -> Array:
        """The gain of the best list when so many pairs are similar; NaN when none is."""
        return np.append(np.nan, self.discounts.cumsum()).take(findable, mode="clip")


def auc(judged: JudgedPairs, scores: Array) -> Estimate:
    """The chance that a similar pair outscores one that is not. A pair with no score ranks last."""
    scores, similar = np.where(np.isnan(scores), -np.inf, scores), judged.similar
    yes, no = scores[similar], scores[~similar]
    if not (len(yes) and len(no)):
        return Estimate()
    wins, losses = _share_below(yes, no), _share_below(no, yes)
    value, error = float(wins.mean()), np.empty(len(scores))
    error[similar], error[~similar] = (wins - value) / len(yes), (1 - losses - value) / len(no)
    movie = np.unique(judged.movie, return_inverse=True)[1]
    movies = min(
        float(effective_clusters(np.bincount(movie[side]))) for side in (similar, ~similar)
    )
    return Estimate(value, np.bincount(movie, error), movies, len(yes) * len(no))


def mark_lists(judged: JudgedPairs, candidates: Array) -> MarkedLists:
    """`candidates` has a row for each chosen movie, by ascending id, padded with negative ids."""
    movie = np.unique(judged.movie, return_inverse=True)[1]
    pair, place = (candidates[movie] == judged.candidate[:, None]).nonzero()
    known, similar = np.zeros((2, *candidates.shape), bool)
    known[movie[pair], place], similar[movie[pair], place] = True, judged.similar[pair]
    findable = np.bincount(movie[judged.similar], minlength=len(candidates))
    listed = candidates >= 0
    return MarkedLists(candidates, listed, listed & ~known, similar, findable)


def judged_share(lists: MarkedLists) -> Estimate:
    return pooled_share(lists.judged.sum(axis=1), lists.lengths)


def judged_precision(lists: MarkedLists) -> Estimate:
    return pooled_share(lists.similar.sum(axis=1), lists.judged.sum(axis=1))


def judged_ndcg(lists: MarkedLists) -> Estimate:
    """Unjudged pairs are taken out of each list, and the rest move up (Sakai's condensed lists)."""
    gain = (lists.similar * lists.discounts[lists.judged.cumsum(axis=1) - 1]).sum(axis=1)
    # A zero for a list with nothing judged would count its pairs as not similar.
    counted = (lists.findable > 0) & lists.judged.any(axis=1)
    return pooled_share(np.where(counted, gain / lists.ideal(lists.findable), 0), counted)


def pooled_share(parts: Array, wholes: Array) -> Estimate:
    """The sum of each movie's part over the sum of each movie's whole."""
    if not (total := int(wholes.sum())):
        return Estimate()
    value, movies = min(float(parts.sum() / total), 1), float(effective_clusters(wholes))
    return Estimate(value, (parts - value * wholes) / total, movies, total)


def _share_below(scores: Array, others: Array) -> Array:
    """For each score, the share of `others` below it. A tie counts half."""
    others = np.sort(others)
    return (others.searchsorted(scores) + others.searchsorted(scores, "right")) / (2 * len(others))


def _variance(influence: Array, movies: float) -> float:
    return float(np.square(influence).sum() * movies / (movies - 1))

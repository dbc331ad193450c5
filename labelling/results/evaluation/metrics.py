"""AUC, precision and nDCG on judged pairs, with 95% intervals clustered by chosen movie.

Each figure is kept with its influences: what each chosen movie adds to its error. Their squares
sum to its variance, which for AUC is DeLong's as Obuchowski (1997) extends it to clusters.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import stdtrit

from labelling.analysis.stats.clustered import ALPHA, MIN_CLUSTERS, Interval, wilson
from labelling.analysis.stats.counts import Array
from labelling.results.evaluation.labels import Judged
from models_catalog.similarity.lists import NO_MOVIE, TOP, Lists

DISCOUNTS = 1 / np.log2(np.arange(TOP) + 2)


@dataclass(frozen=True)
class Estimate:
    value: float | None = None
    influence: Array = field(default_factory=lambda: np.empty(0))
    # The effective number of chosen movies, and the number of cases, that it rests on.
    movies: float = 0
    cases: float = 0

    @property
    def interval(self) -> Interval | None:
        """Wilson's, on the effective number of cases, so that it stays between 0 and 1."""
        if self.value is None or self.movies < MIN_CLUSTERS:
            return None
        p, size = self.value, self.movies
        if 0 < p < 1:
            size = min(p * (1 - p) / max(self._variance(self.influence), 1e-20), self.cases)
        return wilson(p, size, self._quantile)

    def lead_over(self, other: "Estimate") -> tuple[float, Interval | None]:
        """The difference from another model's figure on the same pairs, with its interval."""
        assert self.value is not None and other.value is not None
        lead = self.value - other.value
        if self.movies < MIN_CLUSTERS:
            return lead, None
        reach = self._quantile * self._variance(self.influence - other.influence) ** 0.5
        return lead, [lead - reach, lead + reach]

    @property
    def _quantile(self) -> float:
        return float(stdtrit(self.movies - 1, 1 - ALPHA / 2))

    def _variance(self, influence: Array) -> float:
        return float(np.square(influence).sum() * self.movies / (self.movies - 1))


@dataclass(frozen=True)
class ListFigures:
    precision: Estimate
    ndcg: Estimate
    judged_share: Estimate
    # The chosen movies that have a list, and the judged pairs in those lists.
    movies: int
    judged: int


def auc(judged: Judged, scores: Array) -> Estimate:
    """The chance that a similar pair outscores one that is not. A pair with no score ranks last."""
    scores, similar = np.where(np.isnan(scores), -np.inf, scores), judged.similar
    yes, no = scores[similar], scores[~similar]
    if not (len(yes) and len(no)):
        return Estimate()
    wins, losses = _share_below(yes, no), _share_below(no, yes)
    value, error = float(wins.mean()), np.empty(len(scores))
    error[similar], error[~similar] = (wins - value) / len(yes), (1 - losses - value) / len(no)
    movie = np.unique(judged.movie, return_inverse=True)[1]
    movies = min(_effective(np.bincount(movie[side])) for side in (similar, ~similar))
    return Estimate(value, np.bincount(movie, error), movies, len(yes) * len(no))


def list_figures(judged: Judged, lists: Lists) -> ListFigures:
    """Unjudged pairs are taken out of each list, and the rest move up (Sakai's condensed lists)."""
    movie_ids, movie = np.unique(judged.movie, return_inverse=True)
    candidates = lists.rows(movie_ids)
    pair, place = (candidates[movie] == judged.candidate[:, None]).nonzero()
    known, similar = np.zeros((2, *candidates.shape), bool)
    known[movie[pair], place], similar[movie[pair], place] = True, judged.similar[pair]

    lengths = (candidates != NO_MOVIE).sum(axis=1)
    gain = (similar * DISCOUNTS[known.cumsum(axis=1) - 1]).sum(axis=1)
    findable = np.minimum(np.bincount(movie[judged.similar], minlength=len(movie_ids)), TOP)
    # A zero for a list with nothing judged would count its pairs as not similar.
    counted = (findable > 0) & known.any(axis=1)
    return ListFigures(
        precision=_ratio(similar.sum(axis=1), known.sum(axis=1)),
        ndcg=_ratio(gain / DISCOUNTS.cumsum()[findable - 1], counted),
        judged_share=_ratio(known.sum(axis=1), lengths),
        movies=int((lengths > 0).sum()),
        judged=int(known.sum()),
    )


def _ratio(parts: Array, wholes: Array) -> Estimate:
    """The sum of each movie's part over the sum of each movie's whole."""
    if not (total := int(wholes.sum())):
        return Estimate()
    value = min(float(parts.sum() / total), 1)
    return Estimate(value, (parts - value * wholes) / total, _effective(wholes), total)


def _share_below(scores: Array, others: Array) -> Array:
    """For each score, the share of `others` below it. A tie counts half."""
    others = np.sort(others)
    return (others.searchsorted(scores) + others.searchsorted(scores, "right")) / (2 * len(others))


def _effective(sizes: Array) -> float:
    # Kish's count: a few large clusters are worth fewer than many equal ones.
    return float(sizes.sum() ** 2 / np.square(sizes, dtype=float).sum())

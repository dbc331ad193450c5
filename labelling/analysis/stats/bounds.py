"""The least and the greatest that a list's figures can be, however its unjudged pairs turn out."""

from dataclasses import dataclass

import numpy as np

from labelling.analysis.stats.counts import Array
from labelling.analysis.stats.intervals import Interval
from labelling.analysis.stats.metrics import MarkedLists, pooled_share


@dataclass(frozen=True)
class Lead:
    """One model's precision less another's, on the movies for which both have a list."""

    movies: int
    bounds: Interval
    # The bounds, widened by their sampling error.
    interval: Interval | None


def precision_bounds(lists: MarkedLists) -> Interval | None:
    if not (listed := lists.listed.sum()):
        return None
    similar = lists.similar.sum()
    return [float(similar / listed), float((similar + lists.unjudged.sum()) / listed)]


def ndcg_bounds(lists: MarkedLists) -> Interval | None:
    """Each unjudged pair that proves similar raises the ideal too, so every count is tried."""
    lists = lists.take(lists.lengths > 0)
    gain = (lists.similar @ lists.discounts)[:, None]
    ideal = lists.ideal(lists.findable[:, None] + np.arange(len(lists.discounts) + 1))
    means = []
    for sign in (1, -1):
        # The least comes of the last places proving similar, and the greatest of the first.
        places = np.sort(np.where(lists.unjudged, sign * lists.discounts, np.nan))
        added = np.pad(places.cumsum(axis=1), [(0, 0), (1, 0)])
        by_movie = np.fmin.reduce((sign * gain + added) / ideal, axis=1)
        means.append(sign * _least_mean(by_movie, required=lists.findable > 0))
    return None if np.isnan(means).any() else np.clip(means, 0, 1).tolist()


def precision_lead(first: MarkedLists, second: MarkedLists, comparisons: int) -> Lead | None:
    both = (first.lengths > 0) & (second.lengths > 0)
    if not both.any():
        return None
    first, second = first.take(both), second.take(both)
    same = first.candidates[:, :, None] == second.candidates[:, None, :]
    shared = (same.any(axis=2) & first.unjudged).sum(axis=1)
    low, below = _least_lead(first, second, shared, comparisons)
    high, above = _least_lead(second, first, shared, comparisons)
    interval = [below[0], -above[0]] if below and above else None
    return Lead(int(both.sum()), [low, -high], interval)


def _least_lead(
    first: MarkedLists, second: MarkedLists, shared: Array, comparisons: int
) -> tuple[float, Interval | None]:
    """When every unjudged pair turns out as suits `second`."""
    # A shared pair has one answer for both, which weighs more in the shorter lists.
    shared_similar = shared * (first.listed.sum() > second.listed.sum())
    worst = first.similar.sum(axis=1) + shared_similar
    best = (second.similar | second.unjudged).sum(axis=1) - shared + shared_similar
    return pooled_share(worst, first.lengths).lead_over(
        pooled_share(best, second.lengths), comparisons
    )


def _least_mean(values: Array, required: Array) -> float:
    """A movie with no similar pair has no nDCG, so one that has none yet may count or not."""
    in_order = np.concatenate([values[required], np.sort(values[~required])])
    means = in_order.cumsum() / np.arange(1, len(in_order) + 1)
    return float(np.fmin.reduce(means[max(required.sum() - 1, 0) :], initial=np.nan))

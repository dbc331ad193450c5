"""95% intervals for figures whose cases come in clusters, by Student's t on their number."""

import numpy as np
from scipy.special import stdtrit

from labelling.analysis.stats.counts import Array

ALPHA = 0.05
# Clusters that a figure needs before it gets an interval.
MIN_CLUSTERS = 5
ROUNDING = 1e-20

Interval = list[float]


def effective_clusters(sizes: Array) -> Array:
    """Kish's count along the first axis: a few large clusters are worth fewer than equal ones."""
    squares = np.square(sizes, dtype=float).sum(axis=0)
    return np.asarray(sizes.sum(axis=0) ** 2 / np.maximum(squares, ROUNDING))


def share_interval(share: float, variance: float, clusters: float, cases: float) -> Interval:
    """Wilson's, on the effective number of cases, so that it stays between 0 and 1."""
    spread = share * (1 - share)
    size = min(spread / max(variance, ROUNDING), cases) if 0 < share < 1 else clusters
    pull = _quantile(clusters) ** 2 / size
    centre, reach = share + pull / 2, np.sqrt(pull * spread + pull**2 / 4)
    low, high = (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
    return [float(np.clip(low, 0, share)), float(np.clip(high, share, 1))]


def difference_interval(
    difference: float, variance: float, clusters: float, comparisons: int = 1
) -> Interval:
    """For a difference of two shares. Bonferroni's correction makes `comparisons` hold at once."""
    if variance < ROUNDING:
        # Unanimous answers show no spread, so assume the most that a share can have.
        variance = 0.25 / max(clusters, 2)
    reach = _quantile(clusters, comparisons) * variance**0.5
    return [max(difference - reach, -1.0), min(difference + reach, 1.0)]


def _quantile(clusters: float, comparisons: int = 1) -> float:
    return float(stdtrit(max(clusters - 1, 1), 1 - ALPHA / comparisons / 2))

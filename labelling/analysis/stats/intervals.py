"""95% intervals for figures whose cases come in clusters, by Student's t on their number."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from labelling.analysis.stats.counts import Array

ALPHA = 0.05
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
    pull = _quantile(clusters, ALPHA) ** 2 / size
    centre, reach = share + pull / 2, np.sqrt(pull * spread + pull**2 / 4)
    low, high = (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
    return [float(np.clip(low, 0, share)), float(np.clip(high, share, 1))]


@dataclass(frozen=True)
class Difference:
    """Between two shares."""

    estimate: float
    variance: float
    clusters: float

    @property
    def p(self) -> float:
        """For one look at this difference alone."""
        return float(2 * stdtr(self.df, -abs(self.estimate) / self.error))

    def interval(self, level: float = ALPHA) -> Interval:
        reach = _quantile(self.clusters, level) * self.error
        return [max(self.estimate - reach, -1.0), min(self.estimate + reach, 1.0)]

    @property
    def df(self) -> float:
        return max(self.clusters - 1, 1)

    @property
    def error(self) -> float:
        # Unanimous answers show no spread, so assume the most that a share can have.
        return (self.variance if self.variance >= ROUNDING else 0.25 / max(self.clusters, 2)) ** 0.5


def _quantile(clusters: float, level: float) -> float:
    return float(stdtrit(max(clusters - 1, 1), 1 - level / 2))

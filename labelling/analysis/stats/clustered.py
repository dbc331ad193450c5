"""Intervals and differences of precision, clustered by participant and by chosen movie.

The variance is Cameron, Gelbach and Miller's two-way sum, by participant plus by movie less by
task, with three precautions for small studies: Bell and McCaffrey's leverage correction, a floor
at each one-way variance, and Student's t on the effective number of clusters.
"""

from itertools import combinations

import numpy as np

from labelling.analysis.stats.counts import MIN_CLUSTERS, NOT_SIMILAR, SIMILAR, Array, sum_by
from labelling.analysis.stats.intervals import (
    ROUNDING,
    Difference,
    Interval,
    effective_clusters,
    share_interval,
)


class _Clusters:
    """One way of grouping the tasks: what each cluster adds to each model's error."""

    def __init__(self, similar: Array, judged: Array) -> None:
        total = np.maximum(judged.sum(axis=0), 1)
        weight = judged / total
        residual = (similar - judged * (similar.sum(axis=0) / total)) / total
        influence = residual / np.sqrt(np.maximum(1 - weight, ROUNDING))
        self.influence = np.ascontiguousarray(influence.T)
        self.count = (judged > 0.5).sum(axis=0)
        self.effective = effective_clusters(judged)

    def variance(self, first: int, second: int | None) -> float:
        other = 0 if second is None else self.influence[second]
        return float(((self.influence[first] - other) ** 2).sum())


class Precisions:
    """Every model's precision, from one row per task: `counts` has shape (tasks, models, 3).

    The counts may be weighted, with no weight under 1.
    """

    def __init__(self, participant: Array, movie: Array, counts: Array) -> None:
        similar = counts[..., SIMILAR]
        judged = similar + counts[..., NOT_SIMILAR]
        groups = [np.unique(ids, return_inverse=True)[1] for ids in (participant, movie)]
        self._participants, self._movies = (
            _Clusters(sum_by(group, similar), sum_by(group, judged)) for group in groups
        )
        self._tasks = _Clusters(similar, judged)
        self._judged = judged.sum(axis=0)
        self._estimates = (similar.sum(axis=0) / np.maximum(self._judged, 1)).clip(0, 1)
        self._enough = np.minimum(self._participants.count, self._movies.count) >= MIN_CLUSTERS
        self._clusters = np.minimum(self._participants.effective, self._movies.effective)

    def estimate(self, model: int) -> float | None:
        return float(self._estimates[model]) if self._judged[model] > 0.5 else None

    def variance(self, first: int, second: int | None = None) -> float:
        """Of one model's precision, or of the difference between two."""
        ways = self._participants, self._movies, self._tasks
        participants, movies, tasks = (way.variance(first, second) for way in ways)
        return max(participants + movies - tasks, participants, movies)

    def interval(self, model: int) -> Interval | None:
        """Wilson's 95% interval on the effective number of answers; None with too little data."""
        if not self._enough[model]:
            return None
        share, clusters = float(self._estimates[model]), self._clusters[model]
        return share_interval(share, self.variance(model), clusters, self._judged[model])

    def differences(self) -> dict[tuple[int, int], Difference]:
        """For every two models that have enough data, the more precise one less the other."""
        order = np.argsort(-self._estimates, kind="stable")
        return {
            (a, b): Difference(
                float(self._estimates[a] - self._estimates[b]),
                self.variance(a, b),
                float(self._clusters[[a, b]].min()),
            )
            for a, b in combinations(order[self._enough[order]].tolist(), 2)
        }

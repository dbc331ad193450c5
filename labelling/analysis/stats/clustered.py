"""Intervals and differences of precision, clustered by participant and by chosen movie.

The variance is Cameron, Gelbach and Miller's two-way sum, by participant plus by movie less by
task, with three precautions for small studies: Bell and McCaffrey's leverage correction, a floor
at each one-way variance, and Student's t on the effective number of clusters.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import stdtr, stdtrit

from labelling.analysis.stats.classical import holm
from labelling.analysis.stats.counts import NOT_SIMILAR, SIMILAR, Array, sum_by

ALPHA = 0.05
# Participants, and chosen movies, that a model needs before it gets an interval.
MIN_CLUSTERS = 5
# Advice on a study's size aims to detect this gap with this chance.
GAP, POWER = 0.05, 0.8
_LARGEST_STUDY = 100_000
_ROUNDING = 1e-20

Interval = list[float]


def wilson(p: float, size: float, quantile: float) -> Interval:
    """Wilson's interval for a share `p` of `size` independent cases."""
    pull = quantile**2 / size
    centre, reach = p + pull / 2, np.sqrt(pull * p * (1 - p) + pull**2 / 4)
    low, high = (centre - reach) / (1 + pull), (centre + reach) / (1 + pull)
    return [float(np.clip(low, 0, p)), float(np.clip(high, p, 1))]


@dataclass(frozen=True)
class Difference:
    """Model `first`'s precision less model `second`'s."""

    first: int
    second: int
    estimate: float
    interval: Interval
    p: float
    p_adjusted: float

    @property
    def significant(self) -> bool:
        return self.p_adjusted < ALPHA


class _Clusters:
    """One way of grouping the tasks: what each cluster adds to each model's error."""

    def __init__(self, similar: Array, judged: Array) -> None:
        total = np.maximum(judged.sum(axis=0), 1)
        weight = judged / total
        residual = (similar - judged * (similar.sum(axis=0) / total)) / total
        influence = residual / np.sqrt(np.maximum(1 - weight, _ROUNDING))
        self.influence = np.ascontiguousarray(influence.T)
        self.count = (judged > 0).sum(axis=0)
        # Kish's count: a few large clusters are worth fewer than many equal ones.
        self.effective = 1 / np.maximum((weight**2).sum(axis=0), _ROUNDING)

    def variance(self, first: int, second: int | None) -> float:
        other = 0 if second is None else self.influence[second]
        return float(((self.influence[first] - other) ** 2).sum())


class Precisions:
    """Every model's precision, from one row per task: `counts` has shape (tasks, models, 3)."""

    def __init__(self, participant: Array, movie: Array, counts: Array) -> None:
        similar = counts[..., SIMILAR]
        judged = similar + counts[..., NOT_SIMILAR]
        groups = [np.unique(ids, return_inverse=True)[1] for ids in (participant, movie)]
        self._participants, self._movies = (
            _Clusters(sum_by(group, similar), sum_by(group, judged)) for group in groups
        )
        self._tasks = _Clusters(similar, judged)
        self._judged = judged.sum(axis=0)
        self._estimates = similar.sum(axis=0) / np.maximum(self._judged, 1)
        self._enough = np.minimum(self._participants.count, self._movies.count) >= MIN_CLUSTERS
        self._clusters = np.minimum(self._participants.effective, self._movies.effective)

    def variance(self, first: int, second: int | None = None) -> float:
        """Of one model's precision, or of the difference between two."""
        participants, movies, tasks = self._variances(first, second)
        return max(participants + movies - tasks, participants, movies)

    def interval(self, model: int) -> Interval | None:
        """Wilson's 95% interval on the effective number of answers; None with too little data."""
        if not self._enough[model]:
            return None
        p, size = float(self._estimates[model]), self._clusters[model]
        if 0 < p < 1:
            size = min(p * (1 - p) / max(self.variance(model), _ROUNDING), self._judged[model])
        return wilson(p, size, stdtrit(self._df(model), 1 - ALPHA / 2))

    def differences(self) -> list[Difference]:
        """Every pair of models that have enough data, with Holm's correction."""
        pairs = list(combinations(np.flatnonzero(self._enough).tolist(), 2))
        tests = [self._test(*pair) for pair in pairs]
        adjusted = holm([p for _, _, p in tests])
        return [
            Difference(first, second, *test, p_adjusted)
            for (first, second), test, p_adjusted in zip(pairs, tests, adjusted, strict=True)
            if p_adjusted is not None
        ]

    def more_participants(self, first: int, second: int) -> int | None:
        """How many more would detect `GAP`; None when no number would, on the same movies.

        The variance between participants shrinks as they grow in number. What tasks on the same
        movie have in common does not.
        """
        participants, movies, tasks = self._variances(first, second)
        now = int(self._participants.count[[first, second]].max())
        lasting = max(movies - tasks, 0) * now / (now - 1)
        sizes = np.unique(np.geomspace(now, max(now, _LARGEST_STUDY), 300).round())
        variance = participants * now / sizes + lasting
        variance[0] = self.variance(first, second)
        people = self._participants.effective[[first, second]].min() * sizes / now
        df = np.maximum(np.minimum(people, self._movies.effective[[first, second]].min()) - 1, 1)
        models = len(self._judged)
        level = ALPHA / (models * (models - 1) / 2)
        detectable = (stdtrit(df, 1 - level / 2) + stdtrit(df, POWER)) * np.sqrt(variance)
        enough = sizes[detectable <= GAP]
        return int(enough[0]) - now if len(enough) else None

    def _test(self, first: int, second: int) -> tuple[float, Interval, float]:
        estimate = float(self._estimates[first] - self._estimates[second])
        variance, df = self.variance(first, second), self._df(first, second)
        if variance < _ROUNDING:
            # Unanimous answers show no spread, so assume the most that a share can have.
            variance = 0.25 / (df + 1)
        reach = float(stdtrit(df, 1 - ALPHA / 2) * np.sqrt(variance))
        p = float(2 * stdtr(df, -abs(estimate) / np.sqrt(variance)))
        return estimate, [max(estimate - reach, -1.0), min(estimate + reach, 1.0)], p

    def _variances(self, first: int, second: int | None) -> list[float]:
        ways = (self._participants, self._movies, self._tasks)
        return [way.variance(first, second) for way in ways]

    def _df(self, *models: int) -> float:
        return max(float(self._clusters[list(models)].min()) - 1, 1)

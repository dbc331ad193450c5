"""Sharpening the estimates with a machine's or an earlier study's predictions."""

from dataclasses import dataclass

import numpy as np

from labelling.analysis.stats.counts import NOT_SIMILAR, SIMILAR, SKIP, Array, Table


@dataclass(frozen=True)
class Corrections(Table):
    """What predictions say of the luck of each task's draw. Every array is (tasks, models).

    A deck is a random sample of the lists, so `luck` averages zero whatever the predictions are.
    Taking it off can therefore narrow an interval, but cannot shift an estimate.
    """

    luck: Array  # the weighted sum of the answered pairs' predictions, less their list's mean
    covariance: Array  # of predictions and answers, within the task
    variance: Array

    @classmethod
    def of(
        cls, task: Array, answer: Array, weights: Array, excess: Array, tasks: int
    ) -> "Corrections":
        """`weights` and `excess` are (labels, models). Without a prediction, the excess is 0."""

        def total(values: Array) -> Array:
            return np.stack([np.bincount(task, column, tasks) for column in values.T], axis=1)

        def centred(values: Array, by: Array) -> Array:
            return values - (total(by * values) / np.maximum(total(by), 1e-12))[task]

        judged = weights * (answer != SKIP)[:, None]
        similar = centred((answer == SIMILAR)[:, None].astype(float), judged)
        spread = weights * centred(excess, weights) ** 2
        return cls(total(weights * excess), total(judged * similar * excess), total(spread))

    @property
    def strength(self) -> float:
        """The slope of people's answers on the predictions, as in PPI++; 0 if they mislead."""
        variance = self.variance.sum()
        return max(float(self.covariance.sum() / variance), 0) if variance > 1e-12 else 0

    def applied_to(self, mass: Array) -> Array:
        """`mass` is (tasks, models, 3), weighted."""
        shift, mass = self.strength * self.luck, mass.astype(float)
        mass[..., SIMILAR] -= shift
        mass[..., NOT_SIMILAR] += shift
        return mass

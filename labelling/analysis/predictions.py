"""What a machine judge, a model or an earlier study expects people to say of pairs."""

from dataclasses import dataclass

import numpy as np

from labelling.analysis.stats.counts import Array, Table, pair_keys, sum_by
from labelling.analysis.table import LabelTable


@dataclass(frozen=True)
class Predictions(Table):
    """In order of movie and candidate."""

    movie: Array
    candidate: Array
    ranks: Array
    value: Array  # from 0 for not similar to 1

    def of(self, movie: Array, candidate: Array) -> Array:
        """NaN for a pair without one."""
        keys = pair_keys(self.movie, self.candidate)
        return _look_up(keys, self.value, pair_keys(movie, candidate))

    def means(self, movie: Array) -> Array:
        """(movies, models): over the predicted pairs of each cut list; NaN if there are none."""
        movies, group = np.unique(self.movie, return_inverse=True)
        listed = (self.ranks > 0).astype(float)
        sums, counts = (sum_by(group, part) for part in (listed * self.value[:, None], listed))
        return _look_up(movies, sums / np.where(counts, counts, np.nan), movie)

    def assist(self, table: LabelTable) -> None:
        tasks, labels = table.tasks, table.labels
        labels.prediction[:] = self.of(tasks.movie[labels.task], labels.candidate)
        tasks.expected[:] = self.means(tasks.movie)


def _look_up(ascending: Array, values: Array, wanted: Array) -> Array:
    rows, found = ascending.searchsorted(wanted), np.isin(wanted, ascending)
    result = np.full((len(wanted), *values.shape[1:]), np.nan)
    result[found] = values[rows[found]]
    return result

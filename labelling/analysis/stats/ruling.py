"""From the differences between models to what a study may claim, and whether it is over.

Arrays end in an axis for the pairs of models. The simulator puts many studies and looks before it.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import ndtri, stdtr

from labelling.analysis.stats.classical import holm
from labelling.analysis.stats.counts import Array
from labelling.analysis.stats.intervals import ALPHA, Difference
from labelling.analysis.stats.stopping import LARGEST_SCORE, Look

# A study stops by itself only once its intervals rest on this many people.
LEAST_PARTICIPANTS = 10
# A model gets few cards while its comparison stands this clearly. Nothing is claimed from it.
CLEAR_SCORE = 3.0


def normal_score(t: Array, df: Array) -> Array:
    """The one that is as unlikely as Student's t."""
    return np.asarray(np.sign(t) * np.minimum(-ndtri(stdtr(df, -abs(t))), LARGEST_SCORE))


@dataclass(frozen=True)
class Question:
    """With neither a challenger nor `best`, every model against every other."""

    models: int
    best: bool = False
    challenger: int | None = None
    margin: float = 0

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """Those asked about. A challenger comes first in each."""
        if self.challenger is None:
            return list(combinations(range(self.models), 2))
        return [(self.challenger, m) for m in range(self.models) if m != self.challenger]

    @cached_property
    def sides(self) -> Array:
        """(models, pairs): 1 where the model is the pair's first, -1 its second, and else 0."""
        first, second = np.array(self.pairs, int).reshape(-1, 2).T
        models = np.arange(self.models)[:, None]
        return (models == first).astype(int) - (models == second)

    @property
    def stops_early(self) -> bool:
        return self.best or self.challenger is not None

    def gaps(self, differences: dict[tuple[int, int], Difference]) -> Array:
        """(3, pairs): estimates, standard errors and degrees of freedom; NaN on too little data."""
        found = np.full((3, len(self.pairs)), np.nan)
        for column, (a, b) in enumerate(self.pairs):
            if difference := differences.get((a, b)) or differences.get((b, a)):
                gap = difference.estimate if (a, b) in differences else -difference.estimate
                found[:, column] = gap, difference.error, difference.df
        return found

    def scores(self, gaps: Array) -> Array:
        """(3, pairs): the evidence that each gap is above zero, minus the margin, and plus it."""
        gap, error, df = gaps
        return normal_score((gap + np.array([[0], [self.margin], [-self.margin]])) / error, df)

    def contenders(self, scores: Array) -> list[int]:
        """The models on whose differences the next cards are best spent."""
        zero, above_low, above_high = np.nan_to_num(scores)
        if self.challenger is None:
            leads = np.where(self.sides, self.sides * zero, np.inf)
            anchor = int(leads.min(axis=1).argmax())
            clarity = leads[anchor]
        else:
            anchor = self.challenger
            clarity = np.max([zero, -above_low, np.minimum(above_low, -above_high)], axis=0)
        doubtful = clarity <= max(CLEAR_SCORE, clarity.min())
        return sorted({anchor, *np.flatnonzero(self.sides[:, doubtful].any(axis=1)).tolist()})


@dataclass(frozen=True)
class Ruling:
    question: Question
    scores: Array  # (..., 3, pairs)
    look: Look

    @cached_property
    def p(self) -> Array:
        """For any number of looks, and by Holm, of the comparisons asked."""
        score = self.scores[..., 0, :]
        alone = self.look.p(abs(score))
        adjusted = holm(alone)
        for side in self.question.sides if self.question.best else []:
            # To be the best, a model must win every one of its tests, which needs no correction.
            own = side != 0
            wins_all = np.where(side * score > 0, alone, 1)[..., own].max(axis=-1, keepdims=True)
            adjusted[..., own] = np.minimum(adjusted[..., own], wins_all)
        return adjusted

    @cached_property
    def lead(self) -> Array:
        """1 where the pair's first model beats its second, -1 for the reverse, and else 0."""
        return np.where(self.p < ALPHA, np.sign(self.scores[..., 0, :]), 0)

    @cached_property
    def no_worse(self) -> Array:
        """Whether the challenger is shown to trail by less than the margin, if at all."""
        return (self._side_of(1) > 0) | (self.lead > 0)

    @cached_property
    def tie(self) -> Array:
        return self.no_worse & (self._side_of(2) < 0)

    @cached_property
    def winner(self) -> Array:
        """The model that beats every other, or -1."""
        wins = (self.lead[..., None, :] * self.question.sides > 0).sum(axis=-1)
        unbeaten = (wins == self.question.models - 1) & (wins > 0)
        return np.where(unbeaten.any(axis=-1), unbeaten.argmax(axis=-1), -1)

    @cached_property
    def known(self) -> Array:
        """Whether the question is answered, so that the study may stop by itself."""
        if self.question.challenger is None:
            answered = (self.winner >= 0) & self.question.best
        else:
            settled = (self.lead > 0) | self.tie | (self._side_of(1) < 0)
            answered = np.asarray(settled.all(axis=-1))
        enough = np.asarray(self.look.participants) >= LEAST_PARTICIPANTS
        return answered & (enough[..., 0] if enough.ndim else enough)

    def _side_of(self, bound: int) -> Array:
        score = self.scores[..., bound, :]
        return np.where(holm(self.look.p(abs(score))) < ALPHA, np.sign(score), 0)

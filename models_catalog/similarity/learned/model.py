"""Training `learned`, and scoring with it."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from models_catalog.progress import Progress, silent
from models_catalog.similarity.learned.fitting import (
    LEAST_SPREAD,
    Array,
    Fit,
    held_out,
    spread,
    training_rows,
)
from models_catalog.similarity.learned.signals import POPULARITY, Signals
from models_catalog.similarity.lists import NO_MOVIE, TOP, Lists, positions_in

MOVIES_PER_BLOCK = 4096


@dataclass(frozen=True)
class Weights:
    """One fit to all the pairs, which makes the lists, and one for each fold, which is judged."""

    signals: list[str]
    whole: Fit
    folds: list[Fit]
    seed: int

    @classmethod
    def train(
        cls,
        signals: dict[str, Array],
        movie_ids: Array,
        candidate_ids: Array,
        similar: Array,
        seed: int = 0,
        least_spread: float = LEAST_SPREAD,
    ) -> Self:
        names = [name for name, values in signals.items() if _varies(values)]
        table, signed = _table(signals, names), np.array([name == POPULARITY for name in names])
        # The products are so small that waking a second thread costs more than it saves.
        with threadpool_limits(1):
            whole, *folds = (
                Fit.to(table[rows], similar[rows], signed, least_spread)
                for rows in (
                    np.ones(len(table), bool),
                    *training_rows(movie_ids, candidate_ids, seed),
                )
            )
        return cls(names, whole, folds, seed)

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        folds = [Fit(**fold) for fold in saved["folds"]]
        return cls(saved["signals"], Fit(**saved["whole"]), folds, saved["seed"])

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def scores(self, signals: dict[str, Array], movie_ids: Array, *, unseen: bool) -> Array:
        """With `unseen`, no pair is scored by a fit that saw any pair of its chosen movie."""
        table = _table(signals, self.signals)
        if unseen:
            return held_out(self.folds, table, movie_ids, self.seed)
        return self.whole.probabilities(table)

    def standardised(self, signals: dict[str, Array]) -> dict[str, float]:
        """What one standard deviation of each signal adds to the log odds."""
        spreads = spread(np.nan_to_num(_table(signals, self.signals) - self.whole.means))
        return dict(zip(self.signals, (spreads * self.whole.weights).tolist(), strict=True))


@dataclass(frozen=True)
class Learned:
    signals: Signals
    weights: Weights
    # Whether to score every movie as if it had been left out of the training.
    unseen: bool

    def score(self, movie_ids: ArrayLike, candidate_ids: ArrayLike) -> Array:
        signals = self.signals.of(movie_ids, candidate_ids)
        return self.weights.scores(signals, np.asarray(movie_ids), unseen=self.unseen)

    def rerank(self, movie_ids: Array, progress: Progress = silent) -> Lists:
        """The lists of these ascending movies: the likeliest of their pooled candidates."""
        rows = positions_in(self.signals.movie_ids, movie_ids)
        pool = np.sort(self.signals.pool[rows], axis=1)
        pool[:, 1:][pool[:, 1:] == pool[:, :-1]] = NO_MOVIE
        lists = Lists.empty(movie_ids.astype(np.int32))
        for start in range(0, len(pool), MOVIES_PER_BLOCK):
            progress("Reranking candidates", start, len(pool))
            span = slice(start, start + MOVIES_PER_BLOCK)
            candidates, scores = pool[span], np.zeros(pool[span].shape)
            cells = (candidates != NO_MOVIE).nonzero()
            scores[cells] = self.score(movie_ids[span][cells[0]], candidates[cells])
            best = np.argsort(-scores, axis=1, kind="stable")[:, :TOP]
            lists.candidates[span] = np.take_along_axis(candidates, best, 1)
            lists.scores[span] = np.take_along_axis(scores, best, 1)
        return lists


def _varies(values: Array) -> bool:
    return len(np.unique(values[np.isfinite(values)])) > 1


def _table(signals: dict[str, Array], names: list[str]) -> Array:
    # Picking columns keeps the shape right when there are no names.
    return np.column_stack(list(signals.values()))[:, [list(signals).index(n) for n in names]]

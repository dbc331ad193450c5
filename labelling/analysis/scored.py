"""Labels tallied by task and by pair."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from labelling.analysis.plan import Plan
from labelling.analysis.stats.assisting import Corrections
from labelling.analysis.stats.counts import Array, Pairs, number_pairs, tally_by_model, tally_pairs
from labelling.analysis.table import COUNTED, UNKNOWN, Labels, LabelTable, Tasks


@dataclass(frozen=True)
class PlayedTasks(Tasks):
    """Tasks with at least one of the labels."""

    answers: Array
    last_answer: Array
    counts: Array  # (tasks, models, 3)
    mass: Array  # the same, weighted
    sharpened: Array  # and then corrected by any predictions


@dataclass(frozen=True)
class Scored:
    table: LabelTable
    labels: Labels

    @classmethod
    def counted(cls, table: LabelTable) -> "Scored":
        return cls(table, table.labels.take(table.labels.status == COUNTED))

    @cached_property
    def deciding(self) -> "Scored":
        """Those whose chance of being asked is known. Others favour whichever model fits them."""
        known = self.labels.sampling != UNKNOWN
        return self if known.all() else Scored(self.table, self.labels.take(known))

    def at(self, depth: int) -> "Scored":
        """As if every list ended there. Predictions are for whole lists, so they drop out."""
        labels = self.labels
        weight = labels.weight * self.stretch(self.table.tasks.depth, depth)[labels.task]
        ranks, unknown = labels.ranks * (labels.ranks <= depth), np.full(len(labels), np.nan)
        return Scored(self.table, replace(labels, ranks=ranks, weight=weight, prediction=unknown))

    def stretch(self, depths: Array, cut: int) -> Array:
        """What keeps a weighted task's part the same when its lists are cut shorter."""
        return np.maximum(depths / cut, 1) if self.is_weighted else np.ones(len(depths))

    @cached_property
    def is_weighted(self) -> bool:
        return bool((self.labels.weight != 1).any())

    @cached_property
    def corrections(self) -> Corrections | None:
        """Only a random draw's luck can be taken off, so labels of unknown sampling have none."""
        labels, tasks = self.labels, self.table.tasks
        if np.isnan(labels.prediction).all():
            return None
        weights = (labels.weight * (labels.sampling != UNKNOWN))[:, None] * (labels.ranks > 0)
        excess = np.nan_to_num(labels.prediction[:, None] - tasks.expected[labels.task])
        return Corrections.of(labels.task, labels.answer, weights, excess, len(tasks))

    @cached_property
    def tasks(self) -> PlayedTasks:
        tasks, labels = self.table.tasks, self.labels
        answers = np.bincount(labels.task, minlength=len(tasks))
        all_here = answers == np.bincount(self.table.labels.task, minlength=len(tasks))
        last_answer = np.zeros(len(tasks), np.int64)
        np.maximum.at(last_answer, labels.task, labels.time)
        tallied = labels.task, labels.answer, labels.ranks, len(tasks)
        counts = tally_by_model(*tallied)
        mass = tally_by_model(*tallied, labels.weight) if self.is_weighted else counts
        return PlayedTasks(
            **vars(tasks) | {"finished": tasks.finished & all_here},
            answers=answers,
            last_answer=last_answer,
            counts=counts,
            mass=mass,
            sharpened=self.corrections.applied_to(mass) if self.corrections else mass,
        ).take(answers > 0)

    @cached_property
    def pairs(self) -> Pairs:
        labels = self.labels
        movie = self.table.tasks.movie[labels.task]
        return tally_pairs(movie, labels.candidate, labels.ranks, labels.answer)

    @cached_property
    def pair_mass(self) -> Array:
        """The pairs' counts, weighted."""
        if not self.is_weighted:
            return self.pairs.counts
        labels = self.labels
        _, pair = number_pairs(self.table.tasks.movie[labels.task], labels.candidate)
        return np.bincount(pair * 3 + labels.answer, labels.weight, len(self.pairs) * 3).reshape(
            -1, 3
        )

    @cached_property
    def judges(self) -> Array:
        """Their rows in the table."""
        return np.unique(self.tasks.judge)

    def done(self, plan: Plan, gone_before: int) -> int:
        """How many of the judges have ended the study, met the quota or gone away.

        Imported labels have no time, so their judges have long gone.
        """
        judges, tasks = self.table.judges, self.table.tasks
        done = np.ones(len(judges), bool)
        done[self.tasks.judge[self.tasks.last_answer > gone_before]] = False
        done |= judges.completed > 0
        if quota := plan["tasks"]:
            done |= np.bincount(tasks.judge[tasks.finished], minlength=len(judges)) >= quota
        return int(done[self.judges].sum())

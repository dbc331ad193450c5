"""Labels tallied by task and by pair."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labelling.analysis.plan import Plan
from labelling.analysis.stats.counts import Array, Pairs, tally_by_model, tally_pairs
from labelling.analysis.table import COUNTED, UNKNOWN, Labels, LabelTable, Tasks


@dataclass(frozen=True)
class PlayedTasks(Tasks):
    """Tasks with at least one of the labels."""

    answers: Array
    last_answer: Array
    counts: Array  # (tasks, models, 3)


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

    @cached_property
    def tasks(self) -> PlayedTasks:
        tasks, labels = self.table.tasks, self.labels
        answers = np.bincount(labels.task, minlength=len(tasks))
        all_here = answers == np.bincount(self.table.labels.task, minlength=len(tasks))
        last_answer = np.zeros(len(tasks), np.int64)
        np.maximum.at(last_answer, labels.task, labels.time)
        return PlayedTasks(
            **vars(tasks) | {"finished": tasks.finished & all_here},
            answers=answers,
            last_answer=last_answer,
            counts=tally_by_model(labels.task, labels.answer, labels.ranks, len(tasks)),
        ).take(answers > 0)

    @cached_property
    def pairs(self) -> Pairs:
        labels = self.labels
        movie = self.table.tasks.movie[labels.task]
        return tally_pairs(movie, labels.candidate, labels.ranks, labels.answer)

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

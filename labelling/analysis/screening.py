"""Which labels count. No rule here looks at what was said of a pair."""

import numpy as np

from labelling.analysis.plan import Plan
from labelling.analysis.stats.counts import Array
from labelling.analysis.table import (
    COUNTED,
    DEALT,
    EXCLUDED,
    INATTENTIVE,
    LATE,
    REPEAT,
    TOO_FAST,
    LabelTable,
)

# Nobody reads a title, decides and answers in less.
LEAST_SECONDS_PER_ANSWER = 0.5


def screen(table: LabelTable, plan: Plan, failed_checks: Array, repeats: Array) -> None:
    """Give each label its status. Until then, each is either `COUNTED` or `LATE`."""
    judges, tasks, labels = table.judges, table.tasks, table.labels
    verdicts = np.full(len(tasks), COUNTED, np.int8)
    verdicts[repeats[tasks.judge]] = REPEAT
    if plan["screening"]:
        verdicts[_too_fast(table)] = TOO_FAST
    if limit := plan["attention_limit"]:
        verdicts[failed_checks[tasks.judge] >= limit] = INATTENTIVE
    verdicts[judges.admitted[tasks.judge]] = COUNTED
    verdicts[(judges.exclusion_reason != "")[tasks.judge]] = EXCLUDED
    np.copyto(labels.status, verdicts[labels.task], where=labels.status != LATE)


def _too_fast(table: LabelTable) -> Array:
    """Timed from the task's start, because a browser that was offline delivers in a burst."""
    tasks, labels = table.tasks, table.labels
    timed = (labels.sampling == DEALT) & (labels.status != LATE)
    task, last = labels.task[timed], tasks.started.copy()
    np.maximum.at(last, task, labels.time[timed])
    least = np.bincount(task, minlength=len(tasks)) * LEAST_SECONDS_PER_ANSWER * 1000
    return last - tasks.started < least

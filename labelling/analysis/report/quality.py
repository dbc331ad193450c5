"""Each participant's quality measures, for the experimenter who decides on exclusions."""

from typing import TypedDict

import numpy as np

from labelling.analysis.stats import quality
from labelling.analysis.stats.counts import SKIP, number_pairs, ratio, tally
from labelling.analysis.table import COUNTED, REPEAT, SET_ASIDE, LabelTable


class Quality(TypedDict):
    id: int
    username: str
    origin: str
    exclusion_reason: str
    admitted: bool
    repeat: bool  # whether an earlier account of the same person counts instead
    tasks: int
    tasks_set_aside: int
    answers: int
    seconds_per_answer: float | None  # the median
    skip_rate: float | None
    longest_run: int
    agreement: float | None  # with the answers that count
    compared: int  # the pairs that `agreement` rests on
    attention_passed: int
    attention_failed: int


def participant_quality(table: LabelTable) -> list[Quality]:
    """One row for each judge, whether or not their labels count."""
    judges, tasks, labels, size = table.judges, table.tasks, table.labels, len(table.judges)
    order = labels.position, labels.task, labels.time, tasks.judge[labels.task]
    labels = labels.take(np.lexsort(order))
    who = tasks.judge[labels.task]
    counts = tally(who, labels.answer, size)
    played, set_aside = (
        np.bincount(tasks.judge[np.unique(task)], minlength=size)
        for task in (labels.task, labels.task[np.isin(labels.status, SET_ASIDE)])
    )
    seconds = np.where(labels.time, labels.time / 1000, np.nan)
    pace = quality.median_pace(who, labels.task, seconds, size)
    runs = quality.longest_run(who, labels.answer, size)
    _, pair = number_pairs(tasks.movie[labels.task], labels.candidate)
    trusted = labels.status == COUNTED
    agreement, compared = quality.agreement_with_others(who, pair, labels.answer, trusted, size)
    repeats = set(who[labels.status == REPEAT].tolist())
    return [
        {
            "id": int(judges.id[row]),
            "username": judges.name[row],
            "origin": judges.origin[row],
            "exclusion_reason": judges.exclusion_reason[row],
            "admitted": bool(judges.admitted[row]),
            "repeat": row in repeats,
            "tasks": int(played[row]),
            "tasks_set_aside": int(set_aside[row]),
            "answers": int(counts[row].sum()),
            "seconds_per_answer": None if np.isnan(pace[row]) else round(float(pace[row]), 3),
            "skip_rate": ratio(counts[row, SKIP], counts[row].sum()),
            "longest_run": int(runs[row]),
            "agreement": float(agreement[row]) if compared[row] else None,
            "compared": int(compared[row]),
            "attention_passed": int(judges.attention_passed[row]),
            "attention_failed": int(judges.attention_failed[row]),
        }
        for row in range(size)
    ]

"""A study's task and label rows as arrays, kept between readings if they are many."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from django.db.models import BigIntegerField, Case, F, Q, QuerySet, When
from django.db.models.functions import Cast, Coalesce, Round
from django.utils import timezone

from labelling.analysis.stats.counts import Array, Table
from labelling.analysis.table import (
    ANSWERS,
    COUNTED,
    DEALT,
    LATE,
    UNIFORM,
    UNKNOWN,
    WAYS_OF_CHOOSING,
    Judgements,
)
from labelling.labels.columns import Hex, Milliseconds, position_in, read_columns
from labelling.models import BatchState, Label, Study, Task

# An answer is stamped before it commits, and may wait for the write lock in between.
COMMIT_DELAY = timedelta(seconds=30)
# A study with more labels is worth keeping in memory, where a million take about 50 MB.
LARGE, MOST_KEPT = 20_000, 4
# Columns are read as whole numbers, so a chance comes in these parts.
CHANCE_PARTS = 10**9
NARROW = dict.fromkeys(["position", "candidate"], "int32")
NARROW |= dict.fromkeys(["answer", "sampling", "status", "instructed"], "int8")


@dataclass(frozen=True)
class TaskRows(Table):
    id: Array
    participant: Array
    movie: Array
    via: Array
    depth: Array
    size: Array
    full_details: Array
    started: Array


@dataclass(frozen=True)
class LabelRows(Judgements):
    """`task` is an id here. Attention cards' answers and undone ones are among them."""

    id: Array
    instructed: Array


@dataclass(frozen=True)
class Rows:
    tasks: TaskRows
    labels: LabelRows
    read_at: datetime


# Each with the state of its study that no answer's time tells of, such as its imports.
_kept: dict[int, tuple[object, Rows]] = {}


def current_rows(study: Study) -> Rows:
    """Of a large study that was asked for lately, only the news is read."""
    state = study.created_at, study.status, _samplings(study)
    known, rows = _kept.get(study.pk, (None, None))
    tasks = Task.objects.filter(participant__study=study)
    rows = _with_news(study, tasks, rows) if rows and known == state else read_rows(study, tasks)
    if len(rows.labels) > LARGE:
        _kept[study.pk] = state, rows
        for id, _ in sorted(_kept.copy().items(), key=lambda kept: kept[1][1].read_at)[:-MOST_KEPT]:
            _kept.pop(id, None)
    return rows


def is_large(study: Study) -> bool:
    return study.pk in _kept


def read_rows(study: Study, tasks: QuerySet[Task], *filters: Q) -> Rows:
    read_at, samplings = timezone.now(), _samplings(study)
    labels = read_columns(
        Label.objects.filter(Q(batch=None) | Q(batch__in=samplings), *filters, task__in=tasks),
        **{name: F(name) for name in ("id", "task", "position", "candidate")},
        answer=position_in("answer", ANSWERS),
        time=Milliseconds("changed_at"),
        ranks=Hex("ranks"),
        sampling=Case(*(When(batch=id, then=way) for id, way in samplings.items()), default=DEALT),
        chance=Coalesce(Cast(Round(F("chance") * CHANCE_PARTS), BigIntegerField()), 0),
        status=Case(When(late=True, then=LATE), default=COUNTED),
        instructed=position_in("instructed_answer", ANSWERS),
    )
    labels |= {name: labels[name].astype(kind) for name, kind in NARROW.items()}
    labels["ranks"] = labels["ranks"].reshape(len(labels["id"]), len(study.builds))
    labels["chance"] = np.where(labels["chance"], labels["chance"] / CHANCE_PARTS, np.nan)
    columns = read_columns(
        tasks,
        **{name: F(name) for name in ("id", "participant", "movie", "depth", "size")},
        via=position_in("via", WAYS_OF_CHOOSING),
        full_details=Case(When(full_details=True, then=1), default=0),
        started=Milliseconds("started_at"),
    )
    return Rows(TaskRows(**columns), LabelRows(**labels), read_at)


def _samplings(study: Study) -> dict[int, int]:
    batches = study.batches.filter(state=BatchState.LANDED).values_list("id", "uniform")
    return {id: UNIFORM if uniform else UNKNOWN for id, uniform in batches}


def _with_news(study: Study, tasks: QuerySet[Task], old: Rows) -> Rows:
    """Deleted rows stay. Their participants have withdrawn, so the loader passes them over."""
    since = old.read_at - COMMIT_DELAY
    changeable = tasks.filter(Q(locked_at=None) | Q(locked_at__gte=since))
    new = read_rows(study, changeable, Q(changed_at__gte=since))
    return Rows(
        old.tasks.take(~np.isin(old.tasks.id, new.tasks.id)) + new.tasks,
        old.labels.take(~np.isin(old.labels.id, new.labels.id)) + new.labels,
        new.read_at,
    )

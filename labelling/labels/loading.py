"""A study's tasks and cards as arrays. Only reads, so it can run inside any snapshot."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from django.db.models import Case, F, QuerySet, When
from django.utils import timezone

from labelling.analysis.stats.counts import Array, Table
from labelling.labels.columns import Hex, Milliseconds, position_in, read_columns
from labelling.models import Answer, Card, Origin, Study, Task, Via

# An answer is stamped before it commits, and may wait for the write lock in between.
COMMIT_DELAY = timedelta(seconds=30)
# Up to this many are named by id, which saves finding them a second time.
FEW_TASKS = 5000
# A study with more cards is worth keeping in memory, where a million take about 35 MB.
SMALL_CARDS, MOST_KEPT = 20_000, 4


@dataclass(frozen=True)
class Tasks(Table):
    id: Array
    participant: Array
    movie: Array
    via: Array  # a position in `Via`, or one past them when unknown
    depth: Array
    full_details: Array
    started: Array  # milliseconds since 1970


@dataclass(frozen=True)
class Cards(Table):
    task: Array  # a row of the ledger's tasks
    position: Array
    candidate: Array
    ranks: Array  # (cards, models)
    answer: Array  # SIMILAR, NOT_SIMILAR, SKIP or BLANK
    instructed: Array  # likewise; BLANK on all but attention cards
    time: Array  # milliseconds since 1970, or 0 when unknown


@dataclass(frozen=True)
class Ledger:
    tasks: Tasks
    cards: Cards
    read_at: datetime
    # Imported and simulated participants, whose answers are not stamped as they are written.
    unstamped: frozenset[int]


_kept: dict[tuple[int, datetime], Ledger] = {}


def fresh_ledger(study: Study) -> Ledger:
    """The ledger as it stands. Of a large study that was asked for lately, only news is read."""
    key = study.pk, study.created_at
    ledger = update_ledger(study, kept) if (kept := _kept.get(key)) else load_ledger(study)
    if len(ledger.cards) > SMALL_CARDS:
        _kept[key] = ledger
        for old, _ in sorted(_kept.copy().items(), key=lambda item: item[1].read_at)[:-MOST_KEPT]:
            _kept.pop(old, None)
    return ledger


def load_ledger(study: Study) -> Ledger:
    read_at, unstamped = timezone.now(), _unstamped(study)
    tasks, cards = read_tasks(study, Task.objects.filter(participant__study=study))
    return Ledger(tasks, cards, read_at, unstamped)


def update_ledger(study: Study, ledger: Ledger) -> Ledger:
    """Read again only the tasks with new answers, or everything after an import.

    Deleted tasks stay; their participants, being withdrawn or gone, no longer count.
    """
    read_at, unstamped = timezone.now(), _unstamped(study)
    if unstamped != ledger.unstamped:
        return load_ledger(study)
    touched = Card.objects.filter(changed_at__gte=ledger.read_at - COMMIT_DELAY)
    # The addition keeps the database from walking all of the study's tasks to find these few.
    recent = Task.objects.alias(study=F("participant__study_id") + 0)
    tasks, cards = read_tasks(study, recent.filter(study=study.pk, id__in=touched.values("task")))
    if not len(tasks):
        return Ledger(ledger.tasks, ledger.cards, read_at, unstamped)
    kept = ~np.isin(ledger.tasks.id, tasks.id)
    old = ledger.cards.take(kept[ledger.cards.task])
    old.task[:] = (kept.cumsum() - 1)[old.task]
    cards.task[:] += kept.sum()
    return Ledger(ledger.tasks.take(kept) + tasks, old + cards, read_at, unstamped)


def _unstamped(study: Study) -> frozenset[int]:
    rows = study.participants.exclude(origin=Origin.ACCOUNT)
    return frozenset(read_columns(rows, id=F("id"))["id"].tolist())


def read_tasks(study: Study, rows: QuerySet[Task]) -> tuple[Tasks, Cards]:
    tasks = Tasks(
        **read_columns(
            rows,
            id=F("id"),
            participant=F("participant"),
            movie=F("movie"),
            via=position_in("via", Via.values),
            depth=F("depth"),
            full_details=Case(When(full_details=True, then=1), default=0),
            started=Milliseconds("started_at"),
        )
    )
    tasks = tasks.take(tasks.id.argsort())
    columns = read_columns(
        Card.objects.filter(task__in=rows if len(tasks) > FEW_TASKS else tasks.id.tolist()),
        task=F("task"),
        position=F("position"),
        candidate=F("candidate"),
        ranks=Hex("ranks"),
        answer=position_in("answer", Answer.values),
        instructed=position_in("instructed_answer", Answer.values),
        time=Milliseconds("changed_at"),
    )
    cards = Cards(
        task=tasks.id.searchsorted(columns["task"]),
        position=columns["position"].astype(np.int32),
        candidate=columns["candidate"].astype(np.int32),
        ranks=columns["ranks"].reshape(len(columns["task"]), len(study.builds)),
        answer=columns["answer"].astype(np.int8),
        instructed=columns["instructed"].astype(np.int8),
        time=columns["time"],
    )
    # A task may have started between the two queries.
    return tasks, cards.take(np.isin(columns["task"], tasks.id))

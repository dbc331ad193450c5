"""The one loader: a study's labels, from the database to the analysis's table."""

from dataclasses import fields
from datetime import datetime

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from labelling.analysis.dealing import weights_of
from labelling.analysis.screening import screen
from labelling.analysis.stats.counts import BLANK, objects, tally
from labelling.analysis.table import DEALT, LATE, Judgements, Judges, Labels, LabelTable, Tasks
from labelling.labels.predictions import assist
from labelling.labels.rows import Rows, current_rows, read_rows
from labelling.labels.snapshot import read_snapshot
from labelling.models import Label, Participant, Study, Task


def load_labels(study: Study, participant_ids: list[int] | None = None) -> LabelTable:
    """As they stand: all of them or, where memory must stay flat, these participants'."""
    people = study.participants.present().order_by("id")
    with read_snapshot():
        if participant_ids is None:
            return _table(study, _judges(people), current_rows(study))
        rows = read_rows(study, Task.objects.filter(participant__in=participant_ids))
        return _table(study, _judges(people.filter(id__in=participant_ids)), rows)


def milliseconds(moment: datetime | None) -> int:
    return int(moment.timestamp() * 1000) if moment else 0


def _judges(people: QuerySet[Participant]) -> Judges:
    names = ["id", "username", "origin", "exclusion_reason", "admitted", "survey"]
    rows = list(people.values_list(*names, "consented_at", "completed_at"))
    id, name, origin, reason, admitted, survey, *times = (
        objects(row[column] for row in rows) for column in range(len(names) + 2)
    )
    consented, completed = (np.fromiter(map(milliseconds, time), np.int64) for time in times)
    passed, failed = np.zeros((2, len(rows)), np.int64)
    id, admitted = id.astype(np.int64), admitted.astype(bool)
    return Judges(id, name, origin, reason, admitted, consented, completed, passed, failed, survey)


def _table(study: Study, judges: Judges, rows: Rows) -> LabelTable:
    stored = rows.tasks.take(np.isin(rows.tasks.participant, judges.id))
    stored = stored.take(stored.id.argsort(kind="stable"))
    judge = judges.id.searchsorted(stored.participant)
    answered = (rows.labels.answer != BLANK) & np.isin(rows.labels.task, stored.id)

    checks = rows.labels.take(answered & (rows.labels.instructed != BLANK))
    checked, failed = judge[stored.id.searchsorted(checks.task)], checks.answer != checks.instructed
    judges.attention_passed[:], judges.attention_failed[:], _ = tally(
        checked, failed, len(judges)
    ).T
    failed_in_time = np.bincount(checked[failed & (checks.status != LATE)], minlength=len(judges))

    given = rows.labels.take(answered & (rows.labels.instructed == BLANK))
    if study.assist or study.stops_by_itself:
        # Fractions are summed in the export's order, so that a bundle gives the very same figures.
        by = judge[stored.id.searchsorted(given.task)]
        given = given.take(np.lexsort([given.candidate, given.position, given.task, by]))
    labels = Labels(
        **{field.name: getattr(given, field.name) for field in fields(Judgements)},
        weight=np.ones(len(given)),
        prediction=np.full(len(given), np.nan),
    )
    labels.task[:] = stored.id.searchsorted(labels.task)
    if study.stops_by_itself:
        dealt = labels.sampling == DEALT
        labels.weight[dealt] = weights_of(labels.chance[dealt], stored.depth[labels.task[dealt]])
    answers = np.bincount(labels.task, minlength=len(stored))
    tasks = Tasks(
        id=stored.id,
        judge=judge,
        movie=stored.movie,
        via=stored.via,
        depth=stored.depth,
        full_details=stored.full_details,
        started=stored.started,
        finished=(answers == stored.size) & (answers > 0),
        expected=np.full((len(stored), len(study.builds)), np.nan),
    )
    table = LabelTable(study.model_names, judges, tasks, labels)
    if study.assist:
        assist(study, table)
    screen(table, study.plan, failed_in_time, np.isin(judges.id, _repeats(study)))
    return table


def _repeats(study: Study) -> list[int]:
    """Of a person's accounts with answers, all but the first, which no later one can displace."""
    answers = Label.objects.given().filter(task__participant=OuterRef("id"), late=False)
    accounts = study.participants.exclude(platform_id="").filter(Exists(answers)).order_by("id")
    first: dict[str | int, int] = {}
    return [
        account.id
        for account in accounts.only("study", "platform_id")
        if first.setdefault(account.person, account.id) != account.id
    ]

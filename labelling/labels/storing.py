"""Writing many answers all at once, without one long transaction.

The participants are written a little at a time into a hidden study. One short transaction then
swaps them for their earlier versions, so until then a failure, or a kill, changes no result.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import polars as pl
from django.db import IntegrityError, connection, models, transaction
from django.db.models import F
from django.utils import timezone

from labelling.errors import Conflict
from labelling.labels.columns import read_columns
from labelling.models import Card, Origin, Participant, Study, Task
from models_catalog.catalogue.bulk import upsert
from models_catalog.progress import Progress

BATCH_ROWS = 5000
# SQLite keeps no queue: a waiting writer polls, ever more slowly, down to once in 0.1 s.
LONGEST_PAUSE = 0.11
ABANDONED_AFTER = timedelta(days=1)
MAX_ANSWER_COUNT = 2**15 - 1
KEYS: dict[type[models.Model], list[str]] = {
    Participant: ["study_id", "username"],
    Task: ["participant_id", "movie_id"],
    Card: ["task_id", "candidate_id"],
}


def replace_participants(
    study: Study, people: pl.DataFrame, answers: pl.DataFrame, progress: Progress
) -> None:
    """Give `people` exactly these `answers`. Those already in the study have an `old_id`."""
    with _hidden_study() as incoming, _hidden_study() as outgoing:
        _write(incoming, people, answers, progress)
        try:
            with transaction.atomic():
                _move_out(people["old_id"].drop_nulls().to_list(), study, outgoing)
                _carry_exclusions(outgoing, incoming)
                incoming.participants.update(study=study)
        except IntegrityError as error:
            raise _changed_meanwhile(study) from error


def _move_out(ids: list[int], study: Study, outgoing: Study) -> None:
    for start in range(0, len(ids), BATCH_ROWS):
        some = ids[start : start + BATCH_ROWS]
        present = study.participants.filter(id__in=some, withdrawn_at=None)
        if present.update(study=outgoing) < len(some):
            raise _changed_meanwhile(study)


def _carry_exclusions(outgoing: Study, incoming: Study) -> None:
    excluded = outgoing.participants.exclude(exclusion_reason="")
    reason = excluded.filter(username=models.OuterRef("username")).values("exclusion_reason")
    successors = incoming.participants.filter(username__in=excluded.values("username"))
    successors.update(exclusion_reason=models.Subquery(reason))


def _changed_meanwhile(study: Study) -> Conflict:
    return Conflict(
        f"The imported participants of {study} changed during this import. Run it again.", "changed"
    )


def _write(study: Study, people: pl.DataFrame, answers: pl.DataFrame, progress: Progress) -> None:
    rows = people.select(pl.col("exclusion_reason").fill_null(""), username="participant")
    _insert(Participant(study=study, origin=Origin.IMPORTED), rows, progress)
    ids = dict(study.participants.values_list("username", "id"))
    answers = answers.with_columns(participant_id=pl.col("participant").replace_strict(ids))

    rows = answers.group_by(KEYS[Task], maintain_order=True).agg(
        pl.first("depth"), answer_count=pl.len().clip(upper_bound=MAX_ANSWER_COUNT)
    )
    now = timezone.now()
    _insert(Task(started_at=now, finished_at=now, complete=True), rows, progress)
    tasks = read_columns(
        Task.objects.filter(participant__study=study),
        task_id=F("id"),
        participant_id=F("participant"),
        movie_id=F("movie"),
    )
    cards = answers.join(pl.DataFrame(tasks), on=KEYS[Task], maintain_order="left")
    position = pl.int_range(pl.len()).over("task_id")
    cards = cards.select("task_id", "candidate_id", "ranks", "answer", position=position)
    _insert(Card(), cards.sort("task_id", "position"), progress)


def _insert(template: models.Model, rows: pl.DataFrame, progress: Progress) -> None:
    """The columns that `rows` lacks are as in `template`."""
    model = type(template)
    shared = {
        field.attname: field.get_db_prep_save(getattr(template, field.attname), connection)
        for field in model._meta.concrete_fields
        if not field.primary_key and field.attname not in rows.columns
    }
    constants = tuple(shared.values())
    for start in range(0, len(rows), BATCH_ROWS):
        progress(f"Storing {model._meta.verbose_name_plural}", start, len(rows))
        values = [row + constants for row in rows.slice(start, BATCH_ROWS).iter_rows()]
        with _turn():
            upsert(model, [*rows.columns, *shared], values, key=KEYS[model], update=KEYS[model])


@contextmanager
def _turn() -> Iterator[None]:
    """A transaction, then a pause long enough for those who waited on it to get in."""
    began = time.monotonic()
    with transaction.atomic():
        yield
    time.sleep(min(time.monotonic() - began, LONGEST_PAUSE))


@contextmanager
def _hidden_study() -> Iterator[Study]:
    """A preview of itself: like any preview it is listed nowhere, and belongs to no other study."""
    hidden = Study.objects.filter(preview_of=F("id"))
    for abandoned in hidden.filter(created_at__lt=timezone.now() - ABANDONED_AFTER):
        _discard(abandoned)
    with transaction.atomic():
        study = Study.objects.create(slug=f"import-{secrets.token_hex(8)}")
        Study.objects.filter(id=study.id).update(preview_of=study)
    try:
        yield study
    finally:
        _discard(study)


def _discard(study: Study) -> None:
    for rows in (
        Card.objects.filter(task__participant__study=study),
        Task.objects.filter(participant__study=study),
        study.participants.all(),
    ):
        ids = read_columns(rows, id=F("id"))["id"]
        for start in range(0, len(ids), BATCH_ROWS):
            with _turn():
                batch = ids[start : start + BATCH_ROWS].tolist()
                rows.model._default_manager.filter(id__in=batch).only("id").delete()
    study.delete()

"""Writing many labels all at once, without one long transaction.

They are written a little at a time under a batch that nobody sees. One short transaction then
lands it, so until then a failure, or a kill, changes no result.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl
from django.db import IntegrityError, connection, models, transaction
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from labelling.errors import Conflict
from labelling.labels.columns import read_columns
from labelling.labels.names import account_name
from labelling.models import Batch, BatchState, Label, Origin, Participant, Study, Task
from models_catalog.models import catalogue_noun
from models_catalog.progress import Progress

ROWS_PER_TURN = 5000
# SQLite keeps no queue: a waiting writer polls, ever more slowly, down to once in 0.1 s.
LONGEST_PAUSE = 0.11
TASK = ["participant_id", "movie_id"]


@contextmanager
def staging(study: Study, uniform: bool) -> Iterator[Batch]:
    """A batch that takes over from any earlier one, whether that is running or was killed."""
    with study.locked():
        study.batches.filter(state=BatchState.STAGING).update(state=BatchState.ABANDONED)
        batch = Batch.objects.create(study=study, uniform=uniform)
    try:
        _discard_abandoned(study)
        yield batch
    except IntegrityError as error:
        raise _changed(study, "participants") from error
    finally:
        _still_staging(batch).update(state=BatchState.ABANDONED)
        _discard_abandoned(study)


def stage(batch: Batch, rows: pl.DataFrame, progress: Progress) -> None:
    study = batch.study
    people = study.participants.filter(origin=Origin.IMPORTED).values_list("username", "id")
    names = rows.select(username=pl.col("participant").unique(maintain_order=True))
    new = names.filter(~pl.col("username").is_in([name for name, _ in people.all()]))
    _insert(Participant(study=study, origin=Origin.IMPORTED, batch=batch), new, batch, progress)
    ids = pl.col("participant").replace_strict(dict(people.all())).cast(pl.Int64)
    rows = rows.with_columns(pl.col("movie_id").cast(pl.Int64), participant_id=ids)

    tasks = rows.unique(TASK, keep="first", maintain_order=True).select(*TASK, "depth")
    new = tasks.join(_tasks(study), on=TASK, how="anti", maintain_order="left")
    _insert(Task(batch=batch, locked_at=timezone.now()), new, batch, progress)
    labels = rows.join(_tasks(study), on=TASK, maintain_order="left").sort(
        "task_id", maintain_order=True
    )
    position = pl.int_range(pl.len()).over("task_id")
    labels = labels.select("task_id", "candidate_id", "ranks", "answer", position=position)
    _insert(Label(batch=batch), labels, batch, progress)


def land(batch: Batch, rows: pl.DataFrame, replaced: list[int]) -> None:
    """Show the batch in place of the `replaced` labels, if nothing that it rests on has changed."""
    read, names = batch.study, set(map(account_name, rows["participant"].unique()))
    excluded = rows.filter("excluded").unique("participant", keep="first")
    with read.locked() as study:
        study.require_unconcluded()
        if (study.builds, study.fixed_movies) != (read.builds, read.fixed_movies):
            raise _changed(study, f"models or {catalogue_noun().plural}")
        withdrawn = Participant.objects.filter(origin=Origin.ACCOUNT, withdrawn_at__isnull=False)
        if names.intersection(withdrawn.values_list("username", flat=True)):
            raise _changed(study, "participants")
        _require_staging(batch)
        for start in range(0, len(replaced), ROWS_PER_TURN):
            Label.objects.filter(id__in=replaced[start : start + ROWS_PER_TURN]).delete()
        for name, reason in excluded.select("participant", "exclusion_reason").iter_rows():
            counted = study.participants.filter(username=name, exclusion_reason="")
            counted.update(exclusion_reason=reason)
        if Label.objects.filter(batch=batch, task__participant__study=study).exists():
            _still_staging(batch).update(state=BatchState.LANDED)
            study.fix_plan()


def take_back(study: Study, batch_id: int) -> None:
    """Remove a landed batch all at once, with the tasks and people that it leaves empty."""
    # As an import of nothing, it stops one that is under way and clears up afterwards.
    with staging(study, uniform=False) as turn, study.locked() as current:
        current.require_unconcluded()
        _require_staging(turn)
        landed = current.batches.filter(state=BatchState.LANDED)
        if not landed.filter(id=batch_id).update(state=BatchState.ABANDONED):
            return
        # A task or a person goes with its batch, but other batches may have labels there.
        people = current.participants.filter(batch__isnull=False, withdrawn_at=None)
        for rows, path in [
            (Task.objects.filter(participant__in=people), "task"),
            (people, "task__participant"),
        ]:
            left = Label.objects.filter(batch__in=landed, **{path: OuterRef("id")})
            rows.update(batch=Coalesce(Subquery(left.values("batch")[:1]), batch_id))
        if not (
            current.participants.exclude(consented_at=None).exists()
            or people.filter(batch__in=landed).exists()
        ):
            Study.objects.filter(id=study.id).update(plan_fixed_at=None)


def _tasks(study: Study) -> pl.DataFrame:
    tasks = Task.objects.filter(participant__study=study, participant__origin=Origin.IMPORTED)
    columns = {"task_id": F("id"), "participant_id": F("participant"), "movie_id": F("movie")}
    return pl.DataFrame(read_columns(tasks, **columns))


def _still_staging(batch: Batch) -> models.QuerySet[Batch]:
    return Batch.objects.filter(id=batch.id, state=BatchState.STAGING)


def _require_staging(batch: Batch) -> None:
    if not _still_staging(batch).select_for_update(no_key=True):
        raise Conflict(
            f"Another import into {batch.study} began meanwhile. Run it again.", "changed"
        )


def _changed(study: Study, what: str) -> Conflict:
    return Conflict(f"The {what} of {study} changed during this import. Run it again.", "changed")


def _insert(template: models.Model, rows: pl.DataFrame, batch: Batch, progress: Progress) -> None:
    """The columns that `rows` lacks are as in `template`. The ORM would take ten times as long."""
    about, quote = template._meta, connection.ops.quote_name
    shared = {
        field.attname: field.get_db_prep_save(getattr(template, field.attname), connection)
        for field in about.concrete_fields
        if not field.primary_key and field.attname not in rows.columns
    }
    columns, constants = [*rows.columns, *shared], tuple(shared.values())
    statement = (
        f"INSERT INTO {quote(about.db_table)} ({', '.join(map(quote, columns))}) "
        f"VALUES ({', '.join(['%s'] * len(columns))})"
    )
    for start in range(0, len(rows), ROWS_PER_TURN):
        progress(f"Storing {about.verbose_name_plural}", start, len(rows))
        values = [row + constants for row in rows.slice(start, ROWS_PER_TURN).iter_rows()]
        with _turn(), connection.cursor() as cursor:
            _require_staging(batch)
            cursor.executemany(statement, values)


@contextmanager
def _turn() -> Iterator[None]:
    """A transaction, then a pause long enough for those who waited on it to get in."""
    began = time.monotonic()
    with transaction.atomic():
        yield
    time.sleep(min(time.monotonic() - began, LONGEST_PAUSE))


def _discard_abandoned(study: Study) -> None:
    for batch in study.batches.filter(state=BatchState.ABANDONED):
        for model in (Label, Task, Participant):
            ids = read_columns(model.objects.filter(batch=batch), id=F("id"))["id"].tolist()
            for start in range(0, len(ids), ROWS_PER_TURN):
                with _turn():
                    model.objects.filter(id__in=ids[start : start + ROWS_PER_TURN]).delete()
        batch.delete()

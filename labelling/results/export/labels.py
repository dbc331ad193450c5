"""Reading a study's answers a batch at a time, so that memory stays flat."""

from collections.abc import Iterator

import polars as pl
from django.db.models import F, QuerySet

from labelling.analysis.stats.counts import BLANK
from labelling.labels.columns import read_columns
from labelling.labels.loading import read_tasks
from labelling.models import Answer, Origin, Study, Task, Via
from labelling.results.export.schema import rank_column
from labelling.results.export.source import Source
from models_catalog.progress import Progress

TASKS_PER_BATCH = 2500
RENAMED = {"id": "task_id"} | {name: f"{name}_id" for name in ("participant", "movie", "candidate")}


def label_batches(
    source: Source, people: pl.DataFrame, progress: Progress
) -> Iterator[pl.DataFrame]:
    """Yield at least one batch, in the order of dealing. `people` is keyed by `participant_id`."""
    tasks = Task.objects.filter(participant__study=source.study)
    ids = read_columns(tasks, id=F("id"))["id"]
    ids.sort()
    for start in range(0, max(len(ids), 1), TASKS_PER_BATCH):
        progress("Reading answers", start, len(ids))
        batch = Task.objects.filter(id__in=ids[start : start + TASKS_PER_BATCH].tolist())
        rows = _cards(source.study, batch)
        yield _described(source, rows.join(people, on="participant_id").lazy()).collect()


def _cards(study: Study, rows: QuerySet[Task]) -> pl.DataFrame:
    tasks, cards = read_tasks(study, rows)
    cards = cards.take(cards.instructed == BLANK)
    columns = vars(tasks.take(cards.task)) | vars(cards)
    names = [rank_column(build.name) for build in study.builds]
    ranks = dict(zip(names, columns.pop("ranks").T, strict=True))
    return pl.DataFrame(columns | ranks).rename(RENAMED)


def _described(source: Source, rows: pl.LazyFrame) -> pl.LazyFrame:
    answered = pl.col("answer") != BLANK
    dealt = pl.when(pl.col("origin") != Origin.IMPORTED.value)
    ranks = {build.name: pl.col(rank_column(build.name)) for build in source.study.builds}
    proposers = (pl.when(rank > 0).then(pl.lit(name)) for name, rank in ranks.items())
    return (
        rows.with_columns(task_finished=dealt.then(answered.all().over("task_id")))
        .filter(answered)
        .sort("task_id", "position")
        .with_columns(
            *(pl.when(rank > 0).then(rank) for rank in ranks.values()),
            answer=_named("answer", Answer.values),
            models=pl.concat_str(proposers, separator="|", ignore_nulls=True),
            position=dealt.then(pl.col("position") + 1),
            answered_at=pl.when(pl.col("time") > 0).then(_time("time")),
            task_started_at=dealt.then(_time("started")),
            chosen_via=_named("via", Via.values),
            view=dealt.then(_named("full_details", ["compact", "full"])),
        )
    )


def _named(column: str, names: list[str]) -> pl.Expr:
    return pl.col(column).replace_strict(dict(enumerate(names)), default=None)


def _time(column: str) -> pl.Expr:
    return pl.col(column).cast(pl.Datetime("ms", "UTC"))

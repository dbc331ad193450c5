"""The table of labels as rows to write, a part at a time, so that memory stays flat."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl
from django.db.models import Count

from labelling.analysis.table import (
    ANSWERS,
    COUNTED,
    DEALT,
    EXCLUSION,
    REASONS,
    SAMPLINGS,
    STATUSES,
    WAYS_OF_CHOOSING,
    LabelTable,
)
from labelling.labels.loading import load_labels
from labelling.results.export.schema import rank_column
from labelling.results.export.source import Source
from models_catalog.progress import Progress

TASKS_PER_PART = 2500


def label_parts(source: Source, progress: Progress) -> Iterator[LabelTable]:
    """At least one. Each holds all the labels of its participants."""
    people = source.study.participants.present().order_by("id")
    ids, sizes = np.array(people.values_list("id").annotate(Count("tasks")), int).reshape(-1, 2).T
    part_of = np.maximum(sizes, 1).cumsum() // TASKS_PER_PART
    parts = np.split(ids, np.flatnonzero(np.diff(part_of)) + 1)
    for number, part in enumerate(parts):
        progress("Reading answers", number, len(parts))
        yield load_labels(source.study, part.tolist())


def participant_rows(source: Source, table: LabelTable) -> pl.DataFrame:
    judges, task = table.judges, table.labels.task
    played, answers = (
        np.bincount(table.tasks.judge[tasks], minlength=len(judges))
        for tasks in (np.unique(task), task)
    )
    texts: dict[str, Iterable[str]] = {
        "participant": map(source.public_name, judges.name),
        "origin": judges.origin,
        "exclusion_reason": (reason and EXCLUSION for reason in judges.exclusion_reason),
    }
    return pl.DataFrame(
        {name: pl.Series(list(column), dtype=pl.String) for name, column in texts.items()}
        | {
            "excluded": judges.exclusion_reason != "",
            "admitted": judges.admitted,
            "tasks": played,
            "answers": answers,
            "attention_passed": judges.attention_passed,
            "attention_failed": judges.attention_failed,
            "consented_at": judges.consented,
            "completed_at": judges.completed,
        }
    ).with_columns(_time("consented_at"), _time("completed_at"))


def label_rows(table: LabelTable, people: pl.DataFrame) -> pl.DataFrame:
    tasks, columns = table.tasks.take(table.labels.task), dict(vars(table.labels))
    names = [rank_column(model) for model in table.models]
    columns |= vars(tasks) | dict(zip(names, columns.pop("ranks").T, strict=True))
    expected = [f"expected_{model}" for model in table.models]
    columns |= dict(zip(expected, columns.pop("expected").T, strict=True))
    who = people.select("participant", "origin", "exclusion_reason")[tasks.judge]
    dealt = pl.when(pl.col("sampling") == DEALT)
    ranks = dict(zip(table.models, map(pl.col, names), strict=True))
    proposers = (pl.when(rank > 0).then(pl.lit(name)) for name, rank in ranks.items())
    rows = pl.DataFrame(columns).hstack(who).sort("judge", "id", "position", "candidate")
    return rows.with_columns(
        *(pl.when(rank > 0).then(rank) for rank in ranks.values()),
        pl.col("chance", "prediction", *expected).fill_nan(None),
        task_id="id",
        movie_id="movie",
        candidate_id="candidate",
        answer=_named("answer", ANSWERS),
        models=pl.concat_str(proposers, separator="|", ignore_nulls=True),
        excluded=pl.col("status") != COUNTED,
        exclusion_reason=pl.col("status").replace_strict(
            REASONS, default=pl.col("exclusion_reason")
        ),
        position=dealt.then(pl.col("position") + 1),
        answered_at=_time("time"),
        task_started_at=dealt.then(_time("started")),
        task_finished=dealt.then("finished"),
        chosen_via=_named("via", WAYS_OF_CHOOSING),
        view=dealt.then(_named("full_details", ["compact", "full"])),
        status=_named("status", STATUSES),
        sampling=_named("sampling", SAMPLINGS),
    )


def _named(column: str, names: list[str]) -> pl.Expr:
    return pl.col(column).replace_strict(dict(enumerate(names)), default=None)


def _time(column: str) -> pl.Expr:
    return pl.when(pl.col(column) > 0).then(pl.col(column).cast(pl.Datetime("ms", "UTC")))

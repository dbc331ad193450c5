"""Precision by list rank, genre, popularity and time."""

from datetime import UTC, datetime

import numpy as np

from labelling.analysis.report.shapes import Breakdowns, Context, Counts, Groups, Moment, Slice
from labelling.analysis.scored import PlayedTasks
from labelling.analysis.stats.counts import Array, Pairs, precision, sum_by

RANK_BANDS = ["1–5", "6–10", "11–15", "16–20"]
MOMENTS = 40


def as_counts(counts: Array) -> Counts:
    tp, fp, skipped = counts.tolist()
    return {"tp": tp, "fp": fp, "skipped": skipped, "precision": precision(counts)}


def iso_time(milliseconds: int) -> str:
    return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat(timespec="seconds")


def breakdowns(tasks: PlayedTasks, pairs: dict[str, Pairs], context: Context) -> Breakdowns:
    """`pairs` holds each model's own, in the order of the table's models."""
    genres, bands, names = context["genres"], context["popularity"], list(pairs)
    ranks = [
        context["withheld_ranks"].get(name) or by_rank(own, model)
        for model, (name, own) in enumerate(pairs.items())
    ]
    popularity = [_totals(bands, own.candidate, own.counts) for own in pairs.values()]
    return {
        "rank": _slices(RANK_BANDS, np.stack(ranks, axis=1), names),
        "genre": _slices(list(genres), _totals(genres, tasks.movie, tasks.counts), names),
        "popularity": _slices(list(bands), np.stack(popularity, axis=1), names),
    }


def by_rank(pairs: Pairs, model: int) -> Array:
    own = pairs.take(pairs.ranks[:, model] > 0)
    return sum_by((own.ranks[:, model] - 1) // 5, own.counts, len(RANK_BANDS))


def timeline(tasks: PlayedTasks, names: list[str]) -> list[Moment]:
    """Precision so far, as tasks came to an end. Imported answers are there from the start."""
    order = tasks.last_answer.argsort(kind="stable")
    first = int((tasks.last_answer == 0).sum())
    if first == len(tasks):
        return []
    labels, counts = tasks.answers[order].cumsum(), tasks.counts[order].cumsum(axis=0)
    steps = np.linspace(first - 1, len(tasks) - 1, MOMENTS + 1)[1:]
    return [
        {
            "time": iso_time(int(tasks.last_answer[order[step]])),
            "labels": int(labels[step]),
            "precision": dict(zip(names, map(precision, counts[step]), strict=True)),
        }
        for step in np.unique(np.ceil(steps).astype(int))
    ]


def _slices(labels: list[str], counts: Array, names: list[str]) -> list[Slice]:
    return [
        {"label": label, "models": dict(zip(names, map(as_counts, row), strict=True))}
        for label, row in zip(labels, counts, strict=True)
        if row.any()
    ]


def _totals(groups: Groups, movie: Array, counts: Array) -> Array:
    """For each group, the sum of the rows of `counts` whose movie is in it."""
    distinct, number = np.unique(movie, return_inverse=True)
    by_movie = sum_by(number, counts)
    return np.array([by_movie[np.isin(distinct, ids)].sum(axis=0) for ids in groups.values()])

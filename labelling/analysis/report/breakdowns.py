"""Precision by list rank, depth, genre, popularity and time."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import numpy as np

from labelling.analysis.report.shapes import (
    AtDepth,
    Breakdowns,
    Context,
    Counts,
    Groups,
    Moment,
    Slice,
)
from labelling.analysis.scored import PlayedTasks, Scored
from labelling.analysis.stats.clustered import Precisions
from labelling.analysis.stats.counts import Array, precision, sum_by

RANK_BANDS = ["1–5", "6–10", "11–15", "16–20"]
DEPTHS = [1, 2, 3, 5, 10, 15, 20]
MOMENTS = 40


def as_counts(counts: Array, mass: Array) -> Counts:
    tp, fp, skipped = map(int, counts)
    return {"tp": tp, "fp": fp, "skipped": skipped, "precision": precision(mass.clip(min=0))}


def iso_time(milliseconds: int) -> str:
    return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat(timespec="seconds")


def breakdowns(scored: Scored, context: Context) -> Breakdowns:
    names, tasks, pairs = scored.table.models, scored.tasks, scored.pairs
    withheld, genres, bands = context["withheld"], context["genres"], context["popularity"]
    by_task = np.concatenate([tasks.counts, tasks.mass], axis=-1)
    by_pair = _pair_tallies(scored)[:, None] * (pairs.ranks > 0)[..., None]
    ranks = [
        withheld[name]["by_rank"] if name in withheld else by_rank(scored, model)
        for model, name in enumerate(names)
    ]
    return {
        "rank": _slices(RANK_BANDS, list(zip(*ranks, strict=True)), names),
        "genre": _slices(genres, _totals(genres, tasks.movie, by_task), names),
        "popularity": _slices(bands, _totals(bands, pairs.candidate, by_pair), names),
        "chosen_popularity": _slices(bands, _totals(bands, tasks.movie, by_task), names),
    }


def by_rank(scored: Scored, model: int) -> list[Counts]:
    rank = scored.pairs.ranks[:, model]
    return _counts(
        sum_by((rank[rank > 0] - 1) // 5, _pair_tallies(scored)[rank > 0], len(RANK_BANDS))
    )


def precision_at(scored: Scored) -> list[list[AtDepth]]:
    """For each model, at each of `DEPTHS` that the lists reach, and at their very end."""
    labels, tasks, size = scored.labels, scored.tasks, len(scored.table.tasks)
    deepest = int(tasks.depth.max(initial=0))
    depths = sorted({min(depth, deepest) for depth in DEPTHS} - {0})
    band_of = np.searchsorted(depths, np.arange(deepest + 1))
    played = scored.table.tasks.id.searchsorted(tasks.id)

    def tally(rank: Array, weight: Array | None) -> Array:
        listed = np.flatnonzero(rank)
        cells = (band_of[rank[listed]] * size + labels.task[listed]) * 3 + labels.answer[listed]
        sums = np.bincount(
            cells, None if weight is None else weight[listed], len(depths) * size * 3
        )
        return sums.reshape(len(depths), size, 3)[:, played].cumsum(axis=0)

    counts = mass = np.stack([tally(rank, None) for rank in labels.ranks.T], axis=2)
    if scored.is_weighted:
        mass = np.stack([tally(rank, labels.weight) for rank in labels.ranks.T], axis=2)
    figures: list[list[AtDepth]] = [[] for _ in scored.table.models]
    for k, given, weighted in zip(depths, counts, mass, strict=True):
        weighted = weighted * scored.stretch(tasks.depth, k)[:, None, None]
        precisions = Precisions(tasks.judge, tasks.movie, weighted)
        for model, totals in enumerate(zip(given.sum(axis=0), weighted.sum(axis=0), strict=True)):
            figures[model].append(
                {"k": k, **as_counts(*totals), "precision_ci": precisions.interval(model)}
            )
    return figures


def timeline(tasks: PlayedTasks, names: list[str]) -> list[Moment]:
    """Precision so far, as tasks came to an end. Imported answers are there from the start."""
    order = tasks.last_answer.argsort(kind="stable")
    first = int((tasks.last_answer == 0).sum())
    if first == len(tasks):
        return []
    labels, counts = (
        tasks.answers[order].cumsum(),
        tasks.sharpened[order].cumsum(axis=0).clip(min=0),
    )
    steps = np.linspace(first - 1, len(tasks) - 1, MOMENTS + 1)[1:]
    return [
        {
            "time": iso_time(int(tasks.last_answer[order[step]])),
            "labels": int(labels[step]),
            "precision": dict(zip(names, map(precision, counts[step]), strict=True)),
        }
        for step in np.unique(np.ceil(steps).astype(int))
    ]


def _pair_tallies(scored: Scored) -> Array:
    return np.concatenate([scored.pairs.counts, scored.pair_mass], axis=-1)


def _counts(tallies: Array) -> list[Counts]:
    """Each row holds three counts, and then the same weighted."""
    return [as_counts(row[:3], row[3:]) for row in tallies]


def _slices(
    labels: Iterable[str], rows: Sequence[Sequence[Counts]], names: list[str]
) -> list[Slice]:
    return [
        {"label": label, "models": dict(zip(names, row, strict=True))}
        for label, row in zip(labels, rows, strict=True)
        if any(counts["tp"] + counts["fp"] + counts["skipped"] for counts in row)
    ]


def _totals(groups: Groups, movie: Array, tallies: Array) -> list[list[Counts]]:
    """For each group and model, the sum of the rows whose movie is in the group."""
    distinct, number = np.unique(movie, return_inverse=True)
    by_movie = sum_by(number, tallies)
    return [_counts(by_movie[np.isin(distinct, ids)].sum(axis=0)) for ids in groups.values()]

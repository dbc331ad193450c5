"""Precision by list rank, genre, popularity and time."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from uuid import UUID

import numpy as np

from labelling.results.scored import PlayedTasks
from labelling.results.shapes import Breakdowns, Counts, Moment, Slice
from labelling.stats.counts import Array, Pairs, precision, sum_by
from models_catalog.models import Movie

RANK_BANDS = ["1–5", "6–10", "11–15", "16–20"]
# Each band holds the movies that fewer than this share of the catalogue outdo in ratings.
POPULARITY_BANDS = {"Most rated 2%": 0.02, "Next 8%": 0.1, "Next 40%": 0.5, "Least rated half": 1}
MOMENTS = 40


@dataclass(frozen=True)
class _Movies:
    ids: Array
    popularity: Array
    by_genre: dict[str, Array]


def as_counts(counts: Array) -> Counts:
    tp, fp, skipped = counts.tolist()
    return {"tp": tp, "fp": fp, "skipped": skipped, "precision": precision(counts)}


def iso_time(milliseconds: int) -> str:
    return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat(timespec="seconds")


def breakdowns(tasks: PlayedTasks, pairs: dict[str, Pairs], catalogue: UUID) -> Breakdowns:
    """`pairs` holds each model's own, in the order of the study's builds."""
    movies, names = _movies(catalogue), list(pairs)
    ranks, popularity = [], []
    for model, own in enumerate(pairs.values()):
        ranks.append(sum_by((own.ranks[:, model] - 1) // 5, own.counts, len(RANK_BANDS)))
        band = movies.popularity[movies.ids.searchsorted(own.candidate)]
        popularity.append(sum_by(band, own.counts, len(POPULARITY_BANDS)))
    chosen, movie = np.unique(tasks.movie, return_inverse=True)
    by_movie = sum_by(movie, tasks.counts)
    genres = [by_movie[np.isin(chosen, ids)].sum(axis=0) for ids in movies.by_genre.values()]
    return {
        "rank": _slices(RANK_BANDS, np.stack(ranks, axis=1), names),
        "genre": _slices(list(movies.by_genre), np.array(genres), names),
        "popularity": _slices(list(POPULARITY_BANDS), np.stack(popularity, axis=1), names),
    }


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


@lru_cache(maxsize=1)
def _movies(catalogue_revision: UUID) -> _Movies:
    rows = list(Movie.objects.order_by("id").values_list("id", "rating_count", "genres"))
    by_genre = defaultdict(list)
    for id, _, genres in rows:
        for genre in genres:
            by_genre[genre].append(id)
    ratings = np.array([count for _, count, _ in rows])
    outdone_by = 1 - np.sort(ratings).searchsorted(ratings, side="right") / len(rows)
    return _Movies(
        ids=np.array([id for id, _, _ in rows], np.int32),
        popularity=np.searchsorted(list(POPULARITY_BANDS.values()), outdone_by + 1e-9),
        by_genre={genre: np.array(ids) for genre, ids in sorted(by_genre.items())},
    )

"""Reading and writing machines' predictions. Writers hold the study's lock."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from uuid import UUID, uuid4

import numpy as np

from labelling.analysis.predictions import Predictions
from labelling.analysis.stats.counts import Array
from labelling.analysis.table import LabelTable
from labelling.models import Machine, PredictedMovie, Study

# By movie and candidate, from 0 to 1.
Values = dict[int, dict[int, float]]
MOVIES_PER_WRITE = 500
# Past every movie's id. Candidates from here on stand for pairs that were forgotten.
NAMELESS = 2**31


def assist(study: Study, table: LabelTable) -> None:
    """Call it in a snapshot."""
    if machine := study.machines.filter(name=study.assist).first():
        predictions, assists = _unpacked(machine, machine.revision)
        predictions.take(assists & np.isin(predictions.movie, table.tasks.movie)).assist(table)


def predictions_of(machine: Machine) -> Predictions:
    """With those that are only shown. Call it in a snapshot."""
    return _unpacked(machine, machine.revision)[0]


def values_of(machine: Machine) -> Values:
    return {
        movie: dict(zip(pairs["candidate"].tolist(), pairs["value"].tolist(), strict=True))
        for movie, pairs in _read(machine).items()
    }


def save_predictions(machine: Machine, values: Values, shown_only: Collection[int] = ()) -> None:
    """Add or replace those of pooled pairs. For movies in `shown_only`, they will not assist."""
    pools, record = machine.study.pools, _record(machine)
    stored, movies = _read(machine, values), {}
    for movie, by_candidate in values.items():
        ranks, assists = pools.of(movie).ranks, movie not in shown_only
        rows = [(id, p, assists, tuple(ranks[id])) for id, p in by_candidate.items() if id in ranks]
        added, before = np.array(rows, record), stored.get(movie, np.empty(0, record))
        kept = before[~np.isin(before["candidate"], added["candidate"])]
        movies[movie] = np.concatenate([kept, added])
    _write(machine, movies)


def drop_predictions(machine: Machine, pairs: Mapping[int, Collection[int]]) -> None:
    stored = _read(machine, pairs).items()
    _write(machine, {m: rows[~np.isin(rows["candidate"], list(pairs[m]))] for m, rows in stored})


def forget_pairs(machine: Machine, but: Mapping[int, Collection[int]]) -> None:
    """Forget which candidates the lists held, and keep each list's mean, so no estimate moves."""
    movies = {}
    for movie, stored in _read(machine).items():
        is_kept = np.isin(stored["candidate"], list(but.get(movie, ())))
        rest = stored[~is_kept]
        rest["ranks"] = rest["ranks"] > 0
        kinds = np.column_stack([rest["assists"], rest["ranks"]])
        kind = np.unique(kinds, axis=0, return_inverse=True)[1].ravel()
        rest["value"] = (np.bincount(kind, rest["value"]) / np.bincount(kind))[kind]
        rest = rest[kind.argsort()]
        rest["candidate"] = NAMELESS + np.arange(len(rest))
        movies[movie] = np.concatenate([stored[is_kept], rest])
    _write(machine, movies)


@lru_cache(maxsize=8)
def _unpacked(machine: Machine, revision: UUID) -> tuple[Predictions, Array]:
    stored = _read(machine)
    pairs = np.concatenate([np.empty(0, _record(machine)), *stored.values()])
    movie = np.repeat(np.fromiter(stored, np.int64), [len(rows) for rows in stored.values()])
    candidate, ranks = pairs["candidate"].astype(np.int64), pairs["ranks"].copy()
    return Predictions(movie, candidate, ranks, pairs["value"].copy()), pairs["assists"].copy()


def _record(machine: Machine) -> np.dtype:
    ranks = "ranks", "u1", (machine.study.pins.count(),)
    return np.dtype([("candidate", "<u4"), ("value", "<f8"), ("assists", "?"), ranks])


def _read(machine: Machine, movies: Collection[int] | None = None) -> dict[int, Array]:
    if not machine.id:
        return {}
    rows, record = machine.movies.order_by("movie_id"), _record(machine)
    if movies is not None and len(movies) <= MOVIES_PER_WRITE:
        rows = rows.filter(movie__in=list(movies))
    return {
        movie: np.frombuffer(pairs, record)
        for movie, pairs in rows.values_list("movie", "pairs")
        if movies is None or movie in movies
    }


def _write(machine: Machine, movies: dict[int, Array]) -> None:
    machine.revision = uuid4()
    machine.save()
    rows = [
        PredictedMovie(
            machine=machine, movie_id=movie, pairs=pairs[pairs["candidate"].argsort()].tobytes()
        )
        for movie, pairs in movies.items()
    ]
    PredictedMovie.objects.bulk_create(
        rows,
        MOVIES_PER_WRITE,
        update_conflicts=True,
        update_fields=["pairs"],
        unique_fields=["machine", "movie"],
    )
    machine.movies.filter(pairs=b"").delete()

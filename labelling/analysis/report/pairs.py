"""Judged pairs by name: the most disputed, a model's worst misses, and all of a model's."""

from collections.abc import Callable, Iterable

import numpy as np

from labelling.analysis.report.shapes import JudgedPair, MovieName
from labelling.analysis.stats.counts import NOT_SIMILAR, SIMILAR, Array, Pairs

SHOWN = 6
ORDERS = {"worst": "Least similar", "best": "Most similar", "disputed": "Most disputed"}

MovieNames = Callable[[Iterable[int]], dict[int, MovieName]]


def name_pairs(pairs: Pairs, names: list[str], movie_names: MovieNames) -> list[JudgedPair]:
    movies = movie_names([*pairs.movie.tolist(), *pairs.candidate.tolist()])
    columns = (column.tolist() for column in vars(pairs).values())
    return [
        {
            "movie": movies[movie],
            "candidate": movies[candidate],
            "similar": similar,
            "not_similar": not_similar,
            "skipped": skipped,
            "models": [name for name, rank in zip(names, ranks, strict=True) if rank],
        }
        for movie, candidate, ranks, (similar, not_similar, skipped) in zip(*columns, strict=True)
    ]


def merit(pairs: Pairs, order: str) -> Array:
    """How well each pair fits one of `ORDERS`. It is positive for those that fit at all."""
    yes, no = pairs.counts[:, SIMILAR], pairs.counts[:, NOT_SIMILAR]
    if order == "disputed":
        # How even the split is, discounted when it rests on few answers.
        return yes * no / np.maximum((yes + no) * (yes + no + 2), 1)
    # The majority's lead in standard errors, so that 9 to 0 outranks both 1 to 0 and 30 to 20.
    lead = (yes - no) / np.sqrt(np.maximum(yes + no, 1))
    return lead if order == "best" else -lead


def foremost(pairs: Pairs, order: str) -> Pairs:
    fit = merit(pairs, order)
    bar = np.partition(fit, -SHOWN)[-SHOWN] if len(fit) > SHOWN else 0
    rows = np.flatnonzero((fit > 0) & (fit >= bar))
    return pairs.take(rows[np.argsort(-fit[rows], kind="stable")[:SHOWN]])

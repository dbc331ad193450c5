"""Corpora for tests, and the models' definitions worked out slowly, in exact fractions."""

from fractions import Fraction
from math import copysign, sqrt

import numpy as np

from models_catalog.ratings import Ratings
from models_catalog.similarity.interface import Corpus
from models_catalog.similarity.lists import TOP

EMPTY_MOVIE = {"title": "", "plot": "", "genres": [], "cast": [], "writers": [], "directors": []}


def movie_id(column):
    """Ids with gaps, so that an id is never mistaken for a position."""
    return 3 * column + 10


def ratings_of(table):
    """`table` is users by movies, with NaN where there is no rating."""
    table = np.asarray(table, np.float64)
    rated = ~np.isnan(table)
    return Ratings(
        user_ids=np.arange(len(table)),
        movie_ids=movie_id(np.arange(table.shape[1], dtype=np.int32)),
        starts=np.concatenate([[0], rated.sum(axis=1).cumsum()]),
        columns=rated.nonzero()[1].astype(np.int32),
        values=table[rated].astype(np.float32),
    )


def corpus_of(table=None, movies=()):
    rows = [{**EMPTY_MOVIE, "id": movie_id(at), **movie} for at, movie in enumerate(movies)]
    return Corpus(movies=lambda: rows, ratings=lambda: ratings_of(table))


def cosine(xs, ys):
    """The score times its own size, which is rational, and what breaks ties."""
    product = sum(xs[user] * ys[user] for user in xs.keys() & ys.keys())
    spread = sum(x * x for x in xs.values()) * sum(y * y for y in ys.values())
    return (product * abs(product) / spread, 0) if spread else None


def pearson(xs, ys, damping=0):
    both = xs.keys() & ys.keys()
    n = len(both)
    means = [sum(side[user] for user in both) / Fraction(n or 1) for side in (xs, ys)]
    centred = cosine({u: xs[u] - means[0] for u in both}, {u: ys[u] - means[1] for u in both})
    return centred and (centred[0] * Fraction(n, n + damping) ** 2, n)


MEASURES = {
    "cf-cosine": cosine,
    "cf-pearson": pearson,
    "cf-pearson-shrunk": lambda xs, ys: pearson(xs, ys, damping=100),
}


def exact_pairs(name, table):
    """Every defined pair of different movies, by ids, as its measure returns it."""
    columns = {
        movie_id(at): {user: Fraction(str(x)) for user, x in enumerate(column) if not np.isnan(x)}
        for at, column in enumerate(np.asarray(table, np.float64).T)
    }
    pairs = {
        (a, b): MEASURES[name](columns[a], columns[b]) for a in columns for b in columns if a < b
    }
    return {key: value for (a, b), value in pairs.items() if value for key in [(a, b), (b, a)]}


def score_of(pair):
    return copysign(sqrt(abs(pair[0])), pair[0])


def exact_list(pairs, movie):
    row = {b: pair for (a, b), pair in pairs.items() if a == movie and pair[0] > 0}
    # Scores that agree to twelve decimals are tied.
    best = sorted(row, key=lambda b: (-round(score_of(row[b]), 12), -row[b][1], b))[:TOP]
    return [(other, score_of(row[other])) for other in best]

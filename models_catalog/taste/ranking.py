"""Which movies to put first for one person. Arrays in, arrays out, and quick enough for a request.

People mostly rate what they love, so which movies they chose says more than the stars they gave.
"""

import numpy as np
from numpy.typing import NDArray

from models_catalog.taste.crowd import DISLIKED, LIKED, enthusiasm, popularity
from models_catalog.taste.features import Floats, Tags
from models_catalog.taste.hybrid import Hybrid, Movies

PICKS = 24
# These bound a request's work: the movies scored, and those multiplied by the ratings.
MOST_MOVIES, MOST_PAIRS = 2000, 300_000
# Beside the best affinity, which counts as 1: the worth of a star predicted above the movie's
# quality, and of likeness to the favourites.
PERSONAL_WORTH, LIKENESS_WORTH = 0.4, 0.1
# Where the best affinity is below this, good and well-known movies count for more than it does.
FAINT_AFFINITY = 0.002
QUALITY_WORTH, FAME_WORTH = 0.5, 0.2


def best_movies(hybrid: Hybrid, rated: Movies, stars: Floats, wanted: Movies) -> Movies:
    """The first PICKS of `wanted`, for someone who gave `stars` to `rated`."""
    genres = hybrid.features.genres
    due = _shares_due(genres[rated], stars, len(hybrid.features.genre_names))
    appeal = _appeal(hybrid, rated, stars, wanted)
    room = min(MOST_MOVIES, MOST_PAIRS // (len(rated) or 1))
    shortlist = _shortlist(appeal, genres[wanted], due)[:room]
    movies = wanted[shortlist]

    likeness, weights = hybrid.likeness(movies, rated), enthusiasm(stars)
    scores = (
        appeal[shortlist]
        + PERSONAL_WORTH * (likeness @ hybrid.pull(rated, stars))
        + LIKENESS_WORTH * (likeness @ weights) / max(weights.sum(), 1)
    )
    return movies[_in_proportion(scores, genres[movies], due)]


def _appeal(hybrid: Hybrid, rated: Movies, stars: Floats, wanted: Movies) -> Floats:
    """Affinity to the favourites, giving way to what most people like where there is little."""
    crowd = hybrid.crowd
    affinity = crowd.affinity(rated, stars)[wanted]
    standing = QUALITY_WORTH * crowd.quality + FAME_WORTH * popularity(crowd.counts)
    best = affinity.max(initial=0)
    return (affinity + FAINT_AFFINITY * standing[wanted]) / (best + FAINT_AFFINITY)


def _shares_due(genres: Tags, stars: Floats, genre_count: int) -> Floats:
    """The share of the picks that each genre should fill. A last 0 serves NO_TAG."""
    has_genre = (genres[:, :, None] == np.arange(genre_count + 1)).any(axis=1)
    liked, disliked = stars >= LIKED, stars <= DISLIKED
    # Even a fan dislikes some of the genre. The quarter makes a few favourites count for less.
    out_of = liked.sum() + has_genre[disliked].sum(axis=0) / 2 + 1 / 4
    # Cubing leaves little to a genre that a few favourites share by chance.
    return (has_genre[liked].sum(axis=0) / out_of) ** 3


def _shortlist(appeal: Floats, genres: Tags, due: Floats) -> NDArray[np.intp]:
    """Positions by falling appeal, but first enough of each genre that is due a place."""
    order = np.argsort(-appeal, kind="stable")
    ranked, reserved = genres[order], np.zeros(len(order), bool)
    for genre in np.flatnonzero(due * PICKS >= 1):
        reserved[np.nonzero(ranked == genre)[0][: 2 * PICKS]] = True
    return np.append(order[reserved], order[~reserved])


def _in_proportion(scores: Floats, genres: Tags, due: Floats) -> NDArray[np.intp]:
    """Positions by falling score, lifting a movie by as many places as its genres are owed."""
    left, filled = scores.astype(float), np.zeros(len(due))
    order = np.empty(min(PICKS, len(scores)), np.intp)
    for place in range(len(order)):
        owed = (due * (place + 1) - filled).clip(0)
        order[place] = best = np.argmax(left + owed[genres].sum(axis=1))
        left[best] = -np.inf
        filled[genres[best]] += 1
    return order

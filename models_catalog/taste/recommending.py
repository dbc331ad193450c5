"""The movies to suggest to one person. Quick enough for a request, and needs only NumPy."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from models_catalog.models import Catalogue, Movie
from models_catalog.search import fold
from models_catalog.taste.crowd import LIKED
from models_catalog.taste.features import Features
from models_catalog.taste.hybrid import Hybrid, Movies
from models_catalog.taste.ranking import best_movies
from models_catalog.taste.reasons import Favourite, Reasons

# This bounds a request's work.
MOST_RATINGS = 200


@dataclass(frozen=True)
class Pick:
    movie: Movie
    reason: str


def recommend(
    hybrid: Hybrid,
    stars_by_movie: Mapping[int, int],
    seen: Collection[int] = (),
    genre: str = "",
    director: str = "",
) -> list[Pick]:
    """The best movies that are neither rated nor `seen`. The ratings come newest first."""
    ids, crowd = hybrid.features.movie_ids, hybrid.crowd
    newest = list(islice(stars_by_movie, MOST_RATINGS))
    # A hybrid that awaits its refresh may lack the latest movies.
    rated = np.flatnonzero(np.isin(ids, newest))
    stars = np.array([stars_by_movie[id] for id in ids[rated].tolist()], float)

    wanted = _matching(hybrid.features, genre, director)
    wanted = wanted[~np.isin(ids[wanted], [*stars_by_movie, *seen])]
    _use_one_blas_thread()
    best = best_movies(hybrid, rated, stars, wanted)

    liked = rated[stars >= LIKED]
    movies = Movie.objects.defer("plot").in_bulk(ids[np.append(best, liked)].tolist())
    favourites = [Favourite(movies[id], stars_by_movie[id]) for id in ids[liked].tolist()]
    reasons = Reasons(crowd, liked, favourites, Catalogue.require().is_sample)
    return [Pick(movies[ids[row]], reasons.of(movies[ids[row]], row)) for row in best]


@cache
def _use_one_blas_thread() -> None:
    # OpenBLAS's threaded solver overflows the small stack of a web server's thread, which kills
    # the process. Its idle threads would also take the cores from other people's answers.
    threadpool_limits(1, "blas")


def _matching(features: Features, genre: str, director: str) -> Movies:
    """The movies of this genre, by a director whose name has these words. Blank matches all."""
    matches = np.ones(len(features.movie_ids), bool)
    if genre:
        genres = np.strings.lower(features.genre_names) == genre.lower()
        matches &= np.isin(features.genres, np.flatnonzero(genres)).any(axis=1)
    if director:
        words = fold(director).split() or [director]
        found = np.all([np.strings.find(features.director_names, w) >= 0 for w in words], axis=0)
        matches &= np.isin(features.directors, np.flatnonzero(found)).any(axis=1)
    return np.flatnonzero(matches)

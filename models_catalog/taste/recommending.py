"""The movies to suggest to one person. Quick enough for a request, and needs only NumPy."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from models_catalog.models import Catalogue, Movie
from models_catalog.search import fold
from models_catalog.taste.crowd import LIKED, popularity
from models_catalog.taste.features import Features
from models_catalog.taste.hybrid import Hybrid, Movies
from models_catalog.taste.reasons import Favourite, Reasons

PICKS = 24
# These bound a request's work: the ratings used, the movies scored, and the two multiplied.
MOST_RATINGS, MOST_MOVIES, MOST_PAIRS = 200, 6000, 300_000
# By predicted stars alone, everyone would get the same classics and thinly rated curiosities.
PERSONAL_BONUS, FAME_BONUS = 0.5, 0.1
# Fame counts for more in the shortlist: a middling hit may be just one person's thing.
SHORTLIST_FAME = 0.3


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
    fame = popularity(crowd.counts)
    promise = (crowd.quality + SHORTLIST_FAME * fame)[wanted]
    wanted = wanted[np.argsort(-promise)[: min(MOST_MOVIES, MOST_PAIRS // (len(rated) or 1))]]
    _use_one_blas_thread()
    predicted = hybrid.predict(rated, stars, wanted)
    personal = predicted - crowd.quality[wanted]
    scores = predicted + PERSONAL_BONUS * personal + FAME_BONUS * fame[wanted]
    best = wanted[np.argsort(-scores, kind="stable")[:PICKS]]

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

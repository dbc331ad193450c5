"""The movies to suggest to one person. Quick enough for a request, and needs only NumPy."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from models_catalog.models import Catalogue, Movie
from models_catalog.search import fold
from models_catalog.taste.crowd import LIKED, popularity
from models_catalog.taste.features import Features
from models_catalog.taste.hybrid import Hybrid, Movies
from models_catalog.taste.reasons import Favourite, Reasons

PICKS = 24
# These two bound a request's work: the ratings used, and those times the movies scored.
MOST_RATINGS = 200
MOST_PAIRS = 400_000
# By predicted stars alone, everyone would get the same classics and thinly rated curiosities.
PERSONAL_BONUS, FAME_BONUS = 0.5, 0.1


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
    appeal = crowd.quality + FAME_BONUS * popularity(crowd.counts)
    wanted = wanted[np.argsort(-appeal[wanted], kind="stable")[: MOST_PAIRS // (len(rated) or 1)]]
    personal = hybrid.predict(rated, stars, wanted) - crowd.quality[wanted]
    scores = appeal[wanted] + (1 + PERSONAL_BONUS) * personal
    best = wanted[np.argsort(-scores, kind="stable")[:PICKS]]

    liked = rated[stars >= LIKED]
    movies = Movie.objects.defer("plot").in_bulk(ids[np.append(best, liked)].tolist())
    favourites = [Favourite(movies[id], stars_by_movie[id]) for id in ids[liked].tolist()]
    reasons = Reasons(crowd, liked, favourites, Catalogue.require().is_sample)
    return [Pick(movies[ids[row]], reasons.of(movies[ids[row]], row)) for row in best]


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

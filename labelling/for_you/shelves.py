"""The lists of movies in "Movies for you"."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from uuid import UUID

from labelling.errors import Conflict
from labelling.models import Answer, Label, Participant
from labelling.play.shelves import played_movies
from models_catalog.models import Catalogue, Movie
from models_catalog.taste.recommending import Pick, recommend
from models_catalog.taste.store import load_hybrid

RATINGS_NEEDED = 5
PAGE_SIZE = 12
WELL_KNOWN = 600


def stars_of(participant: Participant) -> dict[int, int]:
    """By movie id, newest first."""
    return dict(participant.ratings.values_list("movie_id", "stars"))


def picks_for(
    participant: Participant, genre: str = "", director: str = ""
) -> tuple[list[Pick], list[str]]:
    """Recommendations, and the genres that they can be narrowed to."""
    stars, hybrid = stars_of(participant), load_hybrid()
    if len(stars) < RATINGS_NEEDED:
        raise Conflict(f"Rate {RATINGS_NEEDED} movies to get your picks.", "too_few_ratings")
    if hybrid is None:
        raise Conflict("Your picks are being prepared. This takes a few seconds.", "preparing")
    # People choose movies that they know for their tasks.
    picks = recommend(hybrid, stars, played_movies(participant), genre, director)
    return picks, sorted(hybrid.features.genre_names.tolist())


def _played(participant: Participant) -> list[int]:
    """The movies of their tasks, latest first, without those they skipped as unknown."""
    known = Label.objects.given().filter(task__participant=participant).exclude(answer=Answer.SKIP)
    judged = known.order_by("-task_id", "-candidate__rating_count", "id")
    chosen = participant.tasks.order_by("-id").values_list("movie_id", flat=True)
    return list(dict.fromkeys([*chosen, *judged.values_list("candidate_id", flat=True)]))


@lru_cache(maxsize=1)
def _most_rated(revision: UUID) -> list[int]:
    movies = Movie.objects.order_by("-rating_count", "id")
    return list(movies.values_list("id", flat=True)[:WELL_KNOWN])


SHELVES: dict[str, Callable[[Participant], Iterable[int]]] = {
    "played": _played,
    "known": lambda participant: _most_rated(Catalogue.require().revision),
    "rated": stars_of,
    "watchlist": lambda participant: participant.watchlist.values_list("movie_id", flat=True),
}

"""Rating a movie, and putting it on the watchlist.

Both are safe to repeat. A change whose `revision` is not the newest succeeds and does nothing.
"""

from django.utils import timezone

from labelling.errors import Conflict
from labelling.models import Participant
from labelling.play.privacy import unless_withdrawn
from models_catalog.errors import InputError
from models_catalog.models import Movie

MAX_WATCHLIST = 500


def rate_movie(
    participant: Participant, movie_id: int, stars: int | None, revision: int | None = None
) -> None:
    """Give 1 to 5 stars, or take the rating back with None."""
    _require_movie(movie_id)
    with unless_withdrawn(participant):
        if not _advance(participant, movie_id, "stars", revision):
            return
        if stars is None:
            participant.ratings.filter(movie_id=movie_id).delete()
        else:
            values = {"stars": stars, "rated_at": timezone.now()}
            participant.ratings.update_or_create(movie_id=movie_id, defaults=values)


def save_movie(
    participant: Participant, movie_id: int, saved: bool, revision: int | None = None
) -> None:
    _require_movie(movie_id)
    with unless_withdrawn(participant):
        if not _advance(participant, movie_id, "saved", revision):
            return
        if not saved:
            participant.watchlist.filter(movie_id=movie_id).delete()
        elif participant.watchlist.exclude(movie_id=movie_id).count() >= MAX_WATCHLIST:
            raise Conflict(f"A watchlist holds {MAX_WATCHLIST} movies. Remove one first.", "full")
        else:
            participant.watchlist.get_or_create(movie_id=movie_id)


def _advance(participant: Participant, movie_id: int, mark: str, revision: int | None) -> bool:
    """Note the revision if it is the newest, and say whether the change should be made."""
    if revision is None:
        return True
    revisions = participant.mark_revisions
    if revisions.filter(movie_id=movie_id, mark=mark, revision__gte=revision).exists():
        return False
    revisions.update_or_create(movie_id=movie_id, mark=mark, defaults={"revision": revision})
    return True


def _require_movie(movie_id: int) -> None:
    if not Movie.objects.filter(id=movie_id).exists():
        raise InputError(f"There is no movie {movie_id}.")

"""Rating a movie, and putting it on the watchlist. Both are safe to repeat."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from labelling.errors import Conflict
from labelling.models import Participant
from models_catalog.errors import InputError
from models_catalog.models import Movie

MAX_WATCHLIST = 500


def rate_movie(participant: Participant, movie_id: int, stars: int | None) -> None:
    """Give 1 to 5 stars, or take the rating back with None."""
    with _marking(participant, movie_id):
        if stars is None:
            participant.ratings.filter(movie_id=movie_id).delete()
        else:
            values = {"stars": stars, "rated_at": timezone.now()}
            participant.ratings.update_or_create(movie_id=movie_id, defaults=values)


def save_movie(participant: Participant, movie_id: int, saved: bool) -> None:
    with _marking(participant, movie_id):
        if not saved:
            participant.watchlist.filter(movie_id=movie_id).delete()
        elif participant.watchlist.exclude(movie_id=movie_id).count() >= MAX_WATCHLIST:
            raise Conflict(f"A watchlist holds {MAX_WATCHLIST} movies. Remove one first.", "full")
        else:
            participant.watchlist.get_or_create(movie_id=movie_id)


@contextmanager
def _marking(participant: Participant, movie_id: int) -> Iterator[None]:
    if not Movie.objects.filter(id=movie_id).exists():
        raise InputError(f"There is no movie {movie_id}.")
    with transaction.atomic():
        # Holding the participant's row means that nothing is left behind by a withdrawal.
        if not Participant.objects.select_for_update().filter(id=participant.id, withdrawn_at=None):
            raise Conflict("You have withdrawn from this study.", "withdrawn")
        yield

"""Offering or assigning the movies that a study still needs."""

from random import SystemRandom

import numpy as np

from labelling.analysis.choosing import OFFER_SIZES, next_offer
from labelling.analysis.plan import FREE
from labelling.errors import Conflict
from labelling.models import Offer, Participant
from labelling.play.accounts import require_open
from labelling.play.privacy import unless_withdrawn
from labelling.play.shelves import played_movies
from models_catalog.models import catalogue_noun


def offered_movies(participant: Participant, unknown: list[int] | None = None) -> list[int]:
    """They stay the same until one is played, or all are passed as `unknown`.

    Passing names the movies, so that a repeated request cannot pass some that nobody saw.
    """
    require_open(participant.study)
    if participant.study.choice == FREE:
        raise Conflict(f"This study makes no offers. Pick any {catalogue_noun()}.", "free_choice")
    with unless_withdrawn(participant):
        offer, _ = Offer.objects.get_or_create(participant=participant)
        if offer.movies and set(offer.movies) == set(unknown or []):
            offer.movies, offer.passed = [], offer.passed + offer.movies
            offer.passes += 1
        if not offer.movies:
            offer.movies = _next(participant, offer)
            offer.save()
    return list(offer.movies)


def take_offer(participant: Participant, movie_id: int) -> None:
    """Call it in the transaction that starts the task."""
    if participant.study.choice == FREE:
        return
    offer = Offer.objects.filter(participant=participant)
    if movie_id not in (offer.values_list("movies", flat=True).first() or []):
        noun = catalogue_noun()
        raise Conflict(f"That {noun} is not on offer now. Please pick again.", "not_offered")
    offer.update(movies=[], passes=0)


def _next(participant: Participant, offer: Offer) -> list[int]:
    study = participant.study
    movies, counts = study.population, dict(study.decks.values_list("movie_id", "tasks"))
    tasks = np.array([counts.get(id, 0) for id in movies])
    unplayed = ~np.isin(movies, list(played_movies(participant)))
    free = unplayed & ~np.isin(movies, offer.passed)
    if not free.any():
        # Whoever has passed everything gets a second look, or they could never finish.
        free, offer.passed = unplayed, []
    positions = next_offer(tasks, free, OFFER_SIZES[study.choice], offer.passes, SystemRandom())
    return [movies[position] for position in positions]

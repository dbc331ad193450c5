"""The movies a participant can choose from."""

import random
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from labelling.analysis.dealing import WELL_KNOWN
from labelling.models import Participant, Study
from models_catalog.models import Catalogue, Movie

SHELF_SIZE = 12


@dataclass(frozen=True)
class Shelves:
    """A study's playable movies, in the orders that the shelves use."""

    playable: frozenset[int]
    by_revenue: list[int]
    by_ratings: list[int]
    # How many of `by_ratings` are among the catalogue's most rated.
    well_known: int

    def popular(self, played: set[int]) -> list[int]:
        return list(islice((id for id in self.by_revenue if id not in played), SHELF_SIZE))

    def random(self, played: set[int]) -> list[int]:
        choices = [id for id in self.by_ratings[: self.well_known] if id not in played]
        if len(choices) < SHELF_SIZE:
            choices = list(islice((id for id in self.by_ratings if id not in played), SHELF_SIZE))
        return random.sample(choices, min(len(choices), SHELF_SIZE))


def shelves_of(study: Study) -> Shelves:
    if study.purged:
        return Shelves(frozenset(), [], [], 0)
    return _arrange(
        study,
        (
            *study.builds,
            *study.fixed_movies,
            study.depth,
            study.among,
            Catalogue.require().revision,
        ),
    )


def played_movies(participant: Participant) -> set[int]:
    return set(participant.tasks.values_list("movie_id", flat=True))


@lru_cache(maxsize=16)
def _arrange(study: Study, until_these_change: tuple[object, ...]) -> Shelves:
    rows = Movie.objects.order_by("-rating_count", "id").values_list("id", "revenue")
    ids, revenues = np.array([(id, revenue or 0) for id, revenue in rows]).T
    playable = np.isin(ids, study.pools.playable)
    by_ratings = ids[playable]
    known = WELL_KNOWN if Catalogue.require().has_popularity else None
    return Shelves(
        playable=frozenset(by_ratings.tolist()),
        by_revenue=by_ratings[np.argsort(-revenues[playable], kind="stable")].tolist(),
        by_ratings=by_ratings.tolist(),
        well_known=int(playable[:known].sum()),
    )

"""The groups of movies by which a study's results are broken down."""

from collections import defaultdict
from functools import lru_cache
from uuid import UUID

import numpy as np

from labelling.analysis.report.shapes import Groups
from labelling.models import Strata
from models_catalog.models import Catalogue, Movie

# Each band holds the movies that fewer than this share of the catalogue outdo in ratings.
POPULARITY_BANDS = {"Most rated 2%": 0.02, "Next 8%": 0.1, "Next 40%": 0.5, "Least rated half": 1}


def record_strata() -> UUID:
    """Keep the groups as the catalogue has them now, and return their key."""
    revision = Catalogue.require().revision
    if not Strata.objects.filter(revision=revision).exists():
        Strata.objects.bulk_create([_current(revision)], ignore_conflicts=True)
    return revision


@lru_cache(maxsize=8)
def load_strata(revision: UUID) -> tuple[Groups, Groups]:
    """The movie ids of each genre, and of each band of popularity."""
    stored = Strata.objects.values_list("genres", "popularity").get(revision=revision)
    genres, popularity = ({label: np.array(ids, int) for label, ids in kind} for kind in stored)
    return genres, popularity


def _current(revision: UUID) -> Strata:
    rows = list(Movie.objects.order_by("id").values_list("id", "rating_count", "genres"))
    by_genre = defaultdict(list)
    for id, _, genres in rows:
        for genre in genres:
            by_genre[genre].append(id)
    ids, ratings = np.array([(id, count) for id, count, _ in rows]).T
    outdone_by = 1 - np.sort(ratings).searchsorted(ratings, side="right") / len(rows)
    band = np.searchsorted(list(POPULARITY_BANDS.values()), outdone_by + 1e-9)
    catalogue = Catalogue.require()
    popularity = [
        (label.replace("rated", "popular") if catalogue.is_own else label, ids[band == n].tolist())
        for n, label in enumerate(POPULARITY_BANDS if catalogue.has_popularity else [])
    ]
    return Strata(
        revision=revision,
        genres=sorted(by_genre.items()),
        popularity=popularity,
        by_ratings=ids[np.argsort(-ratings, kind="stable")].tolist(),
    )

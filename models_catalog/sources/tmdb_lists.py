"""Freezing the lists fetched from TMDb as dated builds."""

from datetime import datetime

import numpy as np
from django.db.models import Max, Min, QuerySet
from django.db.models.fields.json import KeyTransform

from models_catalog.models import Build, Movie, MovieFacts, Source
from models_catalog.similarity.builds import save_build
from models_catalog.similarity.lists import TOP, Lists
from models_catalog.sources.tmdb import LISTS, MOST_PAGES


def tmdb_age() -> datetime | None:
    """When the oldest thing still kept from TMDb was fetched. Imported lists: when imported."""
    dates = [
        datetime.fromisoformat(build.inputs.get("fetched_at") or build.created_at.isoformat())
        for build in Build.objects.usable().filter(from_tmdb=True)
    ]
    dates.append(_fetched().aggregate(oldest=Min("fetched_at"))["oldest"])
    return min(filter(None, dates), default=None)


def movies_by_tmdb_id() -> dict[int, int]:
    """Of movies that share an id, one that TMDb has confirmed wins, and then the most rated."""
    checked = dict(_fetched().values_list("movie_id", KeyTransform("_tmdb_id", "values")))
    movies = Movie.objects.order_by("rating_count", "-id").values_list("id", "tmdb_id")
    linked = {tmdb_id: id for id, tmdb_id in movies if tmdb_id and id not in checked}
    return linked | {checked[id]: id for id, _ in movies if checked.get(id)}


def freeze_lists() -> list[Build]:
    """Make a build of each list, unless one already holds everything fetched."""
    dates = _fetched().aggregate(first=Min("fetched_at"), last=Max("fetched_at"))
    if dates["first"] is None:
        return []
    inputs = {
        "fetched_at": dates["first"].isoformat(),
        "last_fetched_at": dates["last"].isoformat(),
    }
    frozen = Build.objects.usable().filter(inputs__last_fetched_at=inputs["last_fetched_at"])
    builds = []
    for name, endpoint in LISTS.items():
        if not frozen.filter(name=name).exists() and (lists := _mapped(endpoint)).lengths.any():
            parameters = {"endpoint": endpoint, "most_pages": MOST_PAGES}
            builds.append(
                save_build(name, lists, parameters=parameters, inputs=inputs, from_tmdb=True)
            )
    return builds


def _fetched() -> QuerySet[MovieFacts]:
    return MovieFacts.objects.filter(source=Source.TMDB)


def _mapped(endpoint: str) -> Lists:
    movie_of, candidates = movies_by_tmdb_id(), {}
    for movie_id, values in _fetched().values_list("movie_id", "values").iterator():
        listed = values.get(f"_{endpoint}", [])
        candidates[movie_id] = [movie_of[id] for id in listed if id in movie_of][:TOP]
    lists = Lists.empty(np.array(sorted(candidates), np.int32))
    for row, movie_id in enumerate(lists.movie_ids.tolist()):
        length = len(candidates[movie_id])
        lists.candidates[row, :length] = candidates[movie_id]
        # TMDb gives only an order; tools that sort by score must get that order back.
        lists.scores[row, :length] = 1 / np.arange(1, length + 1)
    return lists

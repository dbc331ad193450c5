"""Turning the catalogue's movies into `Features`."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from models_catalog.search import fold
from models_catalog.taste.features import MPAA, NO_TAG, Features, Floats, Tags

USA = {"united states of america", "united states", "usa", "us"}
# Each list of names, with how many of a movie's are kept.
TAGS = {"genres": 10, "directors": 4, "writers": 4, "cast": 6, "countries": 4}
NAME_TYPE = "U60"
NUMBERS = ("year", "metascore", "runtime", "revenue", "oscar_nominations", "oscar_wins")
FIELDS = ("id", "mpaa", *TAGS, *NUMBERS)


def describe(movies: Sequence[Mapping[str, Any]]) -> Features:
    """`movies` have the keys in FIELDS, and ascending ids."""
    year, metascore, runtime, revenue, nominations, wins = (
        np.array([movie[name] for movie in movies], float) for name in NUMBERS
    )
    tags, names = {}, {}
    for field, width in TAGS.items():
        tags[field], names[field] = _number([movie[field] for movie in movies], width)
    ratings = (movie["mpaa"].upper() for movie in movies)
    measures = (
        year,
        metascore,
        np.log(runtime.clip(60, 200)),
        np.log(revenue.clip(100_000)),
        np.log1p(nominations),
    )
    return Features(
        movie_ids=np.array([movie["id"] for movie in movies], np.int32),
        **tags,
        mpaa=np.array([[MPAA.index(r) if r in MPAA else NO_TAG] for r in ratings], np.int32),
        genre_names=np.array(names["genres"], NAME_TYPE),
        director_names=np.array([fold(name) for name in names["directors"]], NAME_TYPE),
        critic=metascore / 100,
        award=np.where(wins > 0, 1, nominations.clip(max=1) / 2),
        length=runtime,
        origin=np.array([_origin(movie["countries"]) for movie in movies]),
        scores=np.column_stack([_standard(each) for each in measures]).astype(np.float32),
    )


def _number(lists: list[list[str]], width: int) -> tuple[Tags, list[str]]:
    known: dict[str, tuple[int, str]] = {}

    @cache
    def tag(name: str) -> int:
        return known.setdefault(fold(name), (len(known), name))[0]

    rows = ([*dict.fromkeys(map(tag, names[:width])), *[NO_TAG] * width] for names in lists)
    return np.array([row[:width] for row in rows], np.int32), [name for _, name in known.values()]


def _origin(countries: list[str]) -> float:
    american = [country.casefold() in USA for country in countries]
    return (any(american) + all(american)) / 2 if countries else np.nan


def _standard(values: Floats) -> Floats:
    known = values[np.isfinite(values)]
    if not len(known):
        return np.zeros_like(values)
    return np.nan_to_num((values - known.mean()) / (known.std() or 1))

"""The paper's seven features, encoded as in its Table 1 from the training ratings alone."""

from typing import NamedTuple

import numpy as np

from models_catalog.ratings import MOST_STARS
from models_catalog.taste.features import MPAA, NO_TAG, Features, Floats, Tags
from models_catalog.taste.hybrid import Movies

MIN_BY_DIRECTOR = 2
NUMBER_NAMES = ("Critic", "Academy Award", "Length", "Origin")
LENGTH = NUMBER_NAMES.index("Length")


class Encoded(NamedTuple):
    category: Floats
    mpaa: Floats
    numbers: Floats
    director: Floats

    @property
    def inputs(self) -> Floats:
        return np.column_stack(self)


def input_names(features: Features) -> list[str]:
    return [*features.genre_names, *(f"MPAA {name}" for name in MPAA), *NUMBER_NAMES, "Director"]


def encode(features: Features, rated: Movies, stars: Floats, movies: Movies) -> Encoded:
    """Encode `movies` for someone who gave `stars` to `rated`. Gaps get the training mean."""
    known = np.ma.masked_invalid(features.paper_numbers(rated))
    means = np.ma.filled(known.mean(axis=0), np.nan)
    numbers = features.paper_numbers(movies)
    numbers = np.where(np.isnan(numbers), means, numbers)
    numbers[:, LENGTH] /= means[LENGTH] or 1
    director = look_up(features.directors, rated, stars, movies, MIN_BY_DIRECTOR)
    return Encoded(
        category=_unary(features.genres[movies], len(features.genre_names)),
        mpaa=_unary(features.mpaa[movies], len(MPAA)),
        numbers=np.nan_to_num(numbers),
        director=director / MOST_STARS,
    )


def look_up(tags: Tags, rated: Movies, values: Floats, movies: Movies, least: int = 1) -> Floats:
    """The mean of `values` under each movie's tags that `least` rated movies have, else overall."""
    # Shifted so that NO_TAG becomes 0.
    known, asked = tags[rated] - NO_TAG, tags[movies] - NO_TAG
    size = max(known.max(), asked.max()) + 1
    counts = np.bincount(known.ravel(), minlength=size)[asked]
    sums = np.bincount(known.ravel(), values.repeat(tags.shape[1]), size)[asked]
    counted = (counts >= least) & (asked > 0)
    means = (counted * sums / counts.clip(1)).sum(axis=1) / counted.sum(axis=1).clip(1)
    return np.where(counted.any(axis=1), means, values.mean())


def _unary(tags: Tags, size: int) -> Floats:
    return (tags[:, :, None] == np.arange(size)).any(axis=1).astype(float)

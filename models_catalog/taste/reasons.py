"""One line on why a movie is suggested. Each states a fact that can be checked in the data."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models_catalog.models import Movie
from models_catalog.taste.crowd import Crowd
from models_catalog.taste.hybrid import Movies
from models_catalog.wording import counted

LEADS = 3
# What fans or raters say is worth quoting only from this many of them, and if it is this good.
FEWEST_VIEWERS, GOOD_SHARE, GOOD_MEAN, GOOD_METASCORE = 5, 0.6, 3.5, 70


class Favourite(NamedTuple):
    movie: Movie
    stars: int

    def __str__(self) -> str:
        return f"{self.movie.title}, which you gave {self.stars} stars"


@dataclass(frozen=True)
class Reasons:
    crowd: Crowd
    # The movies that the person liked, and their rows in `crowd`.
    rows: Movies
    favourites: list[Favourite]
    simulated: bool

    def of(self, movie: Movie, row: int) -> str:
        closeness = self.crowd.audience[self.rows] @ self.crowd.audience[row]
        order = np.argsort(-closeness, kind="stable")
        closest = [self.favourites[at] for at in order]
        return (
            _shared_person(movie, closest)
            or self._shared_fans(row, self.rows[order], closest)
            or _shared_genres(movie, closest)
            or self._standing(movie)
        )

    def _shared_fans(self, row: int, rows: Movies, favourites: list[Favourite]) -> str:
        kind = "simulated " if self.simulated else "sampled " if self.crowd.sampled[0] else ""
        counts = self.crowd.shared_fans(row, rows)
        for favourite, liked, rated in zip(favourites, *counts, strict=True):
            if rated >= FEWEST_VIEWERS and liked >= GOOD_SHARE * rated:
                fans = f"{kind}fans of {favourite.movie.title}"
                return f"Liked by {liked:,} of the {rated:,} {fans} who rated it."
        return ""

    def _standing(self, movie: Movie) -> str:
        viewers = counted(movie.rating_count, "simulated viewer" if self.simulated else "viewer")
        mean = movie.mean_rating or 0
        average = f"Rated {mean:.1f} stars on average by {viewers}."
        if movie.rating_count >= FEWEST_VIEWERS and mean >= GOOD_MEAN:
            return average
        if movie.oscar_wins:
            return f"Won {counted(movie.oscar_wins, 'Academy Award')}."
        if (movie.metascore or 0) >= GOOD_METASCORE:
            return f"Critics gave it a Metascore of {movie.metascore}."
        return average if movie.rating_count else "One to discover: it has no ratings here yet."


def _shared_person(movie: Movie, favourites: list[Favourite]) -> str:
    roles = (("directors", "Directed by"), ("cast", "With"), ("writers", "Written by"))
    for field, credit in roles:
        for favourite in favourites:
            theirs = getattr(favourite.movie, field)[:LEADS]
            for name in getattr(movie, field)[:LEADS]:
                if name in theirs:
                    return f"{credit} {name}, like {favourite}."
    return ""


def _shared_genres(movie: Movie, favourites: list[Favourite]) -> str:
    for favourite in favourites:
        if shared := [genre for genre in movie.genres if genre in favourite.movie.genres]:
            return f"{' and '.join(shared[:2])}, like {favourite}."
    return ""

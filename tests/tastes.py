"""A made-up catalogue with planted tastes: half the users love odd movies, half love even ones."""

import numpy as np

from models_catalog.catalogue.facts import UNKNOWN, save_facts
from models_catalog.catalogue.install import install_catalogue
from models_catalog.models import Movie, Source
from models_catalog.ratings import Ratings

MOVIES, USERS = 80, 120
# Nobody has rated these.
UNRATED = (79, 80)


def planted_movies():
    return [
        Movie(
            id=id,
            title=f"Movie {id}",
            year=1950 + id % 7 * 10,
            genres=["Horror" if id % 2 else "Comedy", *["Drama"] * (id % 3 == 0)],
            directors=[f"Zoë Director{chr(ord('a') + id % 10)}"],
            cast=[f"Actor {id % 23}"],
            countries=[["United States of America"], ["France"], ["France", "USA"]][id % 3],
            mpaa=["G", "R", "PG", "Not Rated", "R"][id % 5],
            runtime=80 + id % 11 * 5,
            metascore=None if id % 7 == 0 else 30 + id * 7 % 61,
            oscar_nominations=id % 3,
            oscar_wins=int(id % 9 == 2),
        )
        for id in range(1, MOVIES + 1)
    ]


def planted_ratings():
    """Users with odd ids love the odd movies."""
    rng = np.random.default_rng(0)
    users, movies = np.add((rng.random((USERS, MOVIES - len(UNRATED))) < 0.7).nonzero(), 1)
    stars = np.where(users % 2 == movies % 2, 4.3, 2.2) + rng.normal(0, 0.6, len(users))
    halves = (stars * 2).round().clip(1, 10) / 2
    return Ratings.from_triples(users, movies, halves, range(1, MOVIES + 1))


def install_planted(release="planted"):
    movies = planted_movies()
    install_catalogue(release, movies, planted_ratings())
    save_facts(Source.FILE, {m.id: {name: getattr(m, name) for name in UNKNOWN} for m in movies})

"""The movies that ship with the product, so that the demo works offline. See README.md."""

import csv
from pathlib import Path

import numpy as np
from django.db import transaction

from models_catalog.catalogue.facts import Facts, save_facts
from models_catalog.catalogue.install import install_catalogue
from models_catalog.models import Catalogue, Movie, Source
from models_catalog.progress import Progress, silent
from models_catalog.ratings import Ratings
from models_catalog.sample.viewers import SWAY, Profile, simulate_stars

Row = dict[str, str]


@transaction.atomic
def install_sample(progress: Progress = silent) -> None:
    with Path(__file__).with_name("movies.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    progress("Simulating ratings")
    install_catalogue(Catalogue.SAMPLE, [_movie(row) for row in rows], _ratings(rows), progress)
    save_facts(Source.FILE, {int(row["id"]): _facts(row) for row in rows})


def _split(cell: str) -> list[str]:
    return cell.split("|") if cell else []


def _movie(row: Row) -> Movie:
    return Movie(
        id=int(row["id"]),
        title=row["title"],
        year=int(row["year"]),
        aliases=_split(row["aliases"]),
        genres=_split(row["genres"]),
    )


def _facts(row: Row) -> Facts:
    lists = {name: _split(row[name]) for name in ("directors", "writers", "cast", "countries")}
    return {"plot": row["plot"], "mpaa": row["mpaa"], "runtime": int(row["runtime"]), **lists}


def _ratings(rows: list[Row]) -> Ratings:
    stars = simulate_stars([_profile(row) for row in rows])
    movie_ids = np.array([int(row["id"]) for row in rows])
    users, columns = stars.nonzero()
    return Ratings.from_triples(users + 1, movie_ids[columns], stars[users, columns], movie_ids)


def _profile(row: Row) -> Profile:
    traits = {kind: _split(row[kind]) for kind in SWAY}
    return Profile(traits, int(row["year"]), int(row["fame"]), int(row["acclaim"]))

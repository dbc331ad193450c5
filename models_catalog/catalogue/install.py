"""Making a release the data folder's catalogue: all of it, or nothing."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from django.db import transaction

from models_catalog.catalogue.bulk import prepare, upsert
from models_catalog.catalogue.facts import LINKS, UNKNOWN
from models_catalog.catalogue.identity import same_movie
from models_catalog.errors import InputError
from models_catalog.models import Catalogue, Movie
from models_catalog.progress import Progress, silent
from models_catalog.ratings import Ratings
from models_catalog.search.index import write_index
from models_catalog.storage import data_path, save_arrays

RELEASE_FIELDS = ["title", "year", "aliases", "genres", *LINKS, "rating_count", "mean_rating"]
# Releases of one numbering differ in a few corrected titles; ml-100k differs in nearly all.
TOLERATED_SHARE = 0.1
UNSET = UNKNOWN | {"from_tmdb": False, "key": "", "shown": [], "retired": False}
NEW_FOLDER = "Set SIMLAB_DATA_DIR to a new folder, and import it there."


@dataclass(frozen=True)
class Installed:
    movies: int
    ratings: Ratings
    # Movies of an earlier release that this one lacks. They stay, without ratings.
    left_over: int
    # By id, what looks like another movie than the earlier one. It is skipped, with its ratings.
    disputed: list[int]
    disputed_ratings: int


def install_catalogue(
    release: str, movies: list[Movie], ratings: Ratings, progress: Progress = silent
) -> Installed:
    """Store unsaved `movies` with their ratings and a search index, or change nothing.

    Only their RELEASE_FIELDS are stored; plots and the like go through `save_facts`. Installed
    movies keep their facts, and none is deleted or turned into another: labels hold their ids.
    """
    Catalogue.refuse_own("Importing a release")
    earlier = Catalogue.objects.first()
    if earlier and earlier.is_sample != (release == Catalogue.SAMPLE):
        raise InputError(
            f"This data folder holds the catalogue “{earlier}”, and the sample never mixes with "
            f"real data. {NEW_FOLDER}"
        )
    stored = {movie.id: movie for movie in Movie.objects.only(*RELEASE_FIELDS)}
    disputed = _disputed_ids(release, movies, stored)
    accepted = [movie for movie in movies if movie.id not in disputed]
    for movie in accepted:
        for link in LINKS if movie.id in stored else ():
            setattr(movie, link, getattr(movie, link) or getattr(stored[movie.id], link))
    everything = list((stored | {movie.id: movie for movie in accepted}).values())
    offered, ratings = len(ratings.values), ratings.without_movies(disputed)
    count_ratings(everything, ratings)
    catalogue = Catalogue(release=release[:200])
    store_catalogue(catalogue, everything, RELEASE_FIELDS, ratings, earlier, progress)
    return Installed(
        movies=len(accepted),
        ratings=ratings,
        left_over=len(everything) - len(movies),
        disputed=sorted(disputed),
        disputed_ratings=offered - len(ratings.values),
    )


def store_catalogue(
    catalogue: Catalogue,
    movies: list[Movie],
    fields: list[str],
    ratings: Ratings,
    earlier: Catalogue | None,
    progress: Progress,
    first: Callable[[], None] | None = None,
) -> None:
    """Put `catalogue` in the place of `earlier`. `first` runs in the same transaction."""
    catalogue.rating_count, catalogue.user_count = len(ratings.values), len(ratings.user_ids)
    try:
        catalogue.search_folder = write_index(movies, progress)
        progress("Saving the catalogue")
        catalogue.ratings_folder = save_arrays("ratings", **vars(ratings))
        _commit(catalogue, movies, fields, earlier, first)
    except BaseException:
        if not Catalogue.objects.filter(search_folder=catalogue.search_folder).exists():
            _delete_files(catalogue)
        raise


def _disputed_ids(release: str, movies: list[Movie], stored: dict[int, Movie]) -> set[int]:
    by_title = {(movie.title, movie.year): movie for movie in stored.values()}
    shared = [movie for movie in movies if movie.id in stored]
    disputed = [(new, stored[new.id]) for new in shared if not same_movie(new, stored[new.id])]
    ids = {movie.id for movie in movies}
    moved = [
        (new, old)
        for new in movies
        if new.id not in stored and (old := by_title.get((new.title, new.year)))
        if old.id not in ids
    ]
    if len(disputed) + len(moved) > TOLERATED_SHARE * (len(shared) + len(moved)):
        new, old = (disputed or moved)[0]
        raise InputError(
            f"{release} numbers its movies differently from this data folder: its movie {new.id} "
            f"is {new}, and here movie {old.id} is {old}. {NEW_FOLDER}"
        )
    return {new.id for new, _ in disputed}


def count_ratings(movies: list[Movie], ratings: Ratings) -> None:
    counts, sums = ratings.as_stars().counts_and_sums()
    totals = zip(counts.tolist(), sums.tolist(), strict=True)
    by_id = dict(zip(ratings.movie_ids.tolist(), totals, strict=True))
    for movie in movies:
        count, total = by_id.get(movie.id, (0, 0))
        movie.rating_count, movie.mean_rating = count, total / count if count else None


def _commit(
    catalogue: Catalogue,
    movies: list[Movie],
    fields: list[str],
    earlier: Catalogue | None,
    first: Callable[[], None] | None,
) -> None:
    columns = ["id", *fields]
    unset = {field: value for field, value in UNSET.items() if field not in fields}
    rows = list(map(prepare, map(attrgetter(*columns), movies)))
    with transaction.atomic():
        current = Catalogue.objects.select_for_update().first()
        if (current and current.search_folder) != (earlier and earlier.search_folder):
            raise InputError("Another import finished in the meantime. Run this one again.")
        if first:
            first()
        catalogue.save(force_update=earlier is not None)
        upsert(Movie, columns, rows, key=["id"], update=fields, fixed=unset)
        if earlier:
            transaction.on_commit(partial(_delete_files, earlier))


def _delete_files(catalogue: Catalogue) -> None:
    for folder in filter(None, (catalogue.ratings_folder, catalogue.search_folder)):
        shutil.rmtree(data_path(folder), ignore_errors=True)

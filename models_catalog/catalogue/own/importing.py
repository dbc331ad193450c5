"""Making an owner's files the data folder's catalogue: all of it, or nothing."""

import shutil
from dataclasses import asdict
from functools import partial
from pathlib import Path

from django.db import transaction
from django.db.models import ProtectedError

from models_catalog.catalogue.images import URL, sweep_images
from models_catalog.catalogue.install import (
    NEW_FOLDER,
    RELEASE_FIELDS,
    count_ratings,
    store_catalogue,
)
from models_catalog.catalogue.own.interactions import InteractionsRead, read_interactions
from models_catalog.catalogue.own.items import read_items
from models_catalog.catalogue.own.mapping import (
    INTERACTION_ROLES,
    ITEM_ROLES,
    find_columns,
    read_headings,
    require_columns,
)
from models_catalog.catalogue.own.numbering import number_items
from models_catalog.catalogue.own.options import WORDS, Files, Options, tidy_words
from models_catalog.catalogue.own.pictures import attach_pictures
from models_catalog.catalogue.own.summary import Imported
from models_catalog.catalogue.store import load_ratings
from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue, Interactions, Movie
from models_catalog.progress import Progress, silent
from models_catalog.ratings import Ratings
from models_catalog.storage import data_path

ITEM_FIELDS = [*RELEASE_FIELDS, "key", "plot", "shown", "poster_url", "retired"]
IN_USE = f"Studies use this catalogue, so it cannot be replaced. {NEW_FOLDER}"


def earlier_catalogue() -> Catalogue | None:
    """The own catalogue that an import would update. Movies are never mixed with one."""
    earlier = Catalogue.objects.first()
    if earlier and not earlier.is_own:
        raise InputError(
            f"This data folder holds the movies of “{earlier}”, which never mix with a catalogue "
            f"of your own. {NEW_FOLDER}"
        )
    return earlier


def import_items(files: Files, options: Options, progress: Progress = silent) -> Imported:
    """Interactions and local pictures stay from the earlier import, unless new ones are given."""
    earlier = earlier_catalogue()
    kept = None if options.replace else earlier
    words = _words(options, kept)
    options = _with_columns(files, options)
    items, duplicates = read_items(files.items, options, progress)
    stored = {item.key: item for item in Movie.objects.only(*ITEM_FIELDS)} if kept else {}
    retitled = number_items(items, stored, files.items.name)
    numbers = {item.key: item.id for item in items}
    retired = [item for key, item in stored.items() if key not in numbers]

    if files.interactions:
        kind, read = options.kind, read_interactions(files.interactions, options, numbers, progress)
    elif kept and kept.interactions:
        ratings = load_ratings().without_movies([item.id for item in retired])
        kind, read = kept.interactions, InteractionsRead(ratings)
    else:
        kind, read = "", InteractionsRead(Ratings.from_triples([], [], [], list(numbers.values())))
    _count(items, read.ratings, kind, by_column=bool(options.popularity))
    for item in retired:
        item.retired, item.rating_count = True, 0

    catalogue = Catalogue(
        release=Path(files.items.name).name[:200],
        is_own=True,
        interactions=kind,
        columns={role: value for role, value in asdict(options).items() if role in ITEM_ROLES},
        **words,
    )
    try:
        missed = attach_pictures(items, files.images, progress)
        for item in items:
            old = stored[item.key].poster_url if item.key in stored else ""
            if old.startswith(URL) and not item.poster_url.startswith(URL) and not files.images:
                item.poster_url, missed.absent = old, []
        first = _delete_everything if options.replace else None
        store_catalogue(
            catalogue, [*items, *retired], ITEM_FIELDS, read.ratings, earlier, progress, first
        )
        sweep_images()
    except OSError as error:
        raise InputError(f"The import stopped, and changed nothing: {error}") from error
    return Imported(
        catalogue, files, options, items, duplicates, len(retired), retitled, read, missed
    )


def _words(options: Options, kept: Catalogue | None) -> dict[str, str]:
    words = {word: getattr(kept, word) for word in WORDS} if kept else tidy_words(noun="item")
    given = tidy_words(**{word: getattr(options, word) for word in WORDS})
    if given["noun"] == words["noun"] and not options.plural:
        del given["plural"]
    return words | {word: text for word, text in given.items() if text}


def _with_columns(files: Files, options: Options) -> Options:
    for file, roles in ((files.items, ITEM_ROLES), (files.interactions, INTERACTION_ROLES)):
        if file:
            headings = read_headings(file, roles, options)
            options = find_columns(file, headings, roles, options)
            require_columns(file, headings, roles, options)
    return options


def _count(items: list[Movie], ratings: Ratings, kind: str, *, by_column: bool) -> None:
    popularity = [item.rating_count for item in items]
    count_ratings(items, ratings)
    for item, count in zip(items, popularity, strict=True):
        item.rating_count = count if by_column else item.rating_count
        item.mean_rating = item.mean_rating if kind == Interactions.RATINGS else None


def _delete_everything() -> None:
    for folder in Build.objects.exclude(file="").values_list("file", flat=True):
        transaction.on_commit(partial(shutil.rmtree, data_path(folder), ignore_errors=True))
    try:
        Build.objects.all().delete()
        Movie.objects.all().delete()
    except ProtectedError as error:
        raise InputError(IN_USE) from error

"""Storing and finding model builds. Light enough for a web worker to import."""

import shutil
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import ProtectedError
from numpy.typing import NDArray

from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue, Movie, require_movies
from models_catalog.similarity.lists import Lists
from models_catalog.similarity.registry import (
    DEFAULT_ENCODER,
    EMBEDDING,
    computed_models,
    is_learned,
)
from models_catalog.storage import data_path, load_arrays, save_arrays

PAPER_MODELS = ("tmdb", "cf-cosine", "cf-pearson", "tfidf")
TMDB_MODELS = ("tmdb", "tmdb-recommendations")


def save_build(
    name: str,
    lists: Lists,
    *,
    parameters: dict[str, Any],
    inputs: dict[str, Any],
    from_tmdb: bool = False,
    owner: User | None = None,
    private: bool = False,
    vectors: NDArray[np.float32] | None = None,
) -> Build:
    """`vectors` has a row of unit length for each of `lists.movie_ids`."""
    arrays = vars(lists) | ({} if vectors is None else {"vectors": vectors})
    # The row comes last, so a build that dies half-way is never visible.
    build = Build.objects.create(
        name=name,
        file=save_arrays("builds", **arrays),
        parameters=parameters,
        inputs=inputs,
        coverage=int((lists.lengths > 0).sum()),
        from_tmdb=from_tmdb,
        owner=owner,
        private=private,
    )
    if from_tmdb:
        _delete_superseded(build)
    return build


def _delete_superseded(newest: Build) -> None:
    """TMDb's terms limit how long its lists are kept, so only a study can hold on to old ones."""
    for build in Build.objects.usable().filter(name=newest.name, id__lt=newest.id):
        with suppress(ProtectedError):
            delete_build(build)


def delete_build(build: Build) -> None:
    """Raises ProtectedError if a study pins it."""
    build.delete()
    shutil.rmtree(data_path(build.file), ignore_errors=True)


def catalogue_inputs() -> dict[str, Any]:
    """What a build made now records of the catalogue."""
    catalogue = Catalogue.require()
    return {
        "release": catalogue.release,
        "revision": str(catalogue.revision),
        "movies": Movie.objects.count(),
        "users": catalogue.user_count,
        "ratings": catalogue.rating_count,
    }


def how_to_get(name: str) -> str:
    """For the terminal."""
    if name in TMDB_MODELS:
        return f"Set TMDB_TOKEN and run `enrich tmdb`, or run `import_model {name} FILE`."
    if is_learned(name):
        return "Run `build_models learned` with --study SLUG or --labels FILE."
    if name in computed_models():
        return f"Run `build_models {name}`."
    return f"Check the name, or run `import_model {name} FILE` for a model of your own."


def no_models() -> InputError:
    return InputError(
        "No model has been built yet.",
        on_page="Build or upload one under Models in the console.",
        in_shell="Run `build_models` first.",
    )


def newest_build(name: str, user: User | AnonymousUser | None = None) -> Build:
    build = Build.objects.visible_to(user).newest(name)
    if build is None:
        raise InputError(
            f"There is no model named {name!r} yet.",
            on_page="Check the name, or add it under Models in the console.",
            in_shell=how_to_get(name),
        )
    return build


def newest_builds() -> list[Build]:
    """The newest build of every model, by name."""
    return list(Build.objects.newest_of_each_name())


def current_encoder() -> str:
    """The sentence encoder that the operator last chose."""
    build = Build.objects.newest(EMBEDDING)
    return build.parameters["encoder"] if build else DEFAULT_ENCODER


def load_lists(build: Build) -> Lists:
    if build.purged_at:
        raise InputError(f"The lists of {build.name} were purged on {build.purged_at:%Y-%m-%d}.")
    return _load(build.file)


def load_vectors(build: Build) -> NDArray[np.float32] | None:
    """A row for each of its lists' `movie_ids`, if the model was imported as vectors."""
    return load_arrays(build.file).get("vectors")


def similar_movies(public_id: int | str, name: str) -> list[tuple[Movie, float]]:
    """A movie's list in the newest build of a model, best first."""
    Catalogue.require()
    [chosen] = require_movies([public_id])
    candidates = dict(load_lists(newest_build(name)).of(chosen.id))
    movies = Movie.objects.in_bulk(candidates)
    return [(movies[id], score) for id, score in candidates.items() if id in movies]


def overlaps(name: str, lists: Lists) -> dict[str, float]:
    """`lists.overlap` with every other model that has a movie in common and is not private."""
    others = Build.objects.filter(private=False).exclude(name=name).newest_of_each_name()
    shares = {build.name: lists.overlap(load_lists(build)) for build in others}
    return {other: share for other, share in shares.items() if share is not None}


@lru_cache(maxsize=64)
def _load(file: str) -> Lists:
    arrays = load_arrays(file)
    return Lists(arrays["movie_ids"], arrays["candidates"], arrays["scores"])

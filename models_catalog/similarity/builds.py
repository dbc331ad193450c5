"""Storing and finding model builds. Light enough for a web worker to import."""

from functools import lru_cache
from typing import Any

from models_catalog.errors import InputError
from models_catalog.models import Build
from models_catalog.similarity.lists import Lists
from models_catalog.storage import load_arrays, save_arrays

PAPER_MODELS = ("tmdb", "cf-cosine", "cf-pearson", "tfidf")
TMDB_MODELS = ("tmdb", "tmdb-recommendations")


def save_build(
    name: str,
    lists: Lists,
    *,
    parameters: dict[str, Any],
    inputs: dict[str, Any],
    from_tmdb: bool = False,
) -> Build:
    # The row comes last, so a build that dies half-way is never visible.
    return Build.objects.create(
        name=name,
        file=save_arrays("builds", **vars(lists)),
        parameters=parameters,
        inputs=inputs,
        coverage=int((lists.lengths > 0).sum()),
        from_tmdb=from_tmdb,
    )


def how_to_get(name: str) -> str:
    if name in TMDB_MODELS:
        return f"Set TMDB_TOKEN and run `enrich tmdb`, or run `import_model {name} FILE`."
    return f"Run `build_models {name}`, or `import_model {name} FILE` for lists of your own."


def newest_build(name: str) -> Build:
    build = Build.objects.newest(name)
    if build is None:
        raise InputError(f"There is no model named {name!r} yet. {how_to_get(name)}")
    return build


def load_lists(build: Build) -> Lists:
    if build.purged_at:
        raise InputError(f"The lists of {build.name} were purged on {build.purged_at:%Y-%m-%d}.")
    return _load(build.file)


@lru_cache(maxsize=64)
def _load(file: str) -> Lists:
    return Lists(**load_arrays(file))

"""The catalogue's jobs. Each imports its use case when it runs, so that pages stay light."""

from pathlib import Path
from typing import Any

from models_catalog.catalogue.own.options import Options
from models_catalog.jobs.drafts import discard_draft, draft_files
from models_catalog.progress import Progress


def import_release(
    progress: Progress, release: str = "", path: Path | None = None, file_name: str | None = None
) -> object:
    from models_catalog.catalogue.movielens import import_movielens

    return import_movielens(str(path or release), progress, name=file_name)


def import_facts(progress: Progress, path: Path, file_name: str) -> object:
    from models_catalog.catalogue.metadata import import_metadata

    return import_metadata(path, progress, name=file_name)


def enrich(progress: Progress, source: str, refresh: bool) -> object:
    from models_catalog.sources.enrich import enrich_omdb, enrich_tmdb

    return {"tmdb": enrich_tmdb, "omdb": enrich_omdb}[source](progress, refresh=refresh)


def build(progress: Progress, names: list[str]) -> str:
    from models_catalog.similarity.building import build_models

    return "\n".join(build.announcement for build in build_models(names, progress))


def import_draft(progress: Progress, draft: str, options: dict[str, Any]) -> str:
    """`draft` comes from `store_draft`, and `options` holds any fields of `Options`."""
    from models_catalog.similarity.onboarding import import_catalogue

    summary = import_catalogue(draft_files(draft), Options(**options), progress)
    discard_draft(draft)
    return summary

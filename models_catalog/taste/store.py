"""The hybrid for the installed catalogue, computed ahead and mapped into memory by web workers.

It is derived data, in a folder named after the catalogue's revision, so backups need not hold it.
"""

import shutil
from contextlib import suppress
from dataclasses import fields
from datetime import timedelta
from functools import lru_cache
from pathlib import Path

from django.db.models import Q
from django.utils import timezone
from threadpoolctl import threadpool_limits

from models_catalog.catalogue.store import load_ratings
from models_catalog.errors import InputError
from models_catalog.jobs.control import CATALOGUE
from models_catalog.models import Catalogue, Job, Movie
from models_catalog.models.jobs import ACTIVE
from models_catalog.progress import Progress, silent
from models_catalog.ratings import Ratings
from models_catalog.storage import data_path, load_arrays, save_arrays
from models_catalog.taste.crowd import Crowd
from models_catalog.taste.describing import FIELDS, describe
from models_catalog.taste.features import Features
from models_catalog.taste.hybrid import Hybrid

FOLDER = "taste"
# Raise it when the arrays change, so that what an earlier version stored is prepared again.
LAYOUT = 2
STEP = "Preparing “Movies for you”"
# Fetching metadata changes the revision every few seconds.
REFRESH_AT_MOST_EVERY = timedelta(minutes=1)


def load_features() -> Features:
    return describe(list(Movie.objects.order_by("id").values(*FIELDS)))


def prepare_taste(progress: Progress = silent) -> str:
    """Store the hybrid's arrays for the catalogue as it stands, unless they are there."""
    target = data_path(_current_name())
    if not target.exists():
        from models_catalog.taste.summarising import stars_matrix, summarise

        progress(STEP)
        features = load_features()
        nobody = Ratings.from_triples([], [], [], features.movie_ids)
        ratings = load_ratings() if Catalogue.require().rating_count else nobody
        with threadpool_limits(1):
            crowd = summarise(stars_matrix(ratings, features), features)
        older = _stored_folders()
        written = data_path(save_arrays(FOLDER, **vars(features), **vars(crowd)))
        try:
            written.rename(target)
        except OSError:
            older.append(written)  # Another process was quicker.
        for folder in set(older) - {target}:
            shutil.rmtree(folder, ignore_errors=True)
    return "“Movies for you” is up to date."


def load_hybrid() -> Hybrid | None:
    """The stored hybrid. If the catalogue has changed since, a worker is asked for a new one."""
    name = _current_name()
    if data_path(name).exists():
        return _load(name)
    _request_refresh()
    for folder in _stored_folders():
        # It may be replaced while it is read, or lack the arrays of this layout.
        with suppress(OSError, KeyError, InputError):
            return _load(f"{FOLDER}/{folder.name}")
    return None


def _current_name() -> str:
    return f"{FOLDER}/revision-{Catalogue.require().revision.hex}-layout-{LAYOUT}"


def _stored_folders() -> list[Path]:
    return list(data_path(FOLDER).glob("revision-*"))


@lru_cache(maxsize=1)
def _load(name: str) -> Hybrid:
    arrays = load_arrays(name)
    features, crowd = ({f.name: arrays[f.name] for f in fields(kind)} for kind in (Features, Crowd))
    return Hybrid(Features(**features), Crowd(**crowd))


def _request_refresh() -> None:
    # Workers find the job on their next round. Waking one would make this request import Celery.
    function = f"{__name__}:{prepare_taste.__name__}"
    recent = Q(state__in=ACTIVE) | Q(updated_at__gt=timezone.now() - REFRESH_AT_MOST_EVERY)
    if not Job.objects.filter(recent, function=function).exists():
        Job.objects.create(title=STEP, function=function, lock=CATALOGUE)

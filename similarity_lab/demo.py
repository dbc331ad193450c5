"""Everything `demo` sets up. Each step is skipped once done, so a second run keeps the data."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings

from labelling.models import Status, Study
from labelling.studies.creating import choose_builds, coverage, create_study
from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue
from models_catalog.progress import Progress
from models_catalog.similarity.builds import how_to_get
from models_catalog.storage import data_path

DEMO = "demo"
SIMULATED, CHALLENGE = "demo-simulated", "demo-challenger"
# The most rated movies, which take minutes. A whole release can take hours.
TMDB_MOVIES = 1000


def set_up_demo(movielens: str | None, metadata: Path | None, progress: Progress) -> list[str]:
    """Returns notes for the operator."""
    notes = _import(movielens, metadata, progress) + _enrich(progress)
    study = Study.objects.filter(slug=DEMO).first()
    if study is None or notes:
        from models_catalog.similarity.building import build_models

        build_models(progress=progress)
    if study is None:
        study = create_study(
            DEMO, choose_builds(), status=Status.OPEN, listed=True, screening=False
        )
    elif notes:
        notes.append(f"Study {DEMO} keeps the models it began with. A new study gets the new ones.")
    if not study.purged:
        _simulate(study.builds, progress)
    return notes + _describe(study)


def _simulate(builds: list[Build], progress: Progress) -> None:
    from labelling.studies.filling import fill_simulated_study

    old, new = builds[0], builds[-1]
    challenge = {"challenger": new.name, "margin": 2, "participants": 80, "tasks": 4}
    designs: dict[str, dict[str, Any]] = {
        SIMULATED: {"builds": builds},
        CHALLENGE: {
            "builds": [old, new],
            "precisions": {old.name: 0.5, new.name: 0.62},
            **challenge,
        },
    }
    for slug, design in designs.items():
        if not Study.objects.filter(slug=slug).exists():
            # In a tiny catalogue the models' lists are too alike to simulate. The game still works.
            with suppress(InputError):
                fill_simulated_study(slug, progress=progress, **design)


def _import(movielens: str | None, metadata: Path | None, progress: Progress) -> list[str]:
    if metadata and not metadata.is_file():
        raise InputError(f"There is no file at {metadata}.")
    catalogue, notes = Catalogue.objects.first(), []
    if metadata and not movielens and (catalogue is None or catalogue.is_sample):
        raise InputError("--metadata needs --movielens: the sample has its own facts.")
    if movielens and not (catalogue and _receipt(movielens).exists()):
        from models_catalog.catalogue.movielens import import_movielens

        notes.append(str(import_movielens(movielens, progress)))
        _receipt(movielens).touch()
    elif catalogue is None:
        from models_catalog.sample import install_sample

        install_sample(progress)
    if metadata and not (catalogue and _receipt(metadata).exists()):
        from models_catalog.catalogue.metadata import import_metadata

        notes.append(str(import_metadata(metadata, progress)))
        _receipt(metadata).touch()
    return notes


def _receipt(source: str | Path) -> Path:
    """The file whose presence says that this source, as it now stands, has been imported."""
    path = Path(source)
    identity = (path.resolve(), path.stat().st_mtime_ns) if path.exists() else source
    return data_path(f".imported-{hashlib.sha256(repr(identity).encode()).hexdigest()[:16]}")


def _enrich(progress: Progress) -> list[str]:
    # A purged build counts too: a restart must not undo the purge.
    fetched = Build.objects.filter(name="tmdb").exists()
    if fetched or not settings.TMDB_TOKEN or Catalogue.require().is_sample:
        return []
    from models_catalog.sources import enrich_tmdb

    return [str(enrich_tmdb(progress, limit=TMDB_MOVIES))]


def _describe(study: Study) -> list[str]:
    names = study.model_names
    notes = [f"Study {DEMO} compares {', '.join(names)}."]
    if not study.purged:
        notes[0] += f" {coverage(study.pools)}"
    if Catalogue.require().is_sample:
        notes.append(
            "This is the bundled sample, with simulated ratings. For real data, and TMDb's model, "
            "run `demo --movielens ml-latest-small` with another SIMLAB_DATA_DIR."
        )
    elif not Build.objects.newest("tmdb"):
        notes.append(f"tmdb is left out. {how_to_get('tmdb')}")
    return notes

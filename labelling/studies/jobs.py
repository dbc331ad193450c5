"""Importing and removing labels from the console. A job checks its user's rights when it runs."""

from pathlib import Path

from django.contrib.auth.models import User

from labelling.models import Study
from labelling.studies.concluding import settle
from models_catalog.progress import Progress


def upload_labels(
    progress: Progress, user_id: int, slug: str, path: Path, file_name: str, uniform: bool = False
) -> object:
    from labelling.labels.importing import import_labels

    study = Study.objects.managed_by(User.objects.get(id=user_id)).named(slug)
    return import_labels(study, path, progress, file_name=file_name, uniform=uniform)


def remove_labels(progress: Progress, user_id: int, slug: str, batch_id: int) -> str:
    from labelling.labels.storing import take_back

    study = Study.objects.managed_by(User.objects.get(id=user_id)).named(slug)
    progress("Removing the import")
    settle(study)
    take_back(study, batch_id)
    return "Its answers are gone. If it replaced earlier answers, import their file again."

"""Importing labels from the console. The job checks its user's rights at the time it runs."""

from pathlib import Path

from django.contrib.auth.models import User

from labelling.models import Study
from models_catalog.progress import Progress


def upload_labels(
    progress: Progress, user_id: int, slug: str, path: Path, file_name: str, uniform: bool = False
) -> object:
    from labelling.labels.importing import import_labels

    study = Study.objects.managed_by(User.objects.get(id=user_id)).named(slug)
    return import_labels(study, path, progress, file_name=file_name, uniform=uniform)

"""Machine judges from the console. A job checks its user's rights when it runs."""

from pathlib import Path

from django.contrib.auth.models import User

from labelling.models import Study
from models_catalog.progress import Progress


def upload_predictions(
    progress: Progress, user_id: int, slug: str, name: str, path: Path, file_name: str
) -> str:
    from labelling.judges.importing import import_predictions

    study = Study.objects.managed_by(User.objects.get(id=user_id)).named(slug)
    return import_predictions(study, name, path, progress, file_name=file_name)


def judge(progress: Progress, user_id: int, slug: str, name: str, limit: int) -> str:
    from labelling.judges.asking import ask_judge

    study = Study.objects.managed_by(User.objects.get(id=user_id)).named(slug)
    return ask_judge(study, progress, name=name, limit=limit)

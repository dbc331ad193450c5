"""Jobs on experimenters' uploads. Each checks its user's rights at the time it runs."""

from pathlib import Path

from django.contrib.auth.models import User

from labelling.errors import Conflict
from labelling.models import Study, Upload
from models_catalog.models import Build
from models_catalog.progress import Progress
from models_catalog.similarity.builds import TMDB_MODELS


def require_own_name(user: User, name: str) -> None:
    """Studies take a name's newest build, so only its owner or an admin may add one."""
    others = Build.objects.filter(name=name).exclude(upload__owner=user)
    taken = others.exists() and not Upload.objects.filter(build__name=name, owner=user).exists()
    if (taken or name in TMDB_MODELS) and not user.is_superuser:
        raise Conflict(f"The name {name} belongs to someone else's model. Choose another.", "taken")


def upload_model(progress: Progress, user_id: int, name: str, path: Path, file_name: str) -> object:
    from models_catalog.similarity.importing import import_model

    user = User.objects.get(id=user_id)
    require_own_name(user, name)
    summary = import_model(name, path, progress, file_name=file_name)
    Upload.objects.create(build=summary.build, owner=user)
    return summary


def upload_labels(
    progress: Progress, user_id: int, slug: str, path: Path, file_name: str
) -> object:
    from labelling.importing.merging import import_labels

    study = Study.objects.managed_by(User.objects.get(id=user_id)).named(slug)
    return import_labels(study, path, progress, file_name=file_name)

"""Whose a model is, and who may use it."""

from pathlib import Path

from django.contrib.auth.models import AnonymousUser, User

from labelling.errors import Conflict
from labelling.models import Upload
from models_catalog.models import Build
from models_catalog.progress import Progress
from models_catalog.similarity.builds import TMDB_MODELS, newest_builds
from models_catalog.similarity.registry import is_learned


def builds_for(user: User | AnonymousUser) -> list[Build]:
    """The newest builds that this person may use. A trained one tells of its owner's labels."""
    own = set(Upload.objects.filter(owner_id=user.pk).values_list("build_id", flat=True))
    return [
        build
        for build in newest_builds()
        if user.is_superuser or build.id in own or not is_learned(build.name)
    ]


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

"""Whose a model is, and who may use it."""

from pathlib import Path

from django.contrib.auth.models import AnonymousUser, User

from labelling.errors import Conflict
from models_catalog.models import Build
from models_catalog.progress import Progress
from models_catalog.similarity.builds import TMDB_MODELS


def builds_for(user: User | AnonymousUser) -> list[Build]:
    """For each name, the newest of the builds that this person may use."""
    return list(Build.objects.visible_to(user).newest_of_each_name().select_related("owner"))


def require_own_name(user: User, name: str) -> None:
    """Studies take a name's newest build, so only its owner or an admin may add one."""
    named = Build.objects.visible_to(user).filter(name=name)
    taken = named.exists() and not named.filter(owner=user).exists()
    if (taken or name in TMDB_MODELS) and not user.is_superuser:
        raise Conflict(f"The name {name} belongs to someone else's model. Choose another.", "taken")


def upload_model(progress: Progress, user_id: int, name: str, path: Path, file_name: str) -> object:
    from models_catalog.similarity.importing import import_model

    user = User.objects.get(id=user_id)
    require_own_name(user, name)
    return import_model(name, path, progress, file_name=file_name, owner=user)

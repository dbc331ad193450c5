"""Whose a model is, and who may use it."""

from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from django.contrib.auth.models import AnonymousUser, User
from django.db import IntegrityError

from labelling.errors import Conflict
from labelling.models import Study
from models_catalog.jobs.packing import unpacked
from models_catalog.models import Build
from models_catalog.progress import Progress
from models_catalog.similarity.builds import TMDB_MODELS, delete_build


def builds_for(user: User | AnonymousUser) -> list[Build]:
    """For each name, the newest of the builds that this person may use."""
    return list(Build.objects.visible_to(user).newest_of_each_name().select_related("owner"))


def builds_among(user: User, ids: Iterable[str]) -> list[Build]:
    """Those of these builds, newest or not, that this person may use."""
    numbers = [int(id[:18]) for id in ids if id.isdecimal()]
    return list(Build.objects.visible_to(user).usable().filter(id__in=numbers))


def may_remove(user: User, build: Build) -> bool:
    """What someone uploaded or trained. Other builds are put right by building again."""
    brought = "file" in build.inputs or "training" in build.inputs
    return brought and (user.is_superuser or build.owner_id == user.id)


def remove_build(user: User, build: Build) -> None:
    """The name's build before it, if there is one, becomes the newest again."""
    if not may_remove(user, build):
        raise Conflict(f"{build.name} is not an upload of your own, so it stays.", "taken")
    using = Study.objects.filter(pins__build=build)
    Study.objects.filter(id__in=using.exclude(preview_of=None)).delete()
    try:
        delete_build(build)
    except IntegrityError as error:
        own = [study.slug for study in using.managed_by(user).order_by("slug")]
        others = using.count() - len(own)
        places = own + [f"{others:,} of someone else's studies"] * bool(others)
        raise Conflict(
            f"{build.name} cannot be removed while it is in {', '.join(places)}. "
            "A study can drop a model until its plan is fixed.",
            "in_use",
        ) from error


def require_own_name(user: User, name: str) -> None:
    """Studies take a name's newest build, so only its owner or an admin may add one."""
    named = Build.objects.visible_to(user).filter(name=name)
    taken = named.exists() and not named.filter(owner=user).exists()
    if (taken or name in TMDB_MODELS) and not user.is_superuser:
        raise Conflict(f"The name {name} belongs to someone else's model. Choose another.", "taken")


def upload_model(
    progress: Progress, user_id: int, name: str, path: Path, file_name: str, ids_name: str = ""
) -> object:
    """With `ids_name`, the upload is the vectors and their ids, packed together."""
    from models_catalog.similarity.importing import import_model

    user = User.objects.get(id=user_id)
    with unpacked(path) if ids_name else nullcontext([path]) as files:
        return import_model(
            name,
            files[0],
            progress,
            file_name=file_name,
            ids=files[1] if ids_name else None,
            ids_name=ids_name,
            owner=user,
            require_allowed=partial(require_own_name, user),
        )

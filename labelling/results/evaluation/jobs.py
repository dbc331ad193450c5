"""Evaluating and training from the console. Each job checks its user's rights when it runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.contrib.auth.models import User
from django.utils import timezone

from labelling.access.ownership import builds_for
from labelling.models import Bench, Study
from models_catalog.progress import Progress
from models_catalog.similarity.registry import LEARNED

if TYPE_CHECKING:
    from labelling.results.evaluation.labels import Labels

# Leaves room in a model's name for "learned-on-" and "-simulated".
LONGEST_SLUG = 29


def evaluate(progress: Progress, user_id: int, slug: str = "", **upload: Any) -> str:
    from labelling.results.evaluation.evaluating import evaluate_models

    user = User.objects.get(id=user_id)
    study, labels = _labels(progress, user, slug, **upload)
    result = evaluate_models(labels, builds_for(user), progress)
    values = {"evaluation": result, "evaluated_at": timezone.now()}
    Bench.objects.update_or_create(owner=user, study=study, defaults=values)
    return f"Scored {', '.join(model['name'] for model in result['models'])}."


def train(progress: Progress, user_id: int, slug: str = "", **upload: Any) -> str:
    from labelling.results.evaluation.training import train_learned

    user = User.objects.get(id=user_id)
    study, labels = _labels(progress, user, slug, **upload)
    build = train_learned(labels, progress, name=_name(user, study), owner=user)
    Bench.objects.update_or_create(owner=user, study=study, defaults={"learned": build})
    return build.announcement


def _labels(
    progress: Progress, user: User, slug: str, path: Path | None = None, file_name: str = ""
) -> tuple[Study | None, "Labels"]:
    from labelling.results.evaluation.labels import file_labels, study_labels

    if path:
        return None, file_labels(path, progress, file_name=file_name)
    study = Study.objects.managed_by(user).named(slug)
    return study, study_labels(study)


def _name(user: User, study: Study | None) -> str:
    """Each source has a name of its own, since admins get a name's newest build, whoever's."""
    if study and len(study.slug) <= LONGEST_SLUG:
        return f"{LEARNED}-on-{study.slug}"
    if study:
        return f"{LEARNED}-study-{study.id}"
    return LEARNED if user.is_superuser else f"{LEARNED}-file-{user.id}"

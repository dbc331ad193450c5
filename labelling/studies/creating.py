"""Creating a study, and saying how much of the catalogue it can play."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import model_to_dict

from labelling.analysis.dealing import MIN_DEPTH, Pools
from labelling.models import Study, StudyModel
from labelling.studies.strata import record_strata
from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue, Movie
from models_catalog.similarity.builds import PAPER_MODELS, newest_build, no_models

MAX_MODELS = 12
# What happened to a study, as opposed to what its experimenter chose.
HISTORY = ["status", "simulated", "created_at", "plan_fixed_at", "concluded_at"]
INTERNAL = ["id", "owner", "preview_of", "strata", "switched_at"]


@dataclass(frozen=True)
class Coverage:
    playable: int
    movies: int
    by_model: dict[str, int]

    @property
    def limiting_model(self) -> str:
        return min(self.by_model, key=self.by_model.__getitem__)

    def __str__(self) -> str:
        summary = f"{self.playable:,} of {self.movies:,} movies are playable"
        fewest = self.by_model[self.limiting_model]
        if fewest == self.movies:
            return f"{summary}."
        return (
            f"{summary}. {self.limiting_model} limits that most: "
            f"it has {MIN_DEPTH} or more candidates for {fewest:,}."
        )


def choose_builds(
    names: Sequence[str] = (), user: User | AnonymousUser | None = None
) -> list[Build]:
    """The newest build of each named model; by default, of those of the paper's that exist."""
    if names:
        return [newest_build(name, user) for name in names]
    builds = [build for name in PAPER_MODELS if (build := Build.objects.newest(name))]
    if not builds:
        raise no_models()
    return builds


@transaction.atomic
def create_study(slug: str, builds: Sequence[Build], **settings: Any) -> Study:
    """Pin `builds` to a new study. `settings` are any of `Study`'s fields."""
    Catalogue.require()
    study = Study(slug=slug, **settings)
    check_study(study)
    study.save()
    pin_builds(study, builds)
    check_quota(study)
    return study


def check_study(study: Study) -> None:
    try:
        study.full_clean()
    except ValidationError as error:
        problems = (f"{field}: {' '.join(texts)}" for field, texts in error.message_dict.items())
        raise InputError(f"Cannot save study {study.slug!r}. {' '.join(problems)}") from error
    if study.attention_limit and not study.attention_cards:
        raise InputError("A limit on failed attention cards needs attention cards. Turn them on.")


def check_quota(study: Study) -> None:
    if not study.task_quota or study.preview_of_id:
        return
    if study.task_quota > (playable := len(study.pools.playable)):
        raise InputError(
            f"Nobody could do {study.task_quota:,} tasks, as each needs its own movie and only "
            f"{playable:,} can be played. Lower the quota, or add movies."
        )


def pin_builds(study: Study, builds: Sequence[Build]) -> None:
    """Make these the study's models, if they leave something to play. Call it in a transaction."""
    names = [build.name for build in builds]
    if not 1 <= len(names) <= MAX_MODELS:
        raise InputError(f"A study compares between 1 and {MAX_MODELS} models.")
    if len(set(names)) < len(names):
        raise InputError(f"Each model can enter a study once, but got {', '.join(names)}.")
    for build in builds:
        if build.inputs.get("simulated") and not (study.preview_of or study).simulated:
            raise InputError(
                f"{build.name} learned from simulated answers, so no real study takes it."
            )
    study.builds = list(builds)
    if not len(study.pools.playable):
        raise InputError(f"There would be nothing to play: {coverage(study.pools)}")
    study.strata_id = record_strata()
    study.save(update_fields=["strata"])
    study.pins.all().delete()
    StudyModel.objects.bulk_create(
        StudyModel(study=study, build=build, position=position)
        for position, build in enumerate(builds)
    )


def settings_of(study: Study) -> dict[str, Any]:
    """What a follow-up study or a preview takes on, as arguments for `create_study`."""
    # Whoever took part knows the completion code, and its link credits the earlier study.
    return model_to_dict(study, exclude=["slug", "completion", *HISTORY, *INTERNAL])


def coverage(pools: Pools) -> Coverage:
    return Coverage(
        playable=len(pools.playable),
        movies=len(pools.fixed_movies) or Movie.objects.count(),
        by_model={name: len(pools.covered_by(name)) for name in pools.lists},
    )

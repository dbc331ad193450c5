"""Creating a study, and saying how much of the catalogue it can play."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import model_to_dict

from labelling.analysis.dealing import Pools
from labelling.analysis.plan import BEST, FREE, OFFERED
from labelling.models import Study, StudyModel
from labelling.studies.assistant import Assistant, find_assistant, give_assistant
from labelling.studies.strata import record_strata
from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue, Movie, catalogue_noun
from models_catalog.similarity.builds import PAPER_MODELS, newest_build, no_models

MAX_MODELS = 12
# What happened to a study, as opposed to what its experimenter chose.
HISTORY = ["status", "simulated", "created_at", "plan_fixed_at", "concluded_at"]
INTERNAL = ["id", "owner", "preview_of", "strata", "switched_at", "focus"]
# Unless told otherwise, a study that chooses the movies spreads over this many well-known ones.
AMONG = 1000


@dataclass(frozen=True)
class Coverage:
    playable: int
    movies: int
    by_model: dict[str, int]
    least: int

    @property
    def limiting_model(self) -> str:
        return min(self.by_model, key=self.by_model.__getitem__)

    def __str__(self) -> str:
        summary = f"{self.playable:,} of {self.movies:,} {catalogue_noun().plural} are playable"
        fewest = self.by_model[self.limiting_model]
        if fewest == self.movies:
            return f"{summary}."
        return (
            f"{summary}. {self.limiting_model} limits that most: "
            f"it has {self.least} or more candidates for {fewest:,}."
        )


def default_models() -> list[str]:
    """The paper's; for an own catalogue, every model that has lists and is open to all."""
    if not Catalogue.objects.filter(is_own=True).exists():
        return [*PAPER_MODELS]
    builds = Build.objects.filter(private=False).newest_of_each_name().filter(coverage__gt=0)
    real = [build for build in builds if not build.inputs.get("simulated")]
    # Titles alone give most items no list, which would put them outside the study.
    informed = [build for build in real if not build.knows_only_titles]
    return [build.name for build in (informed if len(informed) > 1 else real)]


def choose_builds(
    names: Sequence[str] = (),
    user: User | AnonymousUser | None = None,
    challenger: str | None = None,
) -> list[Build]:
    """The newest build of each named model; by default, of the `default_models` that exist.

    A challenger need not be named twice.
    """
    builds = [newest_build(name, user) for name in names] or [
        build for name in default_models() if (build := Build.objects.newest(name))
    ]
    if challenger and challenger not in [build.name for build in builds]:
        builds.append(newest_build(challenger, user))
    if not builds:
        raise no_models()
    return builds


def create_study(slug: str, builds: Sequence[Build], **settings: Any) -> Study:
    """Pin `builds` to a new study. `settings` are any of `Study`'s fields."""
    Catalogue.require()
    study = draft(slug, **settings)
    assistant = prepare_assistant(study, builds)
    with transaction.atomic():
        check_study(study)
        study.save()
        pin_builds(study, builds)
        check_quota(study)
        give_assistant(study, assistant)
    return study


def prepare_assistant(study: Study, builds: Sequence[Build]) -> Assistant | None:
    """It saves no study, and may take a while, so call it before taking a lock."""
    if not study.assist:
        return None
    check_study(study)
    give_builds(study, builds)
    return find_assistant(study)


def draft(slug: str, **settings: Any) -> Study:
    """Not yet saved. The way of choosing follows from the goal, and the population from that."""
    study = Study(slug=slug, **settings)
    if "choice" not in settings:
        study.choice = OFFERED if study.stops_by_itself else FREE
    if "among" not in settings and study.choice != FREE and not study.fixed_movies:
        study.among = AMONG if Catalogue.require().has_popularity else None
    return study


def check_study(study: Study) -> None:
    try:
        study.full_clean()
    except ValidationError as error:
        problems = (f"{field}: {' '.join(texts)}" for field, texts in error.message_dict.items())
        raise InputError(f"Cannot save study {study.slug!r}. {' '.join(problems)}") from error
    if study.attention_limit and not study.attention_cards:
        raise InputError("A limit on failed attention cards needs attention cards. Turn them on.")
    if study.challenger and study.goal == BEST:
        raise InputError("A study either finds the best model or tests a challenger. Choose one.")
    if study.margin is not None and not 0 <= study.margin <= 50:
        raise InputError("A margin is in points of precision, from 0 to 50.")
    if study.margin and not study.challenger:
        raise InputError("A margin says how far a challenger may trail. Name the challenger.")


def check_quota(study: Study) -> None:
    if not study.task_quota or study.preview_of_id:
        return
    if study.task_quota > (playable := len(study.pools.playable)):
        noun = catalogue_noun()
        raise InputError(
            f"Nobody could do {study.task_quota:,} tasks, as each needs its own {noun} and only "
            f"{playable:,} can be played. Lower the quota, or add {noun.plural}."
        )


def pin_builds(study: Study, builds: Sequence[Build]) -> None:
    """Call it in a transaction."""
    for build in builds:
        if build.inputs.get("simulated") and not (study.preview_of or study).simulated:
            raise InputError(
                f"{build.name} learned from simulated answers, so no real study takes it."
            )
    give_builds(study, builds)
    study.save(update_fields=["strata"])
    study.pins.all().delete()
    StudyModel.objects.bulk_create(
        StudyModel(study=study, build=build, position=position)
        for position, build in enumerate(builds)
    )


def give_builds(study: Study, builds: Sequence[Build]) -> None:
    """Make these the study's models, unsaved, if they suit its goal and leave something to play."""
    names = [build.name for build in builds]
    if not 1 <= len(names) <= MAX_MODELS:
        raise InputError(f"A study compares between 1 and {MAX_MODELS} models.")
    if len(set(names)) < len(names):
        raise InputError(f"Each model can enter a study once, but got {', '.join(names)}.")
    if study.challenger and study.challenger not in names:
        raise InputError(
            f"The challenger {study.challenger} is not among the models: {', '.join(names)}."
        )
    if study.stops_by_itself and len(names) < 2:
        raise InputError(f"{names[0]} needs another model to be compared with.")
    study.builds, study.strata_id = list(builds), record_strata()
    if not study.population:
        raise InputError(f"There would be nothing to play: {coverage(study.pools)}")


def settings_of(study: Study) -> dict[str, Any]:
    """What a follow-up study or a preview takes on, as arguments for `create_study`."""
    # Whoever took part knows the completion code, and its link credits the earlier study.
    return model_to_dict(study, exclude=["slug", "completion", *HISTORY, *INTERNAL])


def coverage(pools: Pools) -> Coverage:
    return Coverage(
        playable=len(pools.playable),
        movies=len(pools.fixed_movies) or Movie.objects.count(),
        by_model={name: len(pools.covered_by(name)) for name in pools.lists},
        least=pools.least,
    )

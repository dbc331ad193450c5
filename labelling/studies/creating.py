"""Creating a study, and what its pinned builds make playable."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import model_to_dict
from numpy.typing import NDArray

from labelling.analysis.dealing import MIN_DEPTH, Pool, pool_lists
from labelling.models import Study, StudyModel
from labelling.studies.strata import record_strata
from models_catalog.errors import InputError
from models_catalog.models import Build, Catalogue, Movie
from models_catalog.similarity.builds import PAPER_MODELS, load_lists, newest_build

MAX_MODELS = 12
NOT_SETTINGS = ["id", "slug", "owner", "status", "simulated", "created_at", "preview_of", "strata"]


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
        raise InputError("No model has been built yet. Run `build_models` first.")
    return builds


@transaction.atomic
def create_study(slug: str, builds: Sequence[Build], **settings: Any) -> Study:
    """Pin `builds` to a new study. `settings` are any of `Study`'s fields."""
    Catalogue.require()
    study = Study(slug=slug, **settings)
    try:
        study.full_clean()
    except ValidationError as error:
        problems = (f"{field}: {' '.join(texts)}" for field, texts in error.message_dict.items())
        raise InputError(f"Cannot create study {slug!r}. {' '.join(problems)}") from error
    study.save()
    pin_builds(study, builds)
    return study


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
    if not len(playable_movies(study)):
        raise InputError(f"There would be nothing to play: {coverage(study)}")
    study.strata_id = record_strata()
    study.save(update_fields=["strata"])
    study.pins.all().delete()
    StudyModel.objects.bulk_create(
        StudyModel(study=study, build=build, position=position)
        for position, build in enumerate(builds)
    )


def settings_of(study: Study) -> dict[str, Any]:
    """What a follow-up study or a preview takes on, as arguments for `create_study`."""
    return model_to_dict(study, exclude=NOT_SETTINGS)


def pool_for(study: Study, movie_id: int) -> Pool:
    """The movie's candidates in this study; empty when the movie is outside it."""
    if study.fixed_movies and movie_id not in study.fixed_movies:
        return Pool(0, {})
    lists = (load_lists(build).of(movie_id) for build in study.builds)
    return pool_lists([[candidate for candidate, _ in pairs] for pairs in lists])


def playable_movies(study: Study) -> NDArray[np.int32]:
    """The ascending ids of the movies for which every model has enough candidates."""
    covered = [_covered(study, build) for build in study.builds]
    return reduce(np.intersect1d, covered)


def coverage(study: Study) -> Coverage:
    return Coverage(
        playable=len(playable_movies(study)),
        movies=len(study.fixed_movies) or Movie.objects.count(),
        by_model={build.name: len(_covered(study, build)) for build in study.builds},
    )


def _covered(study: Study, build: Build) -> NDArray[np.int32]:
    lists = load_lists(build)
    covered = lists.movie_ids[lists.lengths >= MIN_DEPTH]
    return covered[np.isin(covered, study.fixed_movies)] if study.fixed_movies else covered
